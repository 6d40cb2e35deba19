"""What every script of the workflow needs: its settings, its log, and its stored files."""

import json
import resource
import sys
import time
import traceback
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from typing import Any

from evolvebench.core import files, provenance
from evolvebench.core.errors import InputError, OptimizerError
from evolvebench.core.files import Record


def _cost() -> Record:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2), "peak_mb": round(megabytes)}


class Progress:
    """Logs how far a job is, at most every five seconds."""

    def __init__(self) -> None:
        self._start = self._last = time.monotonic()

    def __call__(self, share: float, note: str = "") -> None:
        if (now := time.monotonic()) - self._last > 5 or share >= 1:
            self._last = now
            print(f"{min(share, 1):4.0%} after {now - self._start:.0f} s {note}", file=sys.stderr, flush=True)


class Job:
    """A context in which all output goes to the rule's log."""

    def __init__(self, snakemake: Any) -> None:
        self._snakemake, self._stack = snakemake, ExitStack()
        self.settings: Record = json.loads(snakemake.params.settings)
        self.input, self.output = snakemake.input, snakemake.output
        self.progress = Progress()

    def __enter__(self) -> "Job":
        log = self._stack.enter_context(open(self._snakemake.log[0], "w", buffering=1, encoding="utf-8"))
        self._stack.enter_context(redirect_stdout(log))
        self._stack.enter_context(redirect_stderr(log))
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            with self._stack:
                if error:
                    traceback.print_exception(error)
                else:
                    print("Done in {cpu_seconds} CPU seconds and {peak_mb} MB.".format(**_cost()))
        except OSError as failure:
            error = (
                error
                if isinstance(error, InputError)
                else InputError(f"Cannot write {self._snakemake.log[0]}: {failure.strerror}.")
            )
        if isinstance(error, InputError | OptimizerError):
            sys.exit(f"Error: {error}")

    def records(self, name: str) -> list[Record]:
        """The data of the stored files that are the input of this name."""
        paths = self.input.get(name) or []
        return [files.load(path)["data"] for path in ([paths] if isinstance(paths, str) else paths)]

    def store(self, data: Record) -> None:
        """Write the rule's first output, with what it was made from and what it cost."""
        made = {
            "code": self._snakemake.params.code,
            "versions": provenance.versions(),
            "hardware": provenance.hardware(),
            "date": time.strftime("%Y-%m-%d", time.gmtime()),
            **_cost(),
        }
        files.store(self.output[0], self._snakemake.rule, {"settings": self.settings, "made": made, "data": data})
