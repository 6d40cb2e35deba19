"""What the study's tables call things."""

from evolvebench.study.stored import Labels

SUITE_TITLES = {"evolved": "Evolved", "cec2005": "CEC2005", "sbox": "SBOX-COST"}
SYMBOLS = {"d": "d", "delta_x": "Δx", "delta_f": "Δf"}


def function_name(labels: Labels, case: str, run: int) -> str:
    """h1, h2, ... run on through the cases. The control is not part of that series."""
    return f"h{labels[case] + run - 1}" if case in labels else f"{case}{run}"


def suite_and_function(spec: str) -> tuple[str, str]:
    suite, number = spec.split(":")
    return suite, f"F{number}"
