"""Numbers as a reader sees them."""


def number(value: float | None, digits: int = 2) -> str:
    return "-" if value is None or value != value else f"{round(value, digits) + 0.0:.{digits}f}"


def p_text(p: float) -> str:
    return f"{p:.2g}"
