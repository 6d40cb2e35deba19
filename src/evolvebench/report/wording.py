"""A finding in a plain sentence."""

from evolvebench.core.files import Record
from evolvebench.report.text import number, p_text


def claim(row: Record) -> str:
    """What one finalist shows."""
    interval = "95% interval {} to {}"
    evidence = f"over {row['runs']:,} runs that the search never saw (p = {p_text(row['p_value'])})"
    if row["goal"] == "differ":
        ends = interval.format(number(row["distance_low"]), number(row["distance_high"]))
        return (
            f"{row['first']} and {row['second']} search in different places on {row['name']}: "
            f"d = {number(row['distance'])} ({ends}), against {number(row['null_distance'])} for each with itself, "
            f"{evidence}."
        )
    ends = interval.format(f"{row['win_rate_low']:.0%}", f"{row['win_rate_high']:.0%}")
    rival = f"every other optimizer on {row['name']}. Against the closest, {row['second']}, it"
    if row["rivals"] == 1:
        rival = f"{row['second']} on {row['name']}. It"
    return (
        f"{row['first']} beats {rival} wins {row['win_rate']:.0%} of match-ups ({ends}), "
        f"with a gap of {number(row['gap'])}, {evidence}."
    )


def findings(result: Record) -> list[str]:
    """One sentence for each search."""
    sentences = []
    for index, search in enumerate(result["searches"]):
        if held := [row for row in result["finalists"] if row["search"] == index and row["different"]]:
            sentences.append(claim(held[0]))
        elif search["winner"] is None:
            pair = " and ".join(result["settings"]["optimizers"])
            sentences.append(f"No difference found between {pair}: no formula held on seeds that the search never saw.")
        else:
            sentences.append(
                f"No difference found in favour of {search['winner']}: no formula was found on which it wins."
            )
    return sentences
