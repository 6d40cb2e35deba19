"""What the steps give."""

from evolvebench.core.files import Model
from evolvebench.experiment.figures import PairFigures, Sparse


class Judgement(PairFigures):
    """The figures of a goal's closest pair. To win, an optimizer has to beat every rival, so `p` is the largest."""

    p: float


class Baseline(Judgement):
    problem: str


class CheckResult(Sparse):
    """A finding under one change. It has no figures if the check could not be made."""

    check: str
    verdict: str
    runs: int | None = None
    p: float | None = None
    distance: float | None = None
    distance_low: float | None = None
    distance_high: float | None = None
    win_rate: float | None = None
    win_rate_low: float | None = None
    win_rate_high: float | None = None
    gap: float | None = None
    gap_low: float | None = None
    gap_high: float | None = None
    accident: bool = False
    error: str | None = None


class Picture(Model):
    """Some of one optimizer's runs, for drawing. Points are given as a row of x0 and a row of x1."""

    optimizer: str
    samples: list[list[float | None]]
    solutions: list[list[float | None]]
    evaluations: list[int]
    quartiles: list[list[float | None]]  # Of the best value after those evaluations.


class Description(Sparse):
    """A candidate, with the paper's two features at the paper's sample sizes."""

    expression: str
    nodes: int
    fdc: float | None
    neutrality: float | None


class Origin(Sparse):
    """The search that a finalist comes from."""

    case: str
    protocol: str
    goal: str
    name: str
    seed: int
    dim: int
    budget: int


class Domain(Sparse):
    variables: int
    lower: float
    upper: float
    shift: float


class Finalist(Judgement, Domain, Description, Origin):
    """A row of functions.csv, with its checks and pictures."""

    rivals: int
    search: int  # The index of its search in the result.
    checks: list[CheckResult]
    pictures: list[Picture]
    training_d: float | None = None
    p_value: float = 1.0
    different: bool = False
    fragile: bool = False


class Given(Sparse):
    """A function that the user named, and how it was run."""

    problem: str
    name: str
    shared_starts: bool
    seed: int
    dim: int
    budget: int
    shift: float


class Compared(PairFigures, Given):
    """An object of `compare --json`."""

    p_value: float = 1.0
    different: bool = False
    win_p_value: float = 1.0
    winner: str | None = None
    command: str
    versions: dict[str, str]
