"""A finding in a plain sentence."""

from evolvebench.core.formatting import p_text
from evolvebench.pipeline.result import Result


def findings(result: Result) -> list[str]:
    """One sentence for each search."""
    sentences, settings = [], result.settings
    for index, goal in enumerate(settings.goals):
        if row := next((row for row in result.finalists if row.search == index and row.different), None):
            evidence = f"over {row.runs:,} runs that the search never saw (p = {p_text(row.p_value)})"
            sentences.append(f"{goal.claim(row, row.name, row.rivals)}, {evidence}.")
        else:
            sentences.append(goal.denial(settings.optimizers, settings.search_space.noun))
    return sentences
