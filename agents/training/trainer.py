"""Training an agent, from the user's arguments to a run folder."""

import math
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from platform_env.agents import runs
from platform_env.agents.evaluation import Evaluation
from platform_env.agents.extras import needing_extra
from platform_env.agents.rollouts import Purpose
from platform_env.agents.runs import Check, Run
from platform_env.agents.training.evaluator import Evaluator
from platform_env.agents.training.plan import Plan, make_plan
from platform_env.agents.training.plots import draw_curve, film_learning
from platform_env.errors import InputError
from platform_env.notes import report_notes
from platform_env.validation import number_within, whole_number

if TYPE_CHECKING:
    from platform_env.agents.sb3.learner import Learner

DEFAULT_TARGET = 0.95
DEFAULT_MINUTES = 5.0
SOLVER_SHARE = 0.5  # of the minutes


@dataclass(frozen=True)
class TrainingResult:
    run: Path
    steps: int
    seconds: float
    stopped_by: str  # "target", "steps", "minutes" or "interrupt"
    evaluation: Evaluation  # of the agent that was kept, on fresh seeds

    @property
    def success_rate(self) -> float:
        return self.evaluation.success_rate

    def to_dict(self) -> dict[str, Any]:
        own = {"steps": self.steps, "seconds": self.seconds, "stopped_by": self.stopped_by}
        return {"run": str(self.run), **own, **self.evaluation.to_dict()}


class Limits(NamedTuple):
    target: float
    steps: float
    seconds: float

    @classmethod
    def check(cls, target: float | None, steps: int | None, minutes: float | None) -> "Limits":
        if steps is None and minutes is None:
            target, minutes = DEFAULT_TARGET if target is None else target, DEFAULT_MINUTES
        return cls(
            math.inf if target is None else number_within("target", target, 0, 1),
            math.inf if steps is None else whole_number("steps", steps, 1, 1e15),
            math.inf if minutes is None else 60 * number_within("minutes", minutes, 0.001, 1e6),
        )


class Monitor:
    """Hears how training goes."""

    def on_check(self, check: Check, evaluator: Evaluator) -> None:
        pass

    def on_step(self) -> None:
        pass

    def on_finishing(self) -> None:
        pass


def train(
    *,
    out: str | os.PathLike[str] | None = None,
    target: float | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    seed: int = 0,
    guide: bool = True,
    start_from: str | os.PathLike[str] | None = None,
    settings: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    _monitor: Monitor | None = None,
    **arguments: Any,
) -> TrainingResult:
    """Train PPO until the first of `target` success, `steps` and `minutes`, and write a run folder.

    Without `steps` or `minutes`, it trains to 95% for at most five minutes. `start_from` is a run
    folder or "generalist" to fine-tune; `resume` goes on with the run in `out`. `arguments` are
    the environment's. Ctrl-C keeps the best agent so far.
    """
    began = time.perf_counter()
    limits = Limits.check(target, steps, minutes)
    with needing_extra("train"):
        from platform_env.agents.sb3.learner import Learner, lean_torch
    if resume and out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with.")
    if out is not None:
        runs.check_writable(Path(out), overwrite=overwrite or resume)
    earlier = Run.load(Path(out)) if out and resume and Path(out, runs.RECORD).exists() else None
    if resume and earlier is None:  # no error, as a kill may have come before the first save
        report_notes([f"{out} holds no run to resume, so a new one starts."])
    plan = make_plan(
        arguments, settings, seed, guide, start_from, earlier, SOLVER_SHARE * limits.seconds
    )

    folder = runs.unused_folder(plan.name) if out is None else Path(out)
    if earlier is None:
        runs.clear(folder)
    with lean_torch():
        learner = Learner(plan)
        trainer = Trainer(plan, folder, began, _monitor or Monitor())
        with learner.logging_to(folder / runs.LOGS):
            try:
                stopped_by = trainer.learn(learner, limits)
            except KeyboardInterrupt:
                stopped_by = "interrupt"
                trainer.check(learner)
    return trainer.finish(stopped_by)


class Trainer:
    """One call of `train`: the loop, its clock and what it writes."""

    def __init__(self, plan: Plan, folder: Path, began: float, monitor: Monitor) -> None:
        self._plan, self._folder, self._began, self._monitor = plan, folder, began, monitor
        self._curve = list(plan.curve)
        self._evaluator = Evaluator(plan.config, plan.settings.check_episodes, plan.seed)

    def learn(self, learner: "Learner", limits: Limits) -> str:
        """Returns the limit that stopped it."""
        learner.envs.on_step = self._monitor.on_step
        while True:
            out_of_steps = learner.steps >= limits.steps
            out_of_time = time.perf_counter() - self._began >= limits.seconds
            if learner.steps >= self._evaluator.next_due or out_of_steps or out_of_time:
                self.check(learner)
                if self._evaluator.confirms(limits.target):
                    return "target"
            if out_of_steps or out_of_time:
                return "steps" if out_of_steps else "minutes"
            learner.update()

    def check(self, learner: "Learner") -> None:
        earlier_seconds = self._plan.curve[-1].seconds if self._plan.curve else 0
        seconds = earlier_seconds + time.perf_counter() - self._began
        check = self._evaluator.examine(learner.policy(), learner.steps, seconds)
        self._curve.append(check)
        learner.log_success(check.success_rate)
        self._save()
        self._monitor.on_check(check, self._evaluator)

    def finish(self, stopped_by: str) -> TrainingResult:
        kept, last = self._evaluator.best, self._curve[-1]
        evaluation = self._evaluator.evaluate(kept.policy, Purpose.EVALUATION)
        self._save(stopped_by=stopped_by, evaluation=evaluation.to_dict())
        self._monitor.on_finishing()
        draw_curve(self._folder / runs.CURVE, self._curve, kept.check, self._plan.name)
        film_learning(self._folder / runs.MOVIE, self._evaluator, kept)
        return TrainingResult(self._folder, last.steps, last.seconds, stopped_by, evaluation)

    def _save(self, **result: Any) -> None:
        plan, kept = self._plan, self._evaluator.best
        training = plan.description() | {"kept_steps": kept.check.steps, **result}
        Run(kept.policy, plan.config, training, self._curve).save(self._folder)
