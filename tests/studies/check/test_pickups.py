"""`check` on levels with pickups: notes, sections and advice."""

from support.checking import HARSH, QUICK, drawn, pits

from platform_env.agents import check

GEMS = {"pickup": {"what": "o", "name": "gem"}}
EXIT = {"goal": {"what": "G", "needs": "gem"}}
HIGH = drawn("...o....", *["........"] * 5, ".S...o.G", "########")


def test_an_optional_pickup_that_is_out_of_reach_gets_a_note():
    (level,) = check({"map": HIGH, **GEMS}, **QUICK).levels
    assert level.success_rate == 1
    assert any("out of reach: the pickup 'gem' at column 4, row 6" in note for note in level.notes)


def test_the_advice_lowers_a_needed_pickup_that_hangs_too_high():
    (level,) = check({"map": HIGH, **GEMS, **EXIT}, target=0.9, **QUICK).levels
    assert level.verdict == "no_route" and level.edits[0].reaches_target
    assert level.edits[0].description.startswith("Lower the pickup: move column 4, row 6")


def test_the_advice_eases_a_jump_between_pickups():
    document = {"map": pits(2, HARSH, marks="oo"), **GEMS, "goal": {"collect": "gem"}}
    (level,) = check(document, target=0.9, **QUICK).levels
    assert level.success_rate < 0.9 <= level.edits[0].success_rate


def test_a_section_starts_with_the_move_that_the_route_has_by_then():
    boots = {"what": "b", "name": "gem", "gives": "air_jump"}
    document = {"map": pits(2, 2, 8, marks="bC"), "pickup": boots, **EXIT}
    (level,) = check(document | {"tuning": {"base": "classic", "air_jumps": 1}}, **QUICK).levels
    assert [section.verdict for section in level.sections] == ["beatable"] * 2
