"""The output folder of `evolve`: its checkpoint, and the files of its result."""

import hashlib
import json
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from evolvebench.api.results import Evolution
from evolvebench.core import files
from evolvebench.core.errors import InputError
from evolvebench.core.files import Record
from evolvebench.report.exports import EXPORTS
from evolvebench.report.text import csv_table

_CHECKPOINT, _RESULT, _REPORT = "search.json", "result.json", "report.html"
_OWN = (_RESULT, _REPORT, "archive.csv", "checks.csv", *(name for name, _ in EXPORTS.values()), _CHECKPOINT)
_CHECKPOINT_SECONDS = 2.0


def default_folder(settings: Record) -> Path:
    """The same settings give the same folder, so that the same command resumes."""
    words = "-".join(re.findall(r"[A-Za-z0-9]+", " ".join(Path(name).name for name in settings["optimizers"])))
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:6]
    return Path("evolvebench-out", f"{words[:60]}-{digest}")


class Folder:
    """With no path, it keeps nothing."""

    def __init__(self, path: Path | None, settings: Record, overwrite: bool) -> None:
        self.path, self._settings, self._saved_at = path, json.loads(json.dumps(settings)), 0.0
        self.checkpoint: Record | None = None
        self.result: Record | None = None
        if path is None:
            return
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. The output needs a folder.")
        present = [name for name in _OWN if (path / name).exists()]
        if overwrite:
            for name in present:
                (path / name).unlink()
        elif _RESULT in present:
            self.result = self._opened(path / _RESULT, "evolution")
        elif _CHECKPOINT in present:
            self.checkpoint = self._opened(path / _CHECKPOINT, "checkpoint")
        elif present:
            raise InputError(f"{path} already holds {', '.join(present)}. Choose another --out, or add --overwrite.")

    def _opened(self, path: Path, kind: str) -> Record:
        record = files.load(path, kind)
        old = record["settings"]
        if changed := [key for key in old if old[key] != self._settings.get(key)]:
            key = changed[0]
            what = (
                "an optimizer's code has changed"
                if key == "identities"
                else f"{key} was {old[key]}, not {self._settings.get(key)}"
            )
            raise InputError(
                f"{path.parent} holds a search with other settings: {what}. Choose another --out, or add --overwrite."
            )
        return record

    def due(self) -> bool:
        return self.path is not None and time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS

    def save(self, checkpoint: Record) -> None:
        if self.path:
            files.store(self.path / _CHECKPOINT, "checkpoint", {"settings": self._settings, **checkpoint})
            self._saved_at = time.monotonic()

    def finish(self, record: Record, report: bool) -> Evolution:
        """A finished search only gets back the files that are missing, since the user may have edited the others."""
        evolution = Evolution(record, self.path)
        if self.path is None:
            return evolution
        writers: dict[str, Callable[[], str]] = {
            **{name: partial(write, evolution.rows, record["command"]) for name, write in EXPORTS.values()},
            "archive.csv": partial(csv_table, evolution.archive_rows, ["winner", "expression"]),
            "checks.csv": partial(csv_table, evolution.check_rows, ["name", "check", "verdict"]),
        }
        if self.result is None:
            files.store(self.path / _RESULT, "evolution", record)
        (self.path / _CHECKPOINT).unlink(missing_ok=True)
        for name, write in (writers | ({_REPORT: evolution.html} if report else {})).items():
            if not (self.path / name).exists():
                files.write_file(self.path / name, write())
        return evolution
