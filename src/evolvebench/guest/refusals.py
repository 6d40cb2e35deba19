"""What is wrong with an optimizer as the user wrote it."""

from __future__ import annotations

from collections.abc import Collection, Iterable


class Refusal(Exception):
    """Its arguments are a message, or else what was chosen, the value given and the values allowed."""


def require_known(what: str, given: Iterable[str], allowed: Collection[str]) -> None:
    for value in given:
        if value not in allowed:
            raise Refusal(what, value, list(allowed))
