"""Each finding beside what is left of it under another boundary rule and under a large shift, for both protocols."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.figure import Figure

from evolvebench.checks.goals import goals_named
from evolvebench.core.formatting import number
from evolvebench.report.canvas import COLOURS, grid, label
from evolvebench.report.table import Table
from evolvebench.statistics.records import DISTANCE, Measure
from evolvebench.study.audit.checks import check_columns
from evolvebench.study.audit.records import Audited
from evolvebench.study.confirm.records import Confirmed
from evolvebench.study.confirm.tables import goal_text
from evolvebench.study.landscapes.records import Explained
from evolvebench.study.names import function_name
from evolvebench.study.stored import Labels

_COLUMNS = ["name", "case", "kind", "goal", "dim", "winner", "effect", "different", "edge_first", "edge_second"]
_CHANGES = ("boundary", "large_shift")
_ACROSS = 6


def checks_frame(audits: list[Audited], searches: Sequence[Confirmed | Explained], labels: Labels) -> pd.DataFrame:
    """Every check of every function."""
    named = [(function_name(labels, part.case, row.run), row.checks) for part in audits for row in part.rows]
    named += [(search.name, search.function.checks) for search in searches]
    rows = [{"name": name, **dict(check)} for name, checks in named for check in checks]
    return pd.DataFrame(rows).dropna(axis=1, how="all")


def remains_frame(audit: pd.DataFrame, confirmed: pd.DataFrame) -> pd.DataFrame:
    """The paper protocol's functions have the kind `paper`. The control has no finding, and no checks."""
    paper = audit[(audit["suite"] == "evolved") & audit["other_pair_distance"].isna()] if len(audit) else audit
    if len(paper):
        paper = paper.assign(name=paper["function"], kind="paper", goal="differ", effect=paper["distance"])
    return pd.concat([paper, confirmed]).reindex(columns=[*_COLUMNS, *check_columns(DISTANCE, [])])


def findings(remains: pd.DataFrame) -> Iterator[tuple[pd.Series, Measure, pd.DataFrame]]:
    """The functions with one case, kind and goal, after the first of them and their measure."""
    for (_, _, goal), group in remains.groupby(["case", "kind", "goal"], sort=False):
        yield group.iloc[0], goals_named(str(goal), 2)[0].measure, group


def causes(group: pd.DataFrame) -> str:
    counts = Counter(cause for text in group["rests_on"] if text for cause in text.split("; "))
    return "; ".join(f"{cause} ({count} of {len(group)})" for cause, count in counts.most_common())


def _left(group: pd.DataFrame, change: str) -> str:
    """The median under a change, and the change in words. Nothing, if it does not apply."""
    made = group[group[f"{change}_effect"].notna()]
    return f"{number(made[f'{change}_effect'].median())} {made[f'{change}_change'].iloc[0]}" if len(made) else ""


def rests_text(group: pd.DataFrame, measure: Measure) -> str:
    """What a group's finding rests on, with its figures."""
    left = ", ".join(filter(None, (_left(group, change) for change in _CHANGES)))
    rests = f"It rests on {causes(group)}" if causes(group) else "No check shows an accident behind it"
    found = f"the median {measure.label} is {number(group['effect'].median())} as found"
    return f"{rests}: {found}, {left}" if left else "None is significant, so none was checked"


def remains_table(remains: pd.DataFrame) -> Table:
    rows = [
        [
            *(first["case"], first["kind"], goal_text(first), len(group), number(group["effect"].median())),
            *(_left(group, change) for change in _CHANGES),
            ", ".join(f"{group[f'edge_{side}'].median():.0%}" for side in ("first", "second")),
            causes(group),
        ]
        for first, _, group in findings(remains)
    ]
    caption = (
        "Each finding, and what is left of it: the median d, or win rate, of its functions on unseen runs. On the edge "
        "is the share of each side's best points that lie on a bound. A function rests on what a check changes if that "
        "takes half of its size. The boundary check does not apply where the rule is all that the two differ in."
    )
    header = ["Case", "Searches", "Goal", "Functions", "Found", "Other rule", "Large shift", "On the edge", "Rests on"]
    return Table(caption, header, rows)


def remains_figure(remains: pd.DataFrame) -> Figure:
    groups = sorted(findings(remains), key=lambda finding: finding[1].nothing)
    columns = min(max(len(groups), 1), _ACROSS)
    figure, panels = grid(-(-max(len(groups), 1) // columns), columns, max(2.5, 7 / columns), 2.6)
    for axes in panels.flat[len(groups) :]:
        axes.set_axis_off()
    for axes, (first, measure, group) in zip(panels.flat, groups, strict=False):
        # The finding stands in the middle, since each change is made to it alone.
        effects = group[["boundary_effect", "effect", "large_shift_effect"]].to_numpy(float).T
        axes.plot(effects, "o-", color=COLOURS[0], alpha=0.35, linewidth=0.7, markersize=3)
        axes.plot(pd.DataFrame(effects).median(axis=1), "_", color=COLOURS[1], markersize=20, markeredgewidth=2)
        axes.axhline(measure.nothing, color=COLOURS[-1], linewidth=0.7, linestyle=":")
        axes.set_xticks(range(3), ["other\nboundary", "as\nfound", "large\nshift"])
        axes.set(xlim=(-0.4, 2.4), ylim=(0, measure.highest and 1.03 * measure.highest), ylabel=measure.label)
        kind = f"{first['dim']:.0f}-D, {goal_text(first)}" if pd.notna(first["winner"]) else first["kind"]
        axes.set_title(f"{label(first['case'])}\n{label(kind)}")
    figure.suptitle("Each line is one function on unseen runs, and each bar a median")
    return figure
