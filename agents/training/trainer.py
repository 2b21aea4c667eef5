"""Training an agent, from the user's arguments to a run folder."""

import math
import os
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from platform_env.agents import runs
from platform_env.agents.evaluation import Evaluation
from platform_env.agents.rollouts import Purpose
from platform_env.agents.runs import Check, Run
from platform_env.agents.training.evaluator import Evaluator
from platform_env.agents.training.loop import Limits, Loop, learners
from platform_env.agents.training.plan import Plan, make_plan
from platform_env.agents.training.plots import draw_curve, film_learning
from platform_env.errors import InputError
from platform_env.notes import report_notes
from platform_env.replay import Replay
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
    stopped_by: str  # "target", "steps", "minutes", "callback" or "interrupt"
    evaluation: Evaluation  # of the agent that was kept, on fresh seeds

    @property
    def success_rate(self) -> float:
        return self.evaluation.success_rate

    def to_dict(self) -> dict[str, Any]:
        own = {"steps": self.steps, "seconds": self.seconds, "stopped_by": self.stopped_by}
        return {"run": str(self.run), **own, **self.evaluation.to_dict()}


@dataclass(frozen=True)
class TrainingStatus:
    """What `train` tells its callback at each check."""

    steps: int
    seconds: float
    success_rate: float  # of the newest agent
    best_rate: float  # of the agent that would be kept
    record: Callable[[], Replay]  # plays one episode of the newest agent


# Returning True stops the training. If it has a method `on_step`, that is called on every step of
# the batch, which is often enough to keep a window alive.
Callback: TypeAlias = Callable[[TrainingStatus], bool | None]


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
    callback: Callback | None = None,
    **arguments: Any,
) -> TrainingResult:
    """Train PPO until the first of `target` success, `steps` and `minutes`, and write a run folder.

    Without `steps` or `minutes`, it trains to 95% for at most five minutes. `start_from` is a run
    folder or "generalist" to fine-tune; `resume` goes on with the run in `out`. `arguments` are
    the environment's. `callback` is given a TrainingStatus at each check, and returns True to stop.
    Ctrl-C keeps the best agent so far.
    """
    began = time.perf_counter()
    target, limits = _stopping_points(target, steps, minutes)
    if resume and out is None:
        raise InputError("--resume needs --out, the folder of the run to go on with.")
    if not (callback is None or callable(callback)):
        raise InputError(f"callback must be a function of a TrainingStatus, not {callback!r}.")
    with ExitStack() as stack:
        if out is not None:
            folder = stack.enter_context(runs.claimed(Path(out), overwrite=overwrite or resume))
        make_learner = stack.enter_context(learners())
        earlier = Run.load(folder) if resume and (folder / runs.RECORD).exists() else None
        if resume and earlier is None:  # no error, as a kill may have come before the first save
            report_notes([f"{out} holds no run to resume, so a new one starts."])
        plan = make_plan(
            arguments, settings, seed, guide, start_from, earlier, SOLVER_SHARE * limits.seconds
        )
        learner = make_learner(plan)
        if out is None:
            folder = stack.enter_context(runs.claimed(runs.new_folder(plan.name)))
        elif earlier is None:
            runs.clear(folder)
        return _Trainer(plan, folder, callback).train(learner, target, limits, began)


def _stopping_points(
    target: float | None, steps: int | None, minutes: float | None
) -> tuple[float, Limits]:
    if steps is None and minutes is None:
        target, minutes = DEFAULT_TARGET if target is None else target, DEFAULT_MINUTES
    return math.inf if target is None else number_within("target", target, 0, 1), Limits(
        math.inf if steps is None else whole_number("steps", steps, 1, 1e15),
        math.inf if minutes is None else 60 * number_within("minutes", minutes, 0.001, 1e6),
    )


class _Trainer:
    """Runs the loop for `train`, and keeps the run folder up to date."""

    def __init__(self, plan: Plan, folder: Path, callback: Callback | None) -> None:
        self._plan, self._folder, self._callback = plan, folder, callback
        self._curve = list(plan.curve)
        self._evaluator = Evaluator(plan.config, plan.settings, plan.seed)

    def train(
        self, learner: "Learner", target: float, limits: Limits, began: float
    ) -> TrainingResult:
        resumed = self._curve[-1] if self._curve else None
        loop = Loop(self._evaluator, limits, self._on_check, resumed, began)
        rules = {"callback": self._call_back, "target": lambda _: self._evaluator.confirms(target)}
        learner.envs.on_step = getattr(self._callback, "on_step", learner.envs.on_step)
        with learner.logging_to(self._folder / runs.LOGS):
            try:
                stopped_by = loop.run(learner, rules)
            except KeyboardInterrupt:
                stopped_by = "interrupt"
                loop.check(learner)
        return self._finish(stopped_by)

    def _on_check(self, learner: "Learner", check: Check) -> None:
        self._curve.append(check)
        learner.log_success(check.success_rate)
        self._save()

    def _call_back(self, check: Check) -> bool:
        evaluator = self._evaluator
        record = partial(evaluator.attempt, evaluator.newest.policy)
        status = TrainingStatus(*check, evaluator.best.check.success_rate, record)
        return self._callback is not None and bool(self._callback(status))

    def _finish(self, stopped_by: str) -> TrainingResult:
        kept, last = self._evaluator.best, self._curve[-1]
        evaluation = self._evaluator.evaluate(kept.policy, Purpose.EVALUATION)
        self._save(stopped_by=stopped_by, evaluation=evaluation.to_dict())
        draw_curve(self._folder / runs.CURVE, self._curve, kept.check, self._plan.name)
        film_learning(self._folder / runs.MOVIE, self._evaluator, kept)
        return TrainingResult(self._folder, last.steps, last.seconds, stopped_by, evaluation)

    def _save(self, **result: Any) -> None:
        plan, kept = self._plan, self._evaluator.best
        training = plan.description() | {"kept_steps": kept.check.steps, **result}
        Run(kept.policy, plan.config, training, self._curve).save(self._folder)
