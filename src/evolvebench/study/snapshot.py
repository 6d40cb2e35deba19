"""The committed copy of a full run: take it, put it back, and tell which of its stages are stale."""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from evolvebench.core import files, provenance
from evolvebench.core.errors import InputError
from evolvebench.core.files import Record
from evolvebench.study.digest import code_digest

REFERENCE, FULL = Path("results/reference"), Path("results/full")
# In the order in which they run. `report` is all the tables and figures, which no stage reads.
STAGES = ("tuning", "evolve", "validate", "audit", "confirm", "boundary", "report")


def record_path(stage: str) -> Path:
    return REFERENCE / "stages" / f"{stage}.json"


def rule_of(document: Record) -> str:
    return str(document["format"]).removeprefix("evolvebench/")


def _optimizers(document: Record) -> tuple[str, ...]:
    settings = document["settings"]
    return tuple(settings.get("other_optimizers") or settings.get("optimizers", ()))


def _combined(digests: set[str]) -> str:
    return hashlib.sha256("".join(sorted(digests)).encode()).hexdigest()[:16]


def current_digest(record: Record, scripts: Path) -> str:
    """What the stage's digest would be if it ran now."""
    return _combined({code_digest(scripts / f"{rule}.py", *optimizers) for rule, *optimizers in record["code_of"]})


def _costs(jobs: list[tuple[str, float, int]]) -> Record:
    costs: Record = {}
    for rule, seconds, memory in jobs:
        cost = costs.setdefault(rule, {"jobs": 0, "cpu_seconds": 0, "longest_seconds": 0, "peak_mb": 0})
        cost["jobs"], cost["cpu_seconds"] = cost["jobs"] + 1, round(cost["cpu_seconds"] + seconds, 2)
        cost["longest_seconds"], cost["peak_mb"] = max(cost["longest_seconds"], seconds), max(cost["peak_mb"], memory)
    return costs


def _about_jobs(paths: list[Path]) -> Record:
    """Stored files say how they were made."""
    documents = [{key: value for key, value in files.load(path).items() if key != "data"} for path in paths]
    made = [document["made"] for document in documents]
    return {
        "code": _combined({job["code"] for job in made}),
        "code_of": sorted({(rule_of(document), *_optimizers(document)) for document in documents}),
        "versions": {name: version for job in made for name, version in job["versions"].items()},
        "hardware": sorted({job["hardware"] for job in made}),
        "date": max(job["date"] for job in made),
        "rules": _costs([(rule_of(d), d["made"]["cpu_seconds"], d["made"]["peak_mb"]) for d in documents]),
    }


def _about_report(rules: list[str], scripts: Path) -> Record:
    """Tables and figures are up to date whenever a snapshot is taken. Their logs end with their cost."""
    jobs = []
    for rule in rules:
        for log in sorted((FULL / "logs").glob(f"{rule}/**/*.log")) or (FULL / "logs").glob(f"{rule}.log"):
            if cost := re.search(r"Done in ([\d.]+) CPU seconds and (\d+) MB", log.read_text("utf-8")):
                jobs.append((rule, float(cost[1]), int(cost[2])))
    own_script = [[rule] for rule in rules if (scripts / f"{rule}.py").exists()]
    about = {"code_of": own_script, "versions": provenance.versions(), "hardware": [provenance.hardware()]}
    return {"code": current_digest(about, scripts), **about, "date": time.strftime("%Y-%m-%d"), "rules": _costs(jobs)}


def take(stages: dict[str, list[str]], report_rules: list[str], config: Record, scripts: Path) -> None:
    if config["name"] != FULL.name:
        raise InputError(f"A snapshot is of the study named {FULL.name}, and this one is {config['name']}.")
    for stage, names in stages.items():
        paths, old = [Path(name) for name in names], record_path(stage)
        before = files.load(old, "stage") if old.exists() else {"files": []}
        kept = [path.relative_to(FULL).as_posix() for path in paths]
        if paths:
            about = _about_report(report_rules, scripts) if stage == "report" else _about_jobs(paths)
            if before.get("code") == about["code"] and "checked" in before:
                about["checked"] = before["checked"]
            for path, name in zip(paths, kept, strict=True):
                files.write_file(REFERENCE / name, path.read_bytes())
            files.store(old, "stage", {**about, "config": config, "files": kept})
        else:
            old.unlink(missing_ok=True)
        for name in set(before["files"]) - set(kept):
            (REFERENCE / name).unlink(missing_ok=True)


def stage_records() -> dict[str, Record]:
    records = {stage: files.load(record_path(stage), "stage") for stage in STAGES if record_path(stage).exists()}
    if not records:
        raise InputError(
            f"There is no snapshot in {REFERENCE}. It comes with the repository, not with the installed package."
        )
    return records


def status(scripts: Path) -> str:
    lines = []
    for stage, record in stage_records().items():
        now, hours = (
            current_digest(record, scripts),
            sum(cost["cpu_seconds"] for cost in record["rules"].values()) / 3600,
        )
        if now == record["code"]:
            state = "current"
        elif record.get("checked", {}).get("code") == now:
            state = (
                f"made by earlier code; today's gave the same results in {len(record['checked']['files'])} sampled jobs"
            )
        else:
            state = f"stale: its code has changed. Redo it with --forcerun {' '.join(record['rules'])}"
        lines.append(f"{stage:<9}{record['date']}  {hours:.2f} CPU-hours  {state}")
    return "\n".join(lines)


def run_stage(snakefile: Path, record: Record, names: list[str], *flags: str) -> None:
    """Call Snakemake on some files of a stage, with the config that the stage was made with."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.json")
        config.write_text(json.dumps(record["config"]), "utf-8")
        command = [sys.executable, "-m", "snakemake", *(str(FULL / name) for name in names), "--force", *flags]
        command += ["--snakefile", str(snakefile), "--configfile", str(config), "--allowed-rules", *record["rules"]]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            raise InputError(f"Snakemake failed on the restored files:\n{done.stderr[-2000:]}")


def restore(snakefile: Path) -> None:
    """Snakemake is told the settings that each file was made with, so that a later change reruns what it should."""
    records = {stage: record for stage, record in stage_records().items() if stage != "report"}
    for name in (name for record in records.values() for name in record["files"]):
        theirs = files.load(REFERENCE / name)
        if (FULL / name).exists() and files.load(FULL / name)["data"] != theirs["data"]:
            raise InputError(f"{FULL / name} holds other results than the snapshot. Move {FULL} away first.")
    for record in records.values():
        for name in record["files"]:
            files.write_file(FULL / name, (REFERENCE / name).read_bytes())
        run_stage(snakefile, record, record["files"], "--touch", "--nolock")
