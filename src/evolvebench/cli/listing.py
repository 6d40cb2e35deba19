"""What the commands `optimizers` and `export` list."""

import importlib.util
import inspect

from evolvebench.api.inputs import first_given, listed_problems
from evolvebench.core.errors import InputError
from evolvebench.optimizers.adapters import ADAPTERS
from evolvebench.optimizers.built_in import CLASSES, batch_class
from evolvebench.problems.base import BOUNDS, Bounds
from evolvebench.problems.catalog import problem
from evolvebench.problems.formulas import Formulas
from evolvebench.report.exports import Export


def optimizer_list() -> str:
    lines = ["Built in. Write settings as in de:F=0.3,CR=0.9", ""]
    for kind in CLASSES:
        batch = batch_class(kind)
        lines.append(f"{kind}: {inspect.getdoc(batch)}")
        for name, setting in batch.settings.items():
            words = isinstance(setting.allowed[0], str)
            allowed = ", ".join(setting.allowed) if words else "{:g} to {:g}".format(*setting.allowed)
            lines.append(f"  {f'{name}={setting.default}':<20}{setting.about} ({allowed})")
    lines += ["", "Other libraries. Write them as in scipy:differential_evolution:popsize=10", ""]
    for name, (_, package, methods, about) in ADAPTERS.items():
        missing = "" if importlib.util.find_spec(package) else f" (first: pip install {package})"
        lines.append(f"{name}{'' if methods == () else ':METHOD'}: {about}{missing}")
        lines += [f"  {', '.join(methods)}"] if methods else []
    return "\n".join(
        [*lines, "", "Your own: FILE.py:FUNCTION or MODULE:FUNCTION, with optimize(f, lower, upper, budget, seed)"]
    )


def exported_rows(spec: str, dim: int | None, bounds: Bounds | None) -> list[Export]:
    rows: dict[str, Export] = {}
    for number, entry in enumerate(listed_problems([spec]), 1):
        function = problem(entry.problem, first_given(dim, entry.dim, 2), bounds=bounds or entry.bounds or BOUNDS)
        if not isinstance(function, Formulas):
            raise InputError(f"{function.name} has no formula to export.")
        name = f"f{number}" if entry.name == entry.problem else entry.name
        if name in rows:
            raise InputError(f"Two functions of {spec} are named {name!r}.")
        rows[name] = Export(name, function.name, function.dim, *function.bounds, {"budget": entry.budget})
    return list(rows.values())
