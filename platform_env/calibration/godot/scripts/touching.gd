# What follows when the player meets one thing, and nothing else.
extends RefCounted

const Witness = preload("witness.gd")

const NEAR_SECONDS = 0.5  # beside a thing, to see whether it answers
const INSIDE_SECONDS = 0.4
const ON_TOP_SECONDS = 1.5
const LONGEST_WAIT_SECONDS = 10.0  # for a thing to switch on
const SINKING = 30.0  # px per second; some things answer only to a player that falls
const LAUNCH_FRAMES = 3
const PRESS_FRAMES = 4

var _stage


func _init(stage):
	_stage = stage


# job.way is "inside", "beside" or "on top". With no job.target the player meets nothing, which
# shows what changes by itself. job.first are collected beforehand, and job.press is tapped.
# With job.force, a target that is switched off is switched on.
func touch(job):
	var target = _stage.things[job.target] if job.has("target") else null
	_stage.park()
	await _stage.rest()
	var witness = Witness.new(_stage, null)
	await _stage.collect(job.get("first", []), job.get("taps", []))
	if job.get("force") and target.exists():
		target.switch_on()
	for frame in _stage.frames_in(LONGEST_WAIT_SECONDS):
		if target == null or target.is_live() or not _stage.is_running():
			break
		await _stage.step([])
	if not _stage.is_running():
		return await witness.aftermath()
	if target and not target.is_live():
		return {"is_dormant": true}
	var near = await _approach(target) if job.get("approach") else {}
	if target and _stage.is_running():
		witness = Witness.new(_stage, target)
	_stage.isolate(job.get("parts", []).map(func(index): return _stage.things[index]))
	var meeting = await _meet(target, job, witness)
	witness.note_meeting()
	if _stage.is_running() and not witness.was_moved():
		_stage.return_to_park()
	var result = await witness.aftermath()
	result.merge(meeting)
	result.near = near
	return result


func _approach(target):
	_stage.isolate([])
	var size = _stage.body().size
	for frame in _stage.frames_in(NEAR_SECONDS):
		if _stage.is_running() and target.exists():
			var rect = target.spot()
			_stage.hold_at(Vector2(rect.position.x - 2 * size.x, rect.end.y - size.y / 2 - 1), 0.0)
			await _stage.step([])
	_stage.end_isolation()
	var states = _stage.states()
	if _stage.is_running():
		_stage.isolate([])  # physics learns of the move late, and would meet a neighbour
		_stage.return_to_park()
		await _stage.step([])
		await _stage.rest()
		_stage.end_isolation()
	return states


# `steps` has for each frame the player's own move, and then the target's.
func _meet(target, job, witness):
	var steps = []
	if not _stage.is_running():
		return {}
	var mask = _stage.player.collision_mask
	var size = _stage.body().size
	var rect = Rect2(_stage.body().position - Vector2(0, 3 * size.y), size)
	var rising = 0
	var is_inside = job.way == "inside"
	for frame in _stage.frames_in(INSIDE_SECONDS if is_inside else ON_TOP_SECONDS):
		rect = target.spot() if target and target.is_live() else rect
		var held = job.get("press", []) if frame / PRESS_FRAMES % 3 else []
		if is_inside:
			_stage.player.collision_mask = 0  # or the ground around it would push the player out
			_stage.hold_at(rect.get_center(), SINKING)
		elif job.way == "beside":
			_stage.hold_at(Vector2(rect.position.x - size.x / 2 + 1, rect.end.y - size.y / 2 - 1), 0.0)
			held = _stage.run_buttons.slice(0, 1)
		elif frame == 0:
			_stage.hold_at(Vector2(rect.get_center().x, rect.position.y - size.y), SINKING)
		var before = _stage.player.global_position
		await _stage.step(held)
		if not _stage.is_running() or witness.note_move(before):
			break
		var own = _stage.player.global_position - before
		var its = target.spot().position - rect.position if target and target.is_live() else Vector2()
		steps.append([own.x, own.y, its.x, its.y].map(func(px): return snappedf(px, 0.001)))
		rising = rising + 1 if own.y - its.y < -1 and _stage.velocity().y < 0 else 0
		if rising == LAUNCH_FRAMES:
			break
	if is_instance_valid(_stage.player) and _stage.player.collision_mask == 0:
		_stage.player.collision_mask = mask
	return {"steps": steps, "is_launched": rising == LAUNCH_FRAMES}
