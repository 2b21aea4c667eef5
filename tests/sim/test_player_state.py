"""Each field of the player is reset, put at rest and viewed as it is declared."""

from typing import get_type_hints

import numpy as np
import pytest
from support.playing import PLAIN, room

from platform_env import Tuning, load_level
from platform_env.sim.batch import Batch
from platform_env.sim.player_state import STATES, PlayerView, at_rest
from platform_env.sim.records import PHYSICS, PLAYER, Physics, Player
from platform_env.sim.rules.frame import spawn
from platform_env.tuning.keys import KEYS

RELEASED_VIEW = (
    "x y vx vy frame jumped_frame landed_frame coyote_left buffer_left hold_left lock_left "
    "air_jumps_left wall direction facing jump_down can_cut grounded vertical dash_down climbing "
    "dropping dash_left dashes_left bounced_frame keys stomped checkpoint"
)


def batch_with(**keys):
    return Batch.of(load_level(room()), Tuning(PLAIN, **keys))


def scrambled(batch):
    for name in STATES:
        batch.arrays.players[name] = 3
    return batch.player(0)


def test_a_reset_leaves_nothing_of_the_last_episode():
    batch = batch_with()
    fresh = batch.player(0)
    scrambled(batch)
    batch.restart(batch.everyone)
    assert batch.player(0) == fresh


def test_a_new_life_keeps_only_the_fields_that_last():
    batch, level = batch_with(), load_level(room())
    fresh, before = batch.player(0), scrambled(batch)
    arrays, world = batch.arrays, batch.world
    spawn(arrays.players[0], arrays.physics[0], world, world.levels[0], *level.spawn)
    lasting = {name: getattr(before, name) for name, state in STATES.items() if state.lasts}
    assert {"frame", "keys", "stomped", "checkpoint", "jump_down"} <= set(lasting)
    assert batch.player(0) == fresh._replace(**lasting)


def test_a_player_at_rest_is_one_that_has_stood_idle():
    batch = batch_with(dash_speed=9, jump_buffer_frames=5, jump_hold_frames=4, coyote_frames=3)
    for action in np.random.default_rng(0).integers(36, size=40):
        batch.advance([action], 3)
    batch.advance([0], 200)
    assert batch.player(0).grounded
    assert PlayerView.of(at_rest(batch.players)[0]) == batch.player(0)


@pytest.mark.parametrize("name", STATES)
def test_the_view_has_each_field_with_its_type_and_value(name):
    record = np.zeros(1, PLAYER)
    record[name] = 1
    view = PlayerView.of(record[0])
    assert [field for field, value in view._asdict().items() if value] == [name]
    assert type(getattr(view, name)) is (int if name == "stomped" else get_type_hints(Player)[name])


def test_the_views_released_fields_keep_their_places():
    assert " ".join(PlayerView._fields).startswith(RELEASED_VIEW)


def test_the_physics_has_a_field_for_each_tuning_key_and_a_key_for_each_field():
    assert set(KEYS) == set(PHYSICS.names) - {"extended", "fps", "tile_size"}


@pytest.mark.parametrize("name", Physics.__annotations__)
def test_any_key_beyond_the_plain_ones_gets_the_extended_frame(name):
    value = {"dash_speed": 9} if name == "dashes" else {name: KEYS[name].low + 1}
    assert (batch_with().physics["extended"], batch_with(**value).physics["extended"]) == (0, 1)
