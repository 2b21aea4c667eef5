"""Every function, keyword, result field and flag of a release is still there."""

import dataclasses
import inspect
import json
from importlib import import_module
from pathlib import Path

import gymnasium
import pytest
import typer.main

from platform_env.cli import make_app

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_text("utf-8"))


def find(name):
    module, *parts = name.split(":")
    found = import_module(module)
    for part in parts:
        found = getattr(found, part)
    return found


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_function_takes_the_released_arguments(name):
    parameters = list(inspect.signature(find(name)).parameters.values())
    by_name = {parameter.name: parameter for parameter in parameters}
    released = RELEASED["signatures"][name]
    for index, (key, positional, default) in enumerate(released):
        assert key in by_name
        assert not positional or parameters[index].name == key
        assert default is None or repr(by_name[key].default) == default
    for key in by_name.keys() - {key for key, _, _ in released}:
        new = by_name[key]
        assert new.default is not new.empty or new.kind in (new.VAR_KEYWORD, new.VAR_POSITIONAL)


@pytest.mark.parametrize("name", RELEASED["attributes"])
def test_a_class_has_the_released_fields_and_methods(name):
    kind = find(name)
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    assert set(RELEASED["attributes"][name]) <= {*dir(kind), *fields}


@pytest.mark.parametrize("module", RELEASED["exports"])
def test_a_module_exports_the_released_names(module):
    assert set(RELEASED["exports"][module]) <= set(import_module(module).__all__)


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_takes_the_released_flags(command):
    parameters = typer.main.get_command(make_app()).commands[command].params
    flags = {flag for each in parameters for flag in (*each.opts, *each.secondary_opts)}
    assert set(RELEASED["flags"][command]) <= flags


@pytest.mark.parametrize("env_id", RELEASED["environments"])
def test_an_id_takes_the_released_arguments(env_id):
    arguments = RELEASED["environments"][env_id]
    env = gymnasium.make(env_id, **arguments).unwrapped
    env.reset(seed=0)
    env.set_state(env.get_state())
    assert set(RELEASED["player"]) <= set(env.player._fields)
    assert gymnasium.make_vec(env_id, 2, autoreset_mode="SameStep", **arguments).num_envs == 2


@pytest.mark.parametrize("line", RELEASED["json"])
def test_a_command_prints_the_released_fields(line, cli):
    assert set(RELEASED["json"][line]) <= key_paths(cli(*line.split(), "--json").json)


def key_paths(value, path=""):
    if isinstance(value, list):
        return set().union(*(key_paths(each, path) for each in value))
    if isinstance(value, dict):
        return set().union(*({path + k, *key_paths(v, f"{path}{k}.")} for k, v in value.items()))
    return set()
