"""The `evolvebench` command. Each command imports what it needs, so that the others start quickly."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from evolvebench import __version__
from evolvebench.core.errors import InputError, OptimizerError
from evolvebench.core.files import write_file


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        sys.path.append(os.getcwd())  # So that MODULE:FUNCTION finds a module here.
        try:
            return super().invoke(context)
        except (InputError, OptimizerError) as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(2 if isinstance(error, InputError) else 1)
        except KeyboardInterrupt:
            again = " The same command goes on from here." if context.invoked_subcommand == "evolve" else ""
            click.echo(f"\nInterrupted.{again}", err=True)
            sys.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def main() -> None:
    """Evolve benchmark functions that tell optimizers apart.

    An optimizer is written de:F=0.3,CR=0.9, pycma, scipy:differential_evolution or mine.py:optimize.
    """


def _seconds(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d+\.?\d*)\s*(s|m|min|h|)", text.strip().lower())):
        raise click.BadParameter(f"{text!r} is not a time such as 90, 90s, 5m or 1h.")
    return float(match[1]) * {"m": 60, "h": 3600}.get(match[2][:1], 1)


def _options(*options: Callable[..., Any]) -> Callable[..., Any]:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_space = _options(
    click.option("--dim", type=int, help="Dimensions.  [default: 2]"),
    click.option("--bounds", type=(float, float), metavar="LOW HIGH", help="The box.  [default: -5 5]"),
)
_running = _options(
    _space,
    click.option("--budget", type=int, help="Evaluations in one run.  [default: 500]"),
    click.option("--shift", type=float, help="Each run sees a formula moved by up to this.  [default: 1% of the box]"),
    click.option("--runs", type=int, help="Runs of each optimizer behind a reported figure."),
    click.option("--seed", type=int, help="[default: 0]"),
    click.option("--jobs", "-j", type=int, help="Processes. They never change a result.  [default: all cores]"),
    click.option("--quiet", "-q", is_flag=True, help="No progress bars or warnings."),
)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@main.command()
@click.argument("optimizers", nargs=-1, required=True, metavar="A B [C ...]")
@click.option("--goal", metavar="GOAL", help="differ, first-wins, second-wins or each-wins.  [default: differ]")
@click.option("--protocol", metavar="NAME", help="confirmed or paper.  [default: confirmed]")
@_running
@click.option("--time-limit", callback=_seconds, metavar="TIME", help="For the whole command: 90, 90s, 5m or 1h.")
@click.option("--work", type=int, help="Runs of each optimizer that the search may spend.")
@click.option("--generations", type=int, help="Stop after this many generations instead.")
@click.option("--primitives", help="From add,sub,mul,div,pow,neg,sqrt,sin,cos,abs,exp,log.  [default: the paper's]")
@click.option(
    "--descriptors", help="Up to 3 of fdc,neutrality,ruggedness,separability,edge,size.  [default: the first two]"
)
@click.option("--variables", type=int, help="Variables that a formula may use.  [default: 2]")
@click.option("--max-nodes", type=int, help="The largest formula.  [default: 25 under confirmed]")
@click.option("--finalists", type=int, help="Formulas to confirm.  [default: 3]")
@click.option("--out", type=click.Path(path_type=Path), help="[default: a folder in evolvebench-out/]")
@click.option("--overwrite", is_flag=True, help="Start afresh, and replace the search in --out.")
@click.option("--no-report", is_flag=True, help="Write the data files alone.")
def evolve(optimizers: tuple[str, ...], **options: Any) -> None:
    """Find formulas on which optimizers differ, or on which one wins."""
    from evolvebench.api.evolution import evolve

    result = evolve(*optimizers, **{"out": True, **_given(options)})
    click.echo(f"{result}\n\nResults are in {result.out}{'' if options['no_report'] else '. Open report.html there.'}")


@main.command()
@click.argument("first")
@click.argument("second")
@click.option(
    "--problem",
    "-p",
    multiple=True,
    required=True,
    metavar="SPEC",
    help="A formula, sbox:3, a suite (cec2005, sbox, bbob) or a functions.csv. It can be repeated.",
)
@_running
@click.option("--json", "as_json", is_flag=True, help="Print a list with one object for each problem.")
def compare(first: str, second: str, as_json: bool, **options: Any) -> None:
    """Measure how two optimizers differ on given functions."""
    from evolvebench.api.comparison import compare

    result = compare(first, second, **_given(options))
    click.echo(json.dumps(result.rows, indent=1, allow_nan=False) if as_json else result)


@main.command()
def optimizers() -> None:
    """List the optimizers and their settings."""
    from evolvebench.cli.listing import optimizer_list

    click.echo(optimizer_list())


# A formula may start with a minus sign.
@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("problem")
@_space
@click.option(
    "--out", type=click.Path(path_type=Path), default="landscape.png", show_default=True, help=".png, .pdf or .svg"
)
def plot(problem: str, dim: int | None, bounds: tuple[float, float] | None, out: Path) -> None:
    """Draw a formula, or a function of a suite."""
    from evolvebench.problems import catalog
    from evolvebench.report import canvas, landscapes

    function = catalog.problem(problem, 2 if dim is None else dim, noise=False, **_given({"bounds": bounds}))
    with canvas.styled():
        canvas.save(landscapes.landscape_figure(function, problem), [out])
    click.echo(out)


@main.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("problem")
@_space
@click.option(
    "--format", "kind", type=click.Choice(["python", "latex", "csv", "ioh"]), default="python", show_default=True
)
@click.option("--out", type=click.Path(path_type=Path), help="[default: standard output]")
def export(problem: str, dim: int | None, bounds: tuple[float, float] | None, kind: str, out: Path | None) -> None:
    """Write a formula, or those of a functions.csv, for use elsewhere."""
    from evolvebench.cli.listing import exported_rows
    from evolvebench.report.exports import EXPORTS

    content = EXPORTS[kind][1](exported_rows(problem, dim, bounds), shlex.join(["evolvebench", *sys.argv[1:]]))
    if out:
        write_file(out, content)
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
