"""From the configuration to the jobs, and to the few settings that each job depends on."""

import itertools
from collections.abc import Iterator
from typing import Any

from evolvebench.core.errors import InputError, choice
from evolvebench.core.files import Record
from evolvebench.core.seeds import derive
from evolvebench.experiment.task import Task
from evolvebench.optimizers.naming import optimizer
from evolvebench.problems.catalog import problem

CONTROL = "control"
_RATES = ("crossover_rate", "mutation_rate", "fill")
_TESTS_IN_A_JOB = 4
_FIGURES = (
    *("all", "tuning", "gallery", "audit", "headline", "confirmed_archives", "confirmed_gallery"),
    *(f"figure{number}" for number in range(1, 8)),
    *(f"boundary_figure{number}" for number in range(1, 10)),
)
_NUMBERED = {
    ("train", "de"): "table2",
    ("train", "shade_cma"): "table3",
    ("test", "de"): "table4",
    ("test", "shade_cma"): "table5",
    ("archive", "de"): "figure3",
    ("archive", "shade_cma"): "figure4",
}


def _pick(section: Record, *keys: str) -> Record:
    return {key: section[key] for key in keys}


class Study:
    def __init__(self, config: Record) -> None:
        self.config = config
        order = sorted(config["cases"], key=lambda name: (config["cases"][name].get("position", 100), name))
        self.cases: dict[str, Record] = {name: config["cases"][name] for name in order}
        self.paper_cases = [name for name, case in self.cases.items() if case.get("paper", True)]
        self.audited_cases = self.paper_cases + [CONTROL] * bool(self.runs(CONTROL))
        self.suites = [suite for suite, numbers in config["baselines"].items() if numbers]
        self._check()

    def _check(self) -> None:
        config = self.config
        if CONTROL in self.cases:
            raise InputError(f"cases: the name {CONTROL!r} is taken by the audit.")
        for key, used in (("tuning", config["tuning"]["enabled"]), ("audit", config["audit"]["control_runs"])):
            if used:
                choice(f"{key}.case", config[key]["case"], self.cases)
        for key in ("constants", "first_heights", "mutation_heights"):
            if config["trees"][key] != sorted(config["trees"][key]):
                raise InputError(f"trees.{key}: the lower end comes first, not {config['trees'][key]}.")
        for name, case in self.cases.items():
            settings = [(case["optimizers"], config["confirmed"]["searches"][kind]) for kind in self.kinds(name)]
            if name in self.paper_cases:
                settings += [(case["optimizers"], config["training"]), (self.test_optimizers(name), config["test"])]
            for specs, where in settings:
                Task([optimizer(spec) for spec in specs], where["dim"], where["budget"])
            for kind in case.get("work", {}):
                choice(f"A key of cases.{name}.work", kind, config["confirmed"]["searches"])
        dims = {config["test"]["dim"], *(job["dim"] for job in self.baseline_jobs())}
        for spec, dim in itertools.product(self.baselines(), dims):
            problem(spec, dim)
        figures = [*_FIGURES, *(self.output_name("archive", case) for case in self.cases)]
        for name in config["style"]:
            choice("A key of style", name, dict.fromkeys(figures))

    def seed(self, *labels: object) -> int:
        return derive(self.config["seed"], *labels) % 10**9

    def runs(self, case: str) -> range:
        return range(1, 1 + (self.config["audit"]["control_runs"] if case == CONTROL else self.config["gp"]["runs"]))

    def optimizers(self, case: str) -> list[str]:
        if case == CONTROL:
            return self.optimizers(self.config["audit"]["case"])[:1] * 2
        return list(self.cases[case]["optimizers"])

    def test_optimizers(self, case: str) -> list[str]:
        return self.cases[case].get("test_optimizers") or self.optimizers(case)

    def baselines(self, *suites: str) -> list[str]:
        return [f"{suite}:{number}" for suite in suites or self.suites for number in self.config["baselines"][suite]]

    # The paper protocol

    def _gp_run(self, case: str, run: int, seed: int, rates: Record) -> Record:
        gp = _pick(self.config["gp"], "generations", "population", "repetitions", "streams", "pooled", "bins")
        if case == CONTROL:
            gp["streams"] = "independent"
        about = {"case": case, "run": run, "seed": seed, "optimizers": self.optimizers(case), "rates": rates}
        return {**about, **self.config["training"], **_pick(self.config, "trees", "landscape"), "gp": gp}

    def tuning_jobs(self, stage: str) -> list[Record]:
        """The wildcards of the runs of the stage `rates` or `fill`."""
        tuning = self.config["tuning"]
        grid = itertools.product(tuning["crossover_rates"], tuning["mutation_rates"])
        settings = [f"{c}-{m}" for c, m in grid] if stage == "rates" else tuning["fills"]
        return [{"stage": stage, "setting": s, "run": run} for s in settings for run in range(1, tuning["runs"] + 1)]

    def tune(self, stage: str, setting: str, run: int) -> Record:
        """The settings of a stage share their seeds."""
        rates: Record = {"fill": int(setting) if stage == "fill" else self.config["gp"]["fill"]}
        if stage == "rates":
            rates["crossover_rate"], rates["mutation_rate"] = map(float, setting.split("-", 1))
        return self._gp_run(self.config["tuning"]["case"], run, self.seed("tuning", stage, run), rates)

    def evolve(self, case: str, run: int) -> Record:
        rates = {} if self.config["tuning"]["enabled"] else _pick(self.config["gp"], *_RATES)
        return self._gp_run(case, run, self.seed(case, run), rates)

    def train(self, case: str) -> Record:
        return {
            "case": case,
            "optimizers": self.optimizers(case),
            "problems": self.baselines(),
            "seeds": [self.seed(case, run) for run in self.runs(case)],
            **self.config["training"],
            **_pick(self.config["gp"], "repetitions", "streams", "pooled"),
        }

    def test_groups(self) -> dict[str, list[str]]:
        """The baseline functions, in groups that are worth a job."""
        specs = self.baselines()
        groups = [specs[first : first + _TESTS_IN_A_JOB] for first in range(0, len(specs), _TESTS_IN_A_JOB)]
        return {group[0].replace(":", "-"): group for group in groups}

    def test(self, case: str, **which: Any) -> Record:
        about = {"case": case, "optimizers": self.test_optimizers(case), "seed": self.config["seed"]}
        return {**about, **self.config["test"], **which}

    def labels(self, *cases: str) -> dict[str, int]:
        """The number of each case's first function in the series h1, h2, ..."""
        firsts = {case: 1 + i * self.config["gp"]["runs"] for i, case in enumerate(self.paper_cases)}
        return {case: firsts[case] for case in cases or firsts}

    def output_name(self, phase: str, case: str) -> str:
        """The paper's own cases keep its numbers."""
        return _NUMBERED.get((phase, case), f"{phase}_{case}")

    def style(self, figure: str) -> Record:
        return self.config["style"].get("all", {}) | self.config["style"].get(figure, {})

    # Past the paper

    def _judged(self, case: str, where: Record) -> Record:
        about = {"case": case, "optimizers": self.optimizers(case), "seed": self.config["seed"]}
        return {**about, **_pick(where, "dim", "budget"), **_pick(self.config["audit"], "runs", "shift")}

    def audit(self, case: str) -> Record:
        settings = self._judged(case, self.config["training"])
        if case == CONTROL:
            settings["other_optimizers"] = self.optimizers(self.config["audit"]["case"])
        return settings

    def kinds(self, case: str) -> list[str]:
        """The kinds of confirmed search that a case asks for."""
        known = self.config["confirmed"]["searches"]
        return [choice(f"cases.{case}.confirmed", kind, known) for kind in self.cases[case].get("confirmed", [])]

    def confirmed_jobs(self) -> Iterator[Record]:
        for case in self.cases:
            for kind in self.kinds(case):
                search = self.config["confirmed"]["searches"][kind]
                for goal, run in itertools.product(search["goals"], range(1, search["count"] + 1)):
                    yield {"case": case, "kind": kind, "goal": goal, "run": run}

    def confirm(self, case: str, kind: str, goal: str, run: int) -> Record:
        search = self.config["confirmed"]["searches"][kind]
        return {
            **self._judged(case, search),
            "kind": kind,
            "goal": goal,
            "run": run,
            "seed": self.seed(case, kind, goal, run),
            "report_seed": self.config["seed"],
            "work": self.cases[case].get("work", {}).get(kind, search["work"]),
            "primitives": self.config["trees"]["primitives"],
            **_pick(self.config["confirmed"], "descriptors", "max_nodes"),
        }

    def baseline_jobs(self) -> list[Record]:
        """The baseline functions are judged wherever evolved ones are."""
        places = [(case, self.config["training"]) for case in self.paper_cases]
        places += [
            (case, self.config["confirmed"]["searches"][kind]) for case in self.cases for kind in self.kinds(case)
        ]
        distinct = dict.fromkeys((case, where["dim"], where["budget"]) for case, where in places)
        return [{"case": c, "dim": d, "budget": b, "suite": suite} for c, d, b in distinct for suite in self.suites]

    def judge_baselines(self, case: str, dim: int, budget: int, suite: str) -> Record:
        where = {"dim": dim, "budget": budget}
        null = where == self.config["training"]  # Only the audit shows it, and it doubles the runs.
        return {**self._judged(case, where), "problems": self.baselines(suite), "null": null}

    # The SBOX-COST paper

    def boundary_jobs(self) -> list[Record]:
        section = self.config["boundary"]
        jobs = itertools.product(("bbob", "sbox"), section["dims"], section["functions"])
        return [{"suite": suite, "dim": dim, "function": function} for suite, dim, function in jobs]

    def boundary(self, suite: str, dim: int, function: int) -> Record:
        section = self.config["boundary"]
        return {
            "suite": suite,
            "dim": dim,
            "function": function,
            "seed": self.config["seed"],
            "follows_sigma": function == 5,
            "starts": ["center", "random"],
            "strategies": ["none", "saturate", "cotn", "mirror", "toroidal", "unif_resample"],
            **_pick(section, "engine", "instances", "budget_per_dim", "sigma", "decompose_every_per_dim", "window"),
        }
