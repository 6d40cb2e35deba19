"""A claim, and the page that lists them."""

from collections.abc import Iterable
from typing import NamedTuple

from evolvebench.report.text import markdown_table


class Claim(NamedTuple):
    claim: str
    paper: str
    ours: str
    verdict: str


def reproduced(holds: bool, significant: bool = True) -> str:
    if holds:
        return "reproduced" if significant else "same direction, not significant"
    return "not reproduced"


def section(title: str, about: str, claims: Iterable[Claim], with_paper: bool = True) -> str:
    """Nothing, if the study has no data for any claim."""
    rows = [claim if with_paper else (claim.claim, claim.ours, claim.verdict) for claim in claims]
    header = ["Claim", "Paper", "Ours", "Verdict"] if with_paper else ["Question", "Ours", "Answer"]
    return f"\n## {title}\n\n{about}\n\n{markdown_table(header, rows)}" if rows else ""
