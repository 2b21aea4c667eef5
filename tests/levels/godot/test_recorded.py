"""Our reading against Godot's own answers. `benchmarks/levels/godot.py --record` writes that."""

import gzip
import json
from pathlib import Path

import pytest
from support import godot_records as records
from support.godot import write_project

RECORD = json.loads(gzip.decompress(Path(__file__).with_name("recorded.json.gz").read_bytes()))
ROUND = ("circle", "capsule")
SLANTED = (*ROUND, "convex", "ramp", "turned", "skewed")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_project(tmp_path_factory.mktemp("recorded"), files=RECORD["files"])


@pytest.mark.parametrize("name", RECORD["areas"])
def test_the_solid_area_is_godots(folder, name):
    theirs, boxes = (
        records.recorded_points(RECORD["areas"][name]),
        records.box_points(folder / name),
    )
    assert theirs.any()
    if "line" in name:  # a line is given a thickness of 2 px
        assert records.farthest(theirs, boxes) <= 2 and records.farthest(boxes, theirs) <= 3
        return
    outlines = records.outline_points(folder / name)
    if any(word in name for word in ROUND):
        assert (outlines <= theirs).all() and outlines.sum() >= 0.98 * theirs.sum()
    else:
        assert (outlines == theirs).all()
    if any(word in name for word in SLANTED):
        assert (boxes >= outlines).all() and records.farthest(boxes, theirs) <= 2
    else:
        assert (boxes == theirs).all()


@pytest.mark.parametrize("name", RECORD["motions"])
def test_a_platform_is_where_godots_is(folder, name):
    # Godot rounds a Path2D's corners, and a script's round is taken as a whole number of frames.
    allowed = 2 if "path" in name or "script" in name else 0.1
    assert records.platform_gap(folder / name, RECORD["motions"][name]) < allowed
