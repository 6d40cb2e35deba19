import json
import os
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)
if (ROOT / "src" / "evolvebench").is_dir():
    # A checkout runs its own code, here and in every job, whatever else is installed.
    sys.path.insert(0, str(ROOT / "src"))
    search_path = [str(ROOT / "src"), *filter(None, [os.getenv("PYTHONPATH")])]
    os.environ.update(PYTHONPATH=os.pathsep.join(search_path))

from evolvebench.core.errors import InputError
from evolvebench.study.config import checked
from evolvebench.study.digest import code_digest
from evolvebench.study.plan import CONTROL, Study

# Snakemake strips the quotes from `--config name=2026_12_26`, and reads it as a number. Take it as it was typed.
for argument in workflow.config_settings.config_args or ():
    if argument.startswith("name="):
        config["name"] = argument.removeprefix("name=").strip("'\"")

try:
    study = Study(checked(config))
except InputError as error:
    sys.exit(f"Error in the config: {error}")

OUT = f"results/{study.config.name}"
DATA = f"{OUT}/data"
LOGS = f"{OUT}/logs"


wildcard_constraints:
    case=r"[\w-]+",
    run=r"\d+",
    dim=r"\d+",


def paths(pattern, jobs):
    return [pattern.format(**job._asdict()) for job in jobs]


def settings(choose):
    """A rule's `settings`: one string, which no order of keys can change."""
    return lambda wildcards: json.dumps(choose(wildcards).model_dump(exclude_none=True), sort_keys=True)


def code(script, optimizers=lambda wildcards: ()):
    """A rule's `code`: the digest of its script, of what that imports, and of its optimizers."""
    path = ROOT / "workflow" / "scripts" / f"{script}.py"
    return lambda wildcards: code_digest(path, *optimizers(wildcards))


def case_optimizers(wildcards):
    return study.optimizers(wildcards.case)


def growing(first):
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: first * 2 ** (attempt - 1)


def shown(path, caption, category):
    """An output that goes into Snakemake's report."""
    return report(
        path, caption=f"{ROOT}/workflow/report/{caption}.rst", category=category, labels={"file": Path(path).stem}
    )


def figure(name, caption, category="GP paper", folder="figures"):
    return [shown(f"{OUT}/{folder}/{name}.png", caption, category), f"{OUT}/{folder}/{name}.pdf"]


def table(name, caption, category="GP paper", folder="tables"):
    return [shown(f"{OUT}/{folder}/{name}.md", caption, category), f"{OUT}/{folder}/{name}.tex"]


def archives(*cases):
    return [ARCHIVE.format(case=case, run=run) for case in cases for run in study.runs(case)]


def case_tables(phase):
    return [path for case in study.paper_cases for path in table(study.output_name(phase, case), phase)]


def one_of(names):
    return "|".join(names) or "(?!)"
