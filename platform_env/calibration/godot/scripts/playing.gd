# Pressing buttons: in an empty room, or along a route through the level.
extends RefCounted

const Things = preload("things.gd")
const Witness = preload("witness.gd")

const LATE_LANDING_SECONDS = 0.3
const LAST_STEPS_SECONDS = 0.5  # for which the route's last buttons stay held
enum { BUTTONS, X, IS_STANDING }  # the parts of one frame of a route

var _stage


func _init(stage):
	_stage = stage


# The player's place from rest, and whether it stands. job.first are collected beforehand, and the player is handed a copy
# of job.refill just before each frame in job.refill_frames.
func play(job):
	var refill = _stage.things[job.refill].copy() if job.has("refill") else null
	_stage.park(job.get("shaft", 0.0))
	await _stage.rest()
	await _stage.collect(job.get("first", []))
	_stage.isolate([])
	await _stage.wait(0.5)
	var path = []
	var start = _stage.player.global_position if _stage.is_running() else null
	for frame in job.buttons.size():
		if not _stage.is_running():
			break
		if float(frame) in job.get("refill_frames", []):
			_stage.things[job.refill].put_copy(refill, _stage.body().get_center())
		_stage.player.global_position.y -= job.lifts.get(str(frame), 0.0)
		await _stage.step(job.buttons[frame])
		if _stage.is_running() and not _stage.tree.paused:
			var place = _stage.player.global_position - start
			var stands = int(_stage.is_on_floor())
			path.append([snappedf(place.x, 0.001), snappedf(place.y, 0.001), stands])
	if refill:
		refill.free()
	return {"path": path}


# job.follow is "frames", "cues", or "steering", which adds to the cues a correction in the air.
func route(job):
	var witness = Witness.new(_stage, null)
	var frames = job.route
	var path = []
	var index = 0
	var waited = 0
	while index < frames.size() + _stage.frames_in(LAST_STEPS_SECONDS) and _stage.is_running():
		var next = index if job.follow == "frames" else _cued(frames, index, waited)
		waited = waited + 1 if next < index else 0
		var frame = frames[min(next, frames.size() - 1)]
		var is_steered = job.follow == "steering" and next < frames.size() and not frame[IS_STANDING]
		var held = _steered(frame, job.stride) if is_steered else frame[BUTTONS]
		var before = _stage.player.global_position
		await _stage.step(held + _prompted(job.prompts))
		index = next + 1
		if not _stage.is_running() or witness.note_move(before):
			break
		path.append(Things.numbers(_stage.body()).slice(0, 2))
	var result = await witness.aftermath()
	result.path = path
	return result


# Waits for a late landing, and on the ground keeps to the route's place and not to its time.
func _cued(frames, index, waited):
	if index == 0 or index + 1 >= frames.size() or waited > _stage.frames_in(LATE_LANDING_SECONDS):
		return index
	var last = frames[index - 1]
	var this = frames[index]
	if this[IS_STANDING] and not last[IS_STANDING] and not _stage.is_on_floor():
		return index - 1
	if not (_stage.is_on_floor() and last[IS_STANDING] and this[IS_STANDING]):
		return index
	var stride = this[X] - last[X]
	var ahead = (_stage.body().position.x - this[X]) / stride if abs(stride) > 0.5 else 0.0
	if ahead < -0.5:
		return index - 1
	var may_skip = frames[index + 1][IS_STANDING] and this[BUTTONS] == last[BUTTONS]
	return index + 1 if ahead > 0.5 and may_skip else index


func _steered(frame, stride):
	var lead = _stage.body().position.x - frame[X]
	if abs(lead) <= stride:
		return frame[BUTTONS]
	var back = _stage.run_buttons[int(lead > 0)]
	var onward = _stage.run_buttons[int(lead < 0)]
	if onward in frame[BUTTONS]:
		return frame[BUTTONS].filter(func(action): return action != onward)
	return frame[BUTTONS] if back in frame[BUTTONS] else frame[BUTTONS] + [back]


# Taps the actions that a thing waits for, while the player is in it.
func _prompted(prompts):
	for prompt in prompts:
		var thing = _stage.things[prompt.target]
		if _stage.frame % 2 and thing.is_live() and thing.bounds().intersects(_stage.body()):
			return prompt.press
	return []
