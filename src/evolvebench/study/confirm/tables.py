"""The confirmed searches beside the paper protocol and the standard functions."""

import pandas as pd

from evolvebench.problems.parser import parse
from evolvebench.report.notation import typed
from evolvebench.report.table import Table
from evolvebench.report.text import number, p_text, with_interval
from evolvebench.search.goals import goals_named
from evolvebench.study.audit.records import Baselines
from evolvebench.study.audit.tables import figure_columns
from evolvebench.study.confirm.records import Confirmed, grouped
from evolvebench.study.names import suite_and_function


def _best_baseline(search: Confirmed, baselines: list[Baselines], suite: str) -> dict[str, object]:
    """Chosen on the seeds that report it, which can only flatter the baseline."""
    (goal,), place = goals_named(search.goal, 2), (search.case, search.dim, search.budget)
    rows = [row for part in baselines if (part.case, part.dim, part.budget) == place for row in part.rows]
    rows = [row for row in rows if row.problem.startswith(suite)]
    if search.goal == "second-wins":
        rows = [row.model_copy(update={"win_rate": 1 - row.win_rate, "gap": -(row.gap or 0)}) for row in rows]
    best = max(rows, key=goal.strength)
    figures = {f"{suite}_{name}": getattr(best, name) for name in ("distance", "win_rate", "gap")}
    beaten = goal.strength(search.function) > goal.strength(best)
    return {f"{suite}_best": suite_and_function(best.problem)[1], **figures, f"beats_{suite}": beaten}


def confirmed_frame(searches: list[Confirmed], baselines: list[Baselines]) -> pd.DataFrame:
    """One row for each search. Under a win goal, the figures are those of the intended winner."""
    rows = []
    for group in grouped(searches):
        (goal,), functions = goals_named(group[0].goal, 2), [search.function for search in group]
        columns = figure_columns(functions, [found.p for found in functions]).to_dict("records")
        for search, found, figures in zip(group, functions, columns, strict=True):
            unshifted, *nudged = (getattr(check, goal.measure.name) for check in found.checks)
            rows.append(
                {
                    "name": search.name,
                    **{key: getattr(search, key) for key in ("case", "kind", "goal", "dim", "budget", "run")},
                    **{key: getattr(found, key) for key in ("first", "second", "nodes", "search_effect")},
                    **figures,
                    "strength": goal.strength(found),
                    "unshifted_effect": unshifted,
                    "lowest_nudged_effect": min((effect for effect in nudged if effect is not None), default=None),
                    "fragile": any(check.verdict == "vanishes" for check in found.checks),
                    **_best_baseline(search, baselines, "cec2005"),
                    **_best_baseline(search, baselines, "sbox"),
                    "formula": typed(parse(found.expression)),
                }
            )
    return pd.DataFrame(rows)


def search_groups(confirmed: pd.DataFrame) -> list[tuple[pd.Series, pd.DataFrame]]:
    """The searches with one case, kind and goal, each with its best."""
    groups = [group for _, group in confirmed.groupby(["case", "kind", "goal"], sort=False)] if len(confirmed) else []
    return [(group.loc[group["strength"].idxmax()], group) for group in groups]


def effect_text(row: pd.Series, prefix: str = "") -> str:
    if row["goal"] == "differ":
        return number(row[f"{prefix}distance"])
    return f"{number(row[f'{prefix}win_rate'])}, gap {number(row[f'{prefix}gap'])}"


def goal_text(row: pd.Series) -> str:
    return "differ" if row["goal"] == "differ" else f"{row['first']} wins"


def confirmed_table(confirmed: pd.DataFrame, audit: pd.DataFrame) -> Table:
    rows = []
    for best, group in search_groups(confirmed):
        paper = audit[(audit["case"] == best["case"]) & (audit["suite"] == "evolved")]["distance"] if len(audit) else []
        differ = best["goal"] == "differ"
        rows.append(
            [
                *(best["case"], goal_text(best), best["dim"]),
                number(group["distance" if differ else "win_rate"].median()),
                effect_text(best),
                number(max(paper)) if differ and len(paper) else "",
                *(f"{effect_text(best, f'{suite}_')} ({best[f'{suite}_best']})" for suite in ("cec2005", "sbox")),
                f"{(group['beats_cec2005'] & group['beats_sbox']).sum()} of {len(group)}",
                *(group[name].sum() for name in ("different", "fragile")),
            ]
        )
    header = [
        "Case",
        "Goal",
        "Dim",
        "Median",
        "Best",
        "Best of paper protocol",
        "Best CEC2005",
        "Best SBOX-COST",
        "Beat both",
        "Confirmed",
        "Fragile",
    ]
    caption = (
        "The confirmed protocol on unseen runs: d, or the win rate. All columns share their seeds. Wins are ranked "
        "by the search's score, which blends the win rate with the gap. A function is fragile if its effect vanishes "
        "without the shift, or with a setting lowered by 2%."
    )
    return Table(caption, header, rows)


def searches_table(confirmed: pd.DataFrame) -> Table:
    rows = []
    for row in confirmed.to_dict("records"):
        differ = row["goal"] == "differ"
        figures = [number(row[name]) for name in ("unshifted_effect", "lowest_nudged_effect")]
        rows.append(
            [
                row["name"],
                with_interval(row, "distance" if differ else "win_rate"),
                *((number(row["null_distance"]), "") if differ else ("", number(row["gap"]))),
                *(p_text(row["p_value"]), *figures, "fragile" * row["fragile"], row["nodes"], row["formula"]),
            ]
        )
    header = ["Search", "d or win rate", "Null d", "Gap", "p", "Unshifted", "Nudged", "Flag", "Nodes", "Formula"]
    caption = (
        "Every confirmed search, with 95% intervals. Nudged is the lowest figure with any one setting lowered by 2%."
    )
    return Table(caption, header, rows)


def headline_table(audit: pd.DataFrame, confirmed: pd.DataFrame) -> Table:
    rows = []
    for case, group in audit.groupby("case", sort=False) if len(audit) else ():
        evolved, standard = group[group["suite"] == "evolved"], group[group["suite"] != "evolved"]["distance"].max()
        medians = evolved[["training_d", "distance", "null_distance"]].median()
        rows.append([case, "paper", len(evolved), *map(number, medians), number(standard)])
    for best, group in search_groups(confirmed):
        if best["goal"] == "differ":
            medians = group[["search_effect", "distance", "null_distance"]].median()
            standard = max(best["cec2005_distance"], best["sbox_distance"])
            rows.append([best["case"], "confirmed", len(group), *map(number, medians), number(standard)])
    header = ["Case", "Protocol", "Searches", "Training d", "Unseen d", "Null d", "Best standard function"]
    return Table("Median d of the evolved functions, during the search and on unseen runs.", header, rows)
