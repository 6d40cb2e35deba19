"""Whether formulas are alike in their values, whatever their text."""

import numpy as np

from evolvebench.core.lanes import Array
from evolvebench.core.seeds import derive
from evolvebench.problems.formulas import Formulas


def _sampled(formulas: Formulas, count: int) -> Array:
    return formulas.values(np.random.default_rng(derive("likeness")).uniform(*formulas.bounds, (formulas.dim, count)))


def signatures(formulas: Formulas) -> list[bytes]:
    """Equal for formulas that differ only by a positive factor and a constant."""
    values = _sampled(formulas, 32)
    with np.errstate(all="ignore"):
        values -= values.min(axis=1, keepdims=True)
        scaled = (values / np.maximum(values.max(axis=1, keepdims=True), 1e-300)).round(8)
    return [row.tobytes() for row in scaled]


def rank_correlations(formulas: Formulas) -> Array:
    """Spearman's, between each two formulas. The optimizers here act mostly on ranks."""
    ranks = np.argsort(np.argsort(_sampled(formulas, 1000), kind="stable"))
    return np.atleast_2d(np.corrcoef(ranks)).round(9)
