"""Train the bundled generalist: python examples/train_generalist.py

To bundle the result, copy run.json and weights.npz from runs/generalist to configs/generalist.
"""

from platform_env.agents import train
from platform_env.agents.generalist import practice_arguments, training_arguments

first = train(
    out="runs/generalist-first", steps=45_600_000, settings="generalist", **training_arguments()
)
second = train(
    out="runs/generalist",
    start_from=first.run,
    steps=24_000_000,
    settings="generalist-practice",
    **practice_arguments(),
)
print(second.evaluation)
