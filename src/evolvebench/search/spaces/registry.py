"""The search spaces by name."""

from evolvebench.search.spaces.base import Space
from evolvebench.search.spaces.formulas import FormulaSpace

SPACES: dict[str, type[Space]] = {"formulas": FormulaSpace}
