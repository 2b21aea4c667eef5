"""GDScript as Godot takes it: the grouping of formulas, and the built-in methods."""

import random

import pytest
from support.godot import Scene, write_project

from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.scripts import gdscript
from platform_env.levels.formats.godot.scripts.tree import Script
from platform_env.levels.formats.godot.scripts.values import UNKNOWN

OPERANDS = ["a", "2", "a.b", "a.b.c", "a.b.c.d", "f()", "a.f().b", "a.b.f(c.d.e)", "a[0].b.c"]
OPERANDS += ["a.b[0]", "a.b.c[0].d", "$A.b.c", "$A/B.f().c", "%A.b.c", "self.a.b", "(a + b).c.d"]
OPERATORS = ["+", "-", "*", "/", "<", ">=", "==", "!=", "and", "or", "&&", "in", "not in"]
STATEMENTS = ["x.y.z = {}", "x.y += {}", "var x = {}", "return {}", "f({}, 1)", "if {}: pass"]


def parsed(statement):
    script = Script("")
    assert not gdscript.parse(f"func f():\n\t{statement}", script).has_error, statement
    return repr(script.functions["f"].body)


@pytest.mark.parametrize("seed", range(4))
def test_brackets_around_each_operand_change_nothing(seed):
    rng = random.Random(seed)
    for _ in range(100):
        terms = [rng.choice(["{}", "{}", "-{}"]) for _ in range(rng.randint(1, 4))]
        form = rng.choice(["", "not "]) + terms[0]
        form += "".join(f" {rng.choice(OPERATORS)} {term}" for term in terms[1:])
        form = rng.choice([form, form, f"{form} if {form} else {form}"])
        operands = [rng.choice(OPERANDS) for _ in range(form.count("{}"))]
        bare, bracketed = form.format(*operands), form.format(*(f"({each})" for each in operands))
        statement = rng.choice(STATEMENTS)
        assert parsed(statement.format(bare)) == parsed(statement.format(bracketed)), bare


RESULTS = {
    'return "res://%s_%d.tscn" % ["level", 3]': "res://level_3.tscn",
    "return get_tree().current_scene.scene_file_path": "res://level.tscn",
    'return ["health" in self, "mana" in self]': [True, False],
    "var a = [1]; a.append_array([2]); a.insert(0, 3); return a": [3, 1, 2],
    "var a = [1, 2]; a.shuffle(); return a[0]": UNKNOWN,
    'var d = {"a": 1, "b": 2}; d.erase("a"); return d': {"b": 2},
    'var d = {"a": 1}; d.clear(); return d.size()': 0,
    'set_meta("a", 1); return [get_meta("a"), has_meta("b")]': [1, False],
    "return [get_collision_mask_value(1), get_collision_mask_value(2)]": [True, False],
    'return find_children("*", "Timer").size()': 1,
    "return [posmod(-1, 3), 8 >> 1, 3 ^ 1]": [2, 4, 2],
}


@pytest.mark.parametrize("body", RESULTS)
def test_built_in_methods(tmp_path, body):
    scene = Scene(type="Area2D", script="level.gd")
    scene.node("Clock", "Timer", scene.node("Parts", "Node"))
    script = f"extends Area2D\nvar health = 3\nfunc f():\n	{body}"
    write_project(tmp_path, files={"level.tscn": scene, "level.gd": script})
    loaded = LoadedScene(tmp_path / "level.tscn")
    loaded.start()
    assert loaded.world.call(loaded.root, "f") == RESULTS[body]
