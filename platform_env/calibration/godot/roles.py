"""What each thing in a level does to the player, found by meeting one of each kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from platform_env.calibration.godot.engine import Result
from platform_env.calibration.godot.meetings import Meeting, Meetings, Way
from platform_env.calibration.godot.survey import Thing
from platform_env.levels.interpret.vocabulary import meaning_of, suggestion, words_of
from platform_env.levels.model import Move, Point
from platform_env.levels.source_map import Role

DRIFTING = 3.0  # px per second
WIDEST_EXIT_BODIES = 30
MOST_KINDS_TRIED = 3  # of pickups, each alone, as what a goal needs
IDLE = "did nothing when it was tried"
SHUT = "is shut until something happens that we didn't find"
UNCLEAR = {
    "stops": "stops the game or the player, and it isn't clear whether that is a win",
    "moves": "puts the player somewhere else",
}


@dataclass(frozen=True)
class Finding:
    role: Role
    doubt: str = ""  # what it does that we don't simulate, to follow its name
    launch: Point | None = None
    surface_speed: float = 0.0
    is_by_name: bool = False  # it did nothing, and has no script
    is_shut: bool = False  # a goal that never ended the level as the game left it
    only_hurts: bool = False
    stomp_speed: float = 0.0
    name: str = ""  # of a key, a door or a pickup
    needs: str = ""
    gives: Move | None = None
    uses: int = 0
    press: tuple[str, ...] = ()  # actions without which it does nothing
    is_passive: bool = False  # for all its doubt, it moved neither the player nor anything else
    meeting: Meeting | None = field(default=None, compare=False)

    @property
    def holds_in_any_level(self) -> bool:
        return self.role in ("hazard", "enemy", "pickup", "solid", "one_way") and not self.doubt


class Roles:
    """`findings` has one for each thing of the level."""

    def __init__(self, meetings: Meetings, spare: Sequence[str], known: dict[str, Finding]) -> None:
        """`spare` are the actions that do nothing alone. `known` is shared between levels."""
        self._meetings, self._level, self._spare = meetings, meetings.level, tuple(spare)
        self._things = meetings.level.things
        self.collect = ""  # the name of the pickups that win, once all are taken
        self.wins: dict[int | None, Result] = {}  # what followed each goal, or None for collecting
        self.findings: list[Finding] = []
        here: dict[tuple[str, float], Finding] = {}
        for index, thing in enumerate(self._things):
            kind = thing.kind, thing.rotation
            if not self._level.is_ever_live(index):
                finding = Finding("empty")
            elif earlier := known.get(thing.kind) or here.get(kind):
                finding = earlier
            else:
                finding = self._first_finding(index)
                if finding.holds_in_any_level and not finding.surface_speed:
                    known[thing.kind] = finding
                elif finding.role != "key":
                    here[kind] = finding
            self.findings.append(finding)
        self._settle_creatures()
        self._try_idle_things([])
        self._open_doors()
        self._try_collecting()
        if not self.collect and (pickups := self.having("pickup", "key")):
            self._try_idle_things(pickups)
        self._try_dormant_things()
        self._doubt_exits()
        self._go_by_names()

    @property
    def can_see_a_win(self) -> bool:
        """Whether a play in the game could show one."""
        is_open = (index is None or not self.findings[index].is_shut for index in self.wins)
        return any(is_open) or any(self.findings[n].is_by_name for n in self.having("goal"))

    def having(self, *roles: Role) -> list[int]:
        return [index for index, each in enumerate(self.findings) if each.role in roles]

    def of_kind(self, index: int) -> list[int]:
        return [n for n, thing in enumerate(self._things) if thing.kind == self._things[index].kind]

    def one_of_each_kind(self, indices: Sequence[int]) -> list[int]:
        return list({self._things[n].kind: n for n in reversed(indices)}.values())[::-1]

    def amend(self, indices: Sequence[int], **changes: Any) -> None:
        for index in indices:
            self.findings[index] = replace(self.findings[index], **changes)

    def _first_finding(self, index: int) -> Finding:
        thing = self._things[index]
        way: Way = (
            "inside" if not thing.is_blocking else "on top" if thing.form == "ground" else "beside"
        )
        finding = self._judged(index, self._meetings.meet(index, way))
        if finding.role in ("hazard", "enemy") and thing.is_scripted and not thing.tile_size:
            return self._with_stomp(index, finding)
        return finding

    def _judged(self, index: int, meeting: Meeting) -> Finding:
        thing = self._things[index]
        if meeting.ending == "wins" or (meeting.ending == "leaves" and self._may_be_exit(index)):
            return Finding("goal", meeting=meeting)
        if meeting.ending in ("kills", "hurts", "leaves"):
            doubt = "answers to the player, and is simulated as it is when left alone"
            return Finding(
                "enemy" if thing.is_creature else "hazard",
                doubt * (index in meeting.approached),
                only_hurts=meeting.ending == "hurts",
            )
        others = [n for n in meeting.changed if self._things[n].whole != thing.whole]
        doubt = UNCLEAR.get(meeting.ending or "", "")
        if problem := meeting.result.get("problem"):
            doubt = f"couldn't be tried, as {problem}"
        elif others and not doubt:
            doubt = f"acts on {self._things[others[0]].names[0]}"
        if thing.is_blocking:
            return _as_ground(thing, meeting, doubt, is_changed=index in meeting.changed)
        is_taken = meeting.changed.get(index) is False
        if meeting.launch and not (doubt or is_taken):
            return Finding("spring", launch=meeting.launch)
        if meeting.launch or meeting.is_pushed:
            return Finding("leave_out", doubt or "moves the player")
        gone = [n for n in others if self._things[n].is_blocking and not meeting.changed[n]]
        if gone and gone == others and not meeting.ending:  # a lever is a key that stays
            return Finding("key", name=thing.whole, meeting=meeting)
        if is_taken and not meeting.ending:
            opened = [n for n in others if self._things[n].form == "area" and meeting.changed[n]]
            alike = [n for n in others if self._things[n].kind == thing.kind]
            if {*opened, *alike} == {*others}:
                return Finding("pickup", name=_family(thing))
        is_passive = not doubt
        if not doubt and meeting.own_changes and "checkpoint" not in map(meaning_of, thing.names):
            doubt = f"changes the player's {meeting.own_changes[0]}"
        if not doubt and meeting.changed:
            doubt = "changes when the player meets it"
        if not doubt and meeting.result["errors"] and thing.is_scripted:
            doubt = f"has a script that fails: {meeting.result['errors'][0]}"
        if not doubt and "checkpoint" in map(meaning_of, thing.names) and meeting.variables:
            return Finding("checkpoint")
        return Finding("leave_out" if doubt else "empty", doubt, is_passive=is_passive)

    def _may_be_exit(self, index: int) -> bool:
        """A death too may lead to another scene, but no exit walks or is a wide pit."""
        thing, (_, top, width, _) = self._things[index], self._level.bounds(index, 0)
        walks = thing.is_creature and np.ptp(self._level.states(index)[:, 0]) > width
        is_pit = width > WIDEST_EXIT_BODIES * self._level.body[3] and top > self._level.body[1]
        return not (walks or is_pit)

    def _with_stomp(self, index: int, harm: Finding) -> Finding:
        parts = self._parts(index)
        highest = min(parts, key=lambda n: self._level.state(n, 0)[1] if self._is_small(n) else 1e9)
        meeting = self._meetings.meet(highest, "on top", parts=parts)
        if meeting.launch and not meeting.ending:
            return replace(harm, role="enemy", stomp_speed=-meeting.launch[1])
        return harm

    def _parts(self, index: int) -> list[int]:
        whole = self._things[index].whole
        return [n for n, thing in enumerate(self._things) if thing.whole == whole]

    def _is_small(self, index: int) -> bool:
        """Unlike a creature's field of view."""
        return (
            self._level.state(index, 0)[3] < 3 * self._level.body[3]
            or self._things[index].is_blocking
        )

    def _settle_creatures(self) -> None:
        """An enemy's box stands for its body and its head too. Any other part is its eyes."""
        for index in self.having("enemy"):
            for part in self._parts(index):
                other = self.findings[part]
                if other.role in ("enemy", "hazard"):
                    continue
                if other.doubt.startswith("changes when") and self._things[part].form == "area":
                    self.amend(
                        [index],
                        doubt="answers to the player, and is simulated as it is when left alone",
                    )
                self.findings[part] = Finding("empty")

    def _open_doors(self) -> None:
        for index in self.having("key"):
            key = self.findings[index]
            doors = (
                [n for n in key.meeting.changed if self._things[n].is_blocking]
                if key.meeting
                else []
            )
            name = next(filter(None, (self.findings[n].name for n in doors)), key.name)
            self.amend([index], name=name)
            self.amend(doors, role="door", name=name, doubt="")

    def _try_idle_things(self, first: list[int]) -> None:
        """With the spare actions pressed, and those pickups taken."""
        wanted = [
            index
            for index in self.having("empty", "leave_out")
            if self._things[index].form == "area" and not self._things[index].is_creature
            if self._things[index].is_scripted or self._level.is_ever_live(index)
        ]
        for index in self.one_of_each_kind(wanted):
            meeting = self._meetings.meet(index, first=first, press=self._spare)
            finding = self._judged(index, meeting)
            if finding.role == "goal":
                self._add_goal(index, first, finding)
            elif finding.role in ("pickup", "key") and not first:
                self._add_prompted(index, finding.role)
            elif not meeting.is_idle and self.findings[index].role == "empty":
                when = "once the pickups are taken" if first else "when a button is pressed"
                self.amend(self.of_kind(index), role="leave_out", doubt=f"acts {when}")

    def _add_prompted(self, index: int, role: Role) -> None:
        """A pickup or a lever that waits for a button. Each lever has its own door."""

        def judged(each: int, press: Sequence[str]) -> Finding:
            return self._judged(each, self._meetings.meet(each, press=press))

        press = self._least_press(lambda press: judged(index, press).role == role)
        self._meetings.taps = tuple(dict.fromkeys([*self._meetings.taps, *press]))
        finding = judged(index, press)
        for each in self.of_kind(index):
            own = judged(each, press) if role == "key" and each != index else finding
            self.findings[each] = replace(own, press=press)

    def _least_press(self, works: Callable[[Sequence[str]], bool]) -> tuple[str, ...]:
        """None or one of the spare actions if that will do, since an attack may stop the player."""
        return next(filter(works, [(), *((name,) for name in self._spare)]), self._spare)

    def _try_dormant_things(self) -> None:
        """A level with no goal may have one that is switched off until a boss is dead."""
        dormant = [
            index
            for index in self.having("empty")
            if self._things[index].form == "area" and self._things[index].is_scripted
            if not (self._things[index].is_creature or self._level.is_ever_live(index))
        ]
        for index in [] if self.collect or self.having("goal") else self.one_of_each_kind(dormant):
            meeting = self._meetings.meet(index, press=self._spare, force=True)
            if meeting.ending in ("wins", "leaves"):
                self.amend(
                    self.of_kind(index), role="goal", doubt=SHUT, is_shut=True, meeting=meeting
                )

    def _go_by_names(self) -> None:
        """A level in the making may have an exit and spikes to which no script listens yet."""
        has_goal = bool(self.collect or self.having("goal"))
        for index in self.having("empty"):
            thing = self._things[index]
            if thing.form != "area" or thing.is_creature or not self._level.is_ever_live(index):
                continue
            meanings = {*map(meaning_of, thing.names), *map(suggestion, thing.names)}
            role: Role | None = "hazard" if "hazard" in meanings else None
            role = role or ("goal" if "goal" in meanings and not has_goal else None)
            if role and not thing.is_scripted:
                self.amend([index], role=role, is_by_name=True)
            elif role == "hazard" and not thing.has_own_script:
                self.amend([index], role=role, doubt=f"{IDLE}, and is a hazard only by its name")
            elif role == "goal":
                doubt = f"{IDLE}, and is the goal only by its name"
                self.amend([index], role=role, doubt=doubt, is_shut=True)
            elif role or ("door" in meanings and not has_goal):
                self.amend([index], role="leave_out", doubt=IDLE)

    def _add_goal(self, index: int, first: list[int], finding: Finding) -> None:
        def opens(taken: Sequence[int], press: Sequence[str] = self._spare) -> bool:
            return self._meetings.meet(index, first=taken, press=press).ending in ("wins", "leaves")

        needs, doubt = self._needed(first, opens) if first else ("", "")
        press = self._least_press(lambda press: opens(first, press))
        for each in self.of_kind(index):
            self.findings[each] = replace(finding, needs=needs, doubt=doubt, press=press)

    def _try_collecting(self) -> None:
        def wins(taken: Sequence[int]) -> bool:
            return self._meetings.meet(None, first=taken).ending in ("wins", "leaves")

        if not (pickups := self.having("pickup")):
            return
        meeting = self._meetings.meet(None, first=pickups)
        if meeting.ending in ("wins", "leaves") and not self.having("goal"):
            self.wins[None] = meeting.result
            self.collect, doubt = self._needed(pickups, wins)
            self.amend([n for n in pickups if self.findings[n].name == self.collect], doubt=doubt)
        opened = [
            n for n in meeting.changed if self._things[n].is_blocking and not self.findings[n].doubt
        ]
        self.amend(
            [n for n in opened if self.findings[n].role != "door"],
            doubt="changes once the pickups are taken",
        )

    def _needed(
        self, pickups: list[int], suffice: Callable[[Sequence[int]], bool]
    ) -> tuple[str, str]:
        """The name of those that are needed, which it gives them, and any doubt about that."""
        names = list(dict.fromkeys(self.findings[n].name for n in pickups))
        groups = [[n for n in pickups if self.findings[n].name == name] for name in names]
        tried = sorted(groups, key=len)[:MOST_KINDS_TRIED] if len(groups) > 1 else []
        needed = next(filter(suffice, tried), pickups)
        name = self.findings[needed[0]].name
        self.amend([n for n in needed if self.findings[n].role == "pickup"], name=name)
        is_loose = len(needed) > 1 and suffice(needed[:-1])
        return name, f"is taken to need every {name}, though fewer will do" * is_loose

    def _doubt_exits(self) -> None:
        """A game may have doors that lead back, or to its menu."""
        goals = self.having("goal")
        self.wins |= {n: each.result for n in goals if (each := self.findings[n].meeting)}
        if len({result.get("scene") for result in self.wins.values()}) > 1:
            self.amend(goals, doubt="is one of several exits, which lead to different scenes")


def _as_ground(thing: Thing, meeting: Meeting, doubt: str, *, is_changed: bool) -> Finding:
    role: Role = "one_way" if thing.is_one_way else "solid"
    is_stood_on, is_moving = thing.form == "ground", len(thing.changes) > 1
    drift = round(meeting.drift) if is_stood_on and abs(meeting.drift) > DRIFTING else 0
    if thing.is_rigid:
        doubt = doubt or "is loose, and is simulated as fixed"
    elif is_changed:
        doubt = doubt or "gives way or moves when the player meets it"
    elif thing.is_one_way and not thing.is_upright:
        doubt = doubt or "is one-way from the side or from below, and is simulated as from above"
    elif is_stood_on and meeting.is_left_behind:
        doubt = doubt or "doesn't carry the player, and is simulated as if it did"
    launch = meeting.launch if is_stood_on else None
    return Finding(role, doubt, launch, surface_speed=0 if is_moving or launch else drift)


def _family(thing: Thing) -> str:
    """A name that the instances of one scene share: Gem2 and Gem3 are both gem."""
    return words_of(thing.names[-2] if len(thing.names) > 2 else thing.names[0]) or "pickup"
