"""The search spaces by name."""

from evolvebench.search.spaces.base import Space
from evolvebench.search.spaces.formulas import FormulaSpace
from evolvebench.search.spaces.landscapes import LandscapeSpace

SPACES: dict[str, type[Space]] = {"formulas": FormulaSpace, "landscapes": LandscapeSpace}
