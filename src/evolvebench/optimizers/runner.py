"""Run optimizers on many functions and seeds, in batches of bounded size, on one or more cores."""

import math
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from evolvebench.core.lanes import WIDTH, Array
from evolvebench.core.seeds import Seeds
from evolvebench.optimizers.trace import Optimizer, OutOfTime, Trace
from evolvebench.problems.base import Problem

# Reduces a batch's trace to arrays whose first axis runs over the problem's functions, and whose
# second over their runs. The arrays of a function's batches are joined along the second.
Summary: TypeAlias = dict[str, Array]
Summarise: TypeAlias = Callable[[Trace, Problem], Summary]

MAX_COORDINATES = 50_000_000  # budget x dim. One run's trace has to fit in memory.
_BATCH_COORDINATES = 2**19  # A batch that stays in the processor's cache.
_WORTH_A_WORKER = 2_000_000  # Coordinates of compiled work, about 20 ms.
_WORTH_A_MESSAGE = 100_000  # The same, once the workers are running.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class _Batch:
    optimizer: Optimizer
    side: int
    problem: Problem
    seeds: Seeds


def _run_batches(batches: Sequence[_Batch], budget: int, summarise: Summarise, deadline: float) -> list[Summary]:
    summaries = []
    for batch in batches:
        keys = batch.seeds.keys(batch.side).tiled(batch.problem.count)
        trace = batch.optimizer.run(batch.problem, keys, budget, deadline)
        trace.keys = keys
        summaries.append(summarise(trace, batch.problem))
    return summaries


def _leave_with(parent: int) -> None:
    """End a worker whose parent was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@dataclass
class Runner:
    """Results never depend on `jobs`. Past `deadline`, a value of `time.time()`, runs raise OutOfTime."""

    jobs: int = 1
    deadline: float = math.inf
    _worth_spreading: int = field(default=_WORTH_A_WORKER, init=False, repr=False, compare=False)

    def run(
        self, sides: Mapping[int, Optimizer], problem: Problem, seeds: Seeds, budget: int, summarise: Summarise
    ) -> list[Summary]:
        """Run each side on each of the problem's functions with each seed. Gives a summary for each side."""
        compiled = all(optimizer.compiled for optimizer in sides.values())
        pairs, coordinates = problem.count * seeds.count, budget * problem.dim
        spread = self.jobs > 1 and (not compiled or len(sides) * pairs * coordinates >= self._worth_spreading)
        size = min(max(_BATCH_COORDINATES // coordinates // WIDTH, 1) * WIDTH, 512, MAX_COORDINATES // coordinates)
        if spread and not compiled:
            size = min(size, -(-pairs // (2 * self.jobs)))
        functions, runs = max(size // seeds.count, 1), min(size, seeds.count)
        parts = [problem.part(first, functions) for first in range(0, problem.count, functions)]
        slices = [seeds.part(first, runs) for first in range(0, seeds.count, runs)]
        batches = [_Batch(o, side, part, some) for side, o in sides.items() for part in parts for some in slices]
        if spread:
            summaries = self._spread(batches, self.jobs * (1 if compiled else 4), budget, summarise)
        else:
            summaries = _run_batches(batches, budget, summarise, self.deadline)
        done = iter(summaries)
        return [_joined([_joined([next(done) for _ in slices], 1) for _ in parts], 0) for _ in sides]

    def _spread(self, batches: list[_Batch], tasks: int, budget: int, summarise: Summarise) -> list[Summary]:
        from loky import get_reusable_executor

        pool = get_reusable_executor(
            self.jobs, timeout=60, env=_ONE_THREAD, initializer=_leave_with, initargs=(os.getpid(),)
        )
        self._worth_spreading = _WORTH_A_MESSAGE
        tasks = min(tasks, len(batches))
        futures = [pool.submit(_run_batches, batches[i::tasks], budget, summarise, self.deadline) for i in range(tasks)]
        summaries: list[Any] = [None] * len(batches)
        try:
            for i, future in enumerate(futures):
                summaries[i::tasks] = future.result()
        except OutOfTime:
            raise  # The other tasks stop at the same deadline.
        except BaseException:
            pool.shutdown(wait=False, kill_workers=True)
            raise
        return summaries


def _joined(summaries: list[Summary], axis: int) -> Summary:
    if len(summaries) == 1:
        return summaries[0]
    return {name: np.concatenate([summary[name] for summary in summaries], axis) for name in summaries[0]}
