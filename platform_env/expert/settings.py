"""The planner's settings.

Risks are shares of the attempts. Prices are in the same unit, so that of two ways that are about
equally safe the plainer wins. Work is counted in frames played.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from platform_env.solver.search.resolutions import COARSE, FINE, FINEST, Detail


class Sampling(NamedTuple):
    price: float  # what a risk must be, for it to be worth doing
    way: int  # 1 is where the route goes on, and -1 is back
    batch: int  # 0 is from a run, and later ones from run-ups and waits too


class Solving(NamedTuple):
    price: float
    detail: Detail
    nodes: int


@dataclass(frozen=True)
class Settings:
    # Copies of the player. Each count is a prime, for their lattice of delays.
    rough_copies: int = 47  # try every draft
    clumsy_copies: int = 19  # play beside those with a larger error, and stand for rare delays
    further_copies: int = 199  # join them for a risky leg, and to measure each leg's risk
    judges: int = 401  # measure a whole plan, with delays that it was not fitted to

    # Sampling legs.
    first_flights: int = 300  # from one start, in one direction
    flights: int = 800  # in each further batch
    screened: int = 30  # of those that end alike, flown again with a few mistimings
    probes: int = 50  # flown to find what moves nearby
    at_the_brink: float = 0.4  # of the take-offs; the rest are from anywhere
    dropping: float = 0.1  # of the flights begin without a jump
    waits: int = 24  # tried before those, where things move
    drafts: int = 10  # rehearsed, of the legs that end on one ledge

    # Sources of legs.
    samplings: tuple[Sampling, ...] = (
        Sampling(0.0, 1, 0),
        Sampling(0.002, 1, 1),
        Sampling(0.003, -1, 0),
        Sampling(0.015, 1, 2),
    )
    solvings: tuple[Solving, ...] = (
        Solving(0.004, COARSE, 3_000),
        Solving(0.05, FINE, 15_000),
        Solving(0.5, FINEST, 100_000),
    )
    other_arrival: float = 0.0015  # the price of another end to a leg

    # Refining legs.
    rounds: int = 3  # through all of a draft's changes
    polishes: bool = True  # a risky leg, together with the one before it and on all the copies

    # Prices.
    retry_share: float = 0.6  # of stumbles, trusted to give another try: some are traps
    jump_price: float = 0.001
    change_price: float = 0.0002
    second_price: float = 0.0003
    crowding_price: float = 0.1  # a change just before another narrows that one's error
    return_price: float = 0.03  # a trip to another ledge and back
    progress_price: float = 0.005  # the risk that is worth going back one second for

    # How much work a risk is worth.
    safe: float = 0.001  # none
    risky: float = 0.01  # polishing its leg, and searching again
    grave: float = 0.08  # the whole patience, and a graver one more
    hope: float = 0.03  # the share of a draft's risk that is taken to be left after refining
    polishing_hope: float = 0.09  # the same, of a refined leg's risk after polishing
    most_polished: float = 0.6  # of a leg's cost, that polishing may take off
    patience: int = 1_500_000  # for a safer way past one place
    settled_share: float = 0.25  # of the patience, if only a way by other ledges could be safer
    most_patience: int = 7  # times that, for the gravest risks
    most_haste: int = 6  # times `progress_price`, while there is no way on at all
    visits: int = 6  # of one place, unless a later one is much safer

    # Searching again.
    worth_restarting: float = 0.02  # the least that it might gain
    untested_share: float = 0.3  # of that, about what it did gain on long levels
    searches: int = 4  # at most, from independent samples
    restart_work: int = 16_000_000  # after which no other search begins
    agreement: float = 0.01  # the two best of those are this close when searching stops

    def with_effort(self, share: float) -> "Settings":
        """Less than the whole effort makes one search alone."""
        searches = self.searches if share >= 1 else 1
        return replace(self, patience=int(self.patience * share), searches=searches)


FIRST_PLAN = Settings()
# Few attempts stumble, and each may need a plan of its own.
RECOVERY = Settings(
    rough_copies=19,
    clumsy_copies=7,
    further_copies=0,
    judges=19,
    first_flights=60,
    flights=200,
    screened=8,
    probes=12,
    waits=12,
    drafts=4,
    rounds=1,
    polishes=False,
    safe=0.02,
    risky=0.06,
    progress_price=0.02,
    patience=15_000,
)
