"""The `evolvebench` command. Each command imports what it needs, so that the others start quickly."""

import io
import json
import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import evolvebench
from evolvebench.cli.flags import Command, WithExamples, once
from evolvebench.core.errors import GuardError, InputError, OptimizerError

_FOUND = 3  # The status of --fail-if. 1 is a failed optimizer, and 2 is bad input.


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, context: click.Context) -> Any:
        sys.path.append(os.getcwd())  # So that MODULE:FUNCTION finds a module here.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # Not every terminal has the sign for "at most".
        try:
            return super().invoke(context)
        except (InputError, OptimizerError) as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            resumes = context.invoked_subcommand in ("evolve", "duel", "benchmark", "tune")
            again = " The same command goes on from here." if resumes else ""
            click.echo(f"\nInterrupted.{again}", err=True)
            sys.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(evolvebench.__version__)
def main() -> None:
    """Evolve benchmark functions that tell optimizers apart.

    An optimizer is written de:F=0.3,CR=0.9, pycma, scipy:differential_evolution or mine.py:optimize.

    \b
    Start with:
      evolvebench duel de cma_es
    """


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _called(function: Callable[..., Any], *arguments: str, **options: Any) -> tuple[Any, GuardError | None]:
    """The result is printed whether or not `--fail-if` finds something."""
    if "no_report" in options:  # All but `compare` write a folder unasked.
        options["out"] = options["out"] or True
    try:
        return function(*arguments, **_given(options)), None
    except GuardError as error:
        return error.result, error


def _show(result: Any, options: dict[str, Any], data: Any = None) -> None:
    """With `data`, standard output holds that JSON alone."""
    click.echo(result if data is None else json.dumps(data, indent=1, allow_nan=False))
    if result.out:
        report = "" if options.get("no_report") else ". Open report.html there."
        click.echo(f"\nResults are in {result.out}{report}", err=data is not None)


def _json(what: str) -> Callable[..., Any]:
    return click.option("--json", "as_json", is_flag=True, help=f"Print {what}, as JSON.")


@main.command(cls=Command, epilog="diagnose mine.py:optimize\ndiagnose mine.py:optimize --fail-if defect")
@click.argument("optimizer")
@_json("an object for each check")
def diagnose(optimizer: str, as_json: bool, **options: Any) -> None:
    """Is it broken? Check one optimizer for defects."""
    result, failure = _called(evolvebench.diagnose, optimizer, **options)
    _show(result, options, result.rows if as_json else None)
    if failure:
        click.echo(f"Failed --fail-if defect: {failure}", err=True)
        sys.exit(_FOUND)


@main.command(cls=Command, epilog="benchmark MyDE=mine.py:optimize lshade jso -p cec2017 --dim 10")
@click.argument("optimizers", nargs=-1, required=True, metavar="A B ...")
@_json("the ranking, the tests and each function's figures")
def benchmark(optimizers: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """How does it rank? Make a paper's tables and figures."""
    result, _ = _called(evolvebench.benchmark, *optimizers, **options)
    _show(result, options, result.summary if as_json else None)


@main.command(cls=Command, epilog="compare mine.py:optimize de -p bbob --dim 5")
@click.argument("optimizers", nargs=2, metavar="A B")
@_json("an object for each problem")
def compare(optimizers: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Measure how two optimizers differ on given functions."""
    result, failure = _called(evolvebench.compare, *optimizers, **options)
    _show(result, options, result.rows if as_json else None)
    if result.verdict and as_json:
        click.echo(result.verdict, err=True)
    sys.exit(_FOUND if failure else 0)


@main.command(cls=Command, epilog="duel de cma_es\nduel mine.py:optimize cma_es --time-limit 5m")
@click.argument("optimizers", nargs=2, metavar="A B")
def duel(optimizers: tuple[str, ...], **options: Any) -> None:
    """Where does it lose, and why? Find functions that show it."""
    _show(_called(evolvebench.duel, *optimizers, **options)[0], options)


@main.command(cls=Command, epilog="evolve de:F=0.5 de:F=0.3")
@click.argument("optimizers", nargs=-1, required=True, metavar="A B ...")
def evolve(optimizers: tuple[str, ...], **options: Any) -> None:
    """Search for functions that tell optimizers apart."""
    _show(_called(evolvebench.evolve, *optimizers, **options)[0], options)


@main.command(cls=Command, epilog="tune de\ntune mine.py:optimize --vary F=0.1..1 --vary size=5..200:log")
@click.argument("optimizer")
@_json("the best settings, their test and each setting's effect")
def tune(optimizer: str, as_json: bool, **options: Any) -> None:
    """Which settings? Tune them, and test them against the default."""
    result, _ = _called(evolvebench.tune, optimizer, **options)
    _show(result, options, result.summary if as_json else None)


@main.command()
def optimizers() -> None:
    """List the optimizers and their settings."""
    from evolvebench.cli.optimizer_list import optimizer_list

    click.echo(optimizer_list())


def _option(*names: str, **settings: Any) -> Callable[..., Any]:
    return click.option(*names, multiple=True, callback=once, **settings)


def _of_one_problem(examples: str) -> Callable[..., click.Command]:
    """A formula may start with a minus sign."""

    def command(function: Callable[..., Any]) -> click.Command:
        for decorate in (
            _option("--bounds", type=(float, float), metavar="LOW HIGH", help="The box.  [default: its own, or -5 5]"),
            _option("--dim", type=int, help="Dimensions.  [default: 2]"),
            click.argument("problem"),
        ):
            function = decorate(function)
        settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
        return main.command(cls=WithExamples, epilog=examples, context_settings=settings)(function)

    return command


_overwrite = click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")


@_of_one_problem("plot 'x0^2 + sin(3*x1)'\nplot bbob:21 --out gallagher.pdf\nplot evolved")
@_option("--instance", type=int, help="Of a landscape, or of bbob, sbox or mabbob.")
@_option("--out", type=click.Path(path_type=Path), help="A .png, .pdf or .svg file.  [default: landscape.png]")
@_overwrite
def plot(problem: str, out: Path | None, overwrite: bool, **options: Any) -> None:
    """Draw a function, or a whole suite.

    PROBLEM is a formula, a landscape, a suite, or a function of one, such as bbob:3.
    """
    from evolvebench.commands.single_files import plotted
    from evolvebench.storage.folder import write_new

    out = out or Path("landscape.png")
    write_new(out, plotted(problem, out, **options), overwrite)
    click.echo(out)


@_of_one_problem("export 'x0^2 + sin(3*x1)' --format latex\nexport evolved --out functions.py")
@_option(
    "--format",
    "kind",
    type=click.Choice(["python", "latex", "csv", "ioh"]),
    help="ioh is Python for IOHexperimenter.  [default: python]",
)
@_option("--out", type=click.Path(path_type=Path), help="The file to write.  [default: standard output]")
@_overwrite
def export(problem: str, kind: str | None, out: Path | None, overwrite: bool, **options: Any) -> None:
    """Write formulas or landscapes as Python, LaTeX or CSV.

    PROBLEM is a formula, a landscape, the suite evolved, or the functions.csv of a search.
    """
    from evolvebench.commands.single_files import exported
    from evolvebench.storage.folder import write_new

    content = exported(problem, kind or "python", shlex.join(["evolvebench", *sys.argv[1:]]), **options)
    if out:
        write_new(out, content, overwrite)
    else:
        click.echo(content, nl=False)


@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def study(arguments: tuple[str, ...]) -> None:
    """Run the study in this folder. Arguments go to Snakemake."""
    package = Path(__file__).parents[1]
    root = package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]

    def located(word: str) -> str:
        """The study's own configs and profiles can be named from any folder."""
        option, equals, path = word.rpartition("=") if word.startswith("--") else ("", "", word)
        own = re.match(r"(config|profiles)/", path) and not os.path.exists(path) and (root / path).exists()
        return f"{option}{equals}{root / path}" if own else word

    command = [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile"), *map(located, arguments)]
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    os.execv(sys.executable, command)
