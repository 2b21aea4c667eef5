"""Formulas keep Godot's grouping, whatever tree-sitter's grammar makes of them."""

import random

import pytest

from platform_env.levels.formats.godot.scripts import gdscript
from platform_env.levels.formats.godot.scripts.tree import Script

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
