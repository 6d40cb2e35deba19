"""What holds on unseen seeds: the audit, and the confirmed searches beside the baselines."""

import pandas as pd

from evolvebench.core.files import Record
from evolvebench.problems.parser import parse
from evolvebench.report.notation import typed
from evolvebench.report.table import Table
from evolvebench.report.text import number, p_text, with_interval
from evolvebench.search.confirmed import strength
from evolvebench.search.judging import decide
from evolvebench.study.frames import SUITE_TITLES, baseline_columns, function_name, search_name, train_frame

_FIGURES = (
    "runs", "distance", "distance_low", "distance_high", "null_distance", "null_distance_first", "null_distance_second",
    "excess", "win_rate", "win_rate_low", "win_rate_high", "gap", "gap_low", "gap_high", "p_value", "different",
)  # fmt: skip


def _figures(row: Record) -> Record:
    return {name: row.get(name) for name in _FIGURES}


def audit_frame(
    audits: list[Record], runs: list[Record], baselines: list[Record], trained: list[Record], labels: Record
) -> pd.DataFrame:
    """Holm's correction covers one suite of one case."""
    by_run = {(run["case"], run["run"]): run for run in runs}
    baseline_d, rows = train_frame(runs, trained, labels).set_index(["case", "suite", "function"])["d"], []
    for audit in audits:
        case = audit["case"]
        decide([row["shifted"] for row in audit["rows"]])
        for row in audit["rows"]:
            run = by_run[case, row["run"]]
            which = {"case": case, "suite": "evolved", "function": function_name(labels, case, row["run"])}
            rows.append({**which, "training_d": run["best"]["score"], **_figures(row["shifted"])})
            rows[-1] |= {f"unshifted_{name}": row["unshifted"][name] for name in ("distance", "null_distance")}
            rows[-1]["other_pair_distance"] = row.get("other_pair", {}).get("distance")
        for part in baselines:
            if (part["case"], part["dim"], part["budget"]) == (case, run["dim"], run["budget"]):
                decide(part["rows"])
                for row in part["rows"]:
                    which = {"case": case, **baseline_columns(row["problem"])}
                    rows.append({**which, "training_d": baseline_d[tuple(which.values())], **_figures(row)})
    return pd.DataFrame(rows)


def audit_table(audit: pd.DataFrame) -> Table:
    rows = [
        [
            case,
            SUITE_TITLES[suite],
            *(number(group[name].mean()) for name in ("training_d", "distance")),
            f"{group['distance'].min():.2f} to {group['distance'].max():.2f}",
            *(number(group[name].astype(float).mean()) for name in ("unshifted_distance", "null_distance")),
            f"{group['different'].sum()} of {len(group)}",
        ]
        for (case, suite), group in audit.groupby(["case", "suite"], sort=False)
    ]
    caption = (
        f"The audit: mean d on the training seeds and on {audit['runs'].iloc[0]:,} unseen runs. The null is "
        "each optimizer "
        "against itself. Formulas are shifted in each run, and suite functions have shifts of their own. The "
        "control is "
        "one optimizer evolved against itself."
    )
    return Table(
        caption, ["Case", "Functions", "Training d", "Unseen d", "Range", "Unshifted", "Null", "Different"], rows
    )


def _best_baseline(search: Record, baselines: list[Record], suite: str) -> Record:
    """Chosen on the seeds that report it, which can only flatter the baseline."""
    place = [search[key] for key in ("case", "dim", "budget")]
    rows = [row for part in baselines if [part["case"], part["dim"], part["budget"]] == place for row in part["rows"]]
    rows = [row for row in rows if row["problem"].startswith(suite)]
    if search["goal"] == "second-wins":
        rows = [{**row, "win_rate": 1 - row["win_rate"], "gap": -(row["gap"] or 0)} for row in rows]
    wins = search["goal"] != "differ"
    best = max(rows, key=lambda row: strength(row, wins))
    figures = {f"{suite}_{name}": best[name] for name in ("distance", "win_rate", "gap")}
    beaten = strength(search["function"], wins) > strength(best, wins)
    return {f"{suite}_best": baseline_columns(best["problem"])["function"], **figures, f"beats_{suite}": beaten}


def confirmed_frame(searches: list[Record], baselines: list[Record]) -> pd.DataFrame:
    """One row for each search. Under a win goal, the figures are those of the intended winner."""
    groups: dict[tuple[str, ...], list[Record]] = {}
    for search in searches:
        groups.setdefault((search["case"], search["kind"], search["goal"]), []).append(search["function"])
    for group in groups.values():
        decide(group, "p")
    rows = []
    for search in searches:
        found, measure = search["function"], "distance" if search["goal"] == "differ" else "win_rate"
        unshifted, *nudged = found["checks"]
        rows.append(
            {
                "name": search_name(search),
                **{key: search[key] for key in ("case", "kind", "goal", "dim", "budget", "run")},
                **{key: found[key] for key in ("first", "second", "nodes", "search_effect")},
                **_figures(found),
                "strength": strength(found, search["goal"] != "differ"),
                "unshifted_effect": unshifted.get(measure),
                "lowest_nudged_effect": min((check[measure] for check in nudged if measure in check), default=None),
                "fragile": any(check["verdict"] == "vanishes" for check in found["checks"]),
                **_best_baseline(search, baselines, "cec2005"),
                **_best_baseline(search, baselines, "sbox"),
                "formula": typed(parse(found["expression"])),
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
