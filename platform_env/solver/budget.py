"""Limits on a search. They count work and never read the clock, so any machine gets one answer."""

FRAMES_A_SECOND = 8_000_000  # about as many as one core plays
PYTHON_STEP = 200  # the work of a few lines of Python and NumPy, in frames that take as long


class OutOfBudgetError(Exception):
    """Says which budget ended."""


class Budget:
    def __init__(self, seconds: float, memory_mb: float) -> None:
        self.seconds, self.memory_mb = seconds, memory_mb
        self.work = 0  # frames
        self.nodes_searched = 0

    @property
    def seconds_spent(self) -> float:
        return self.work / FRAMES_A_SECOND

    def spend(self, frames: int = PYTHON_STEP) -> None:
        """Raises OutOfBudgetError once the budget has ended."""
        self.work += frames
        if self.seconds_spent > self.seconds:
            raise OutOfBudgetError(f"work budget of {self.seconds:g} s")
