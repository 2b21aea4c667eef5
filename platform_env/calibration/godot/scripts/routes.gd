# Playing one of our routes through the level.
extends RefCounted

const Things = preload("things.gd")
const Visitors = preload("visitors.gd")
const Witness = preload("witness.gd")

const LATE_LANDING_SECONDS = 0.3
const LAST_STEPS_SECONDS = 0.5  # for which the route's last buttons stay held
const LOST_SECONDS = 2.0  # off the route, after which the play is given up
const ON_ROUTE = Vector2(2.0, 0.5)  # bodies
const NEAR_BODIES = 3.0
const LOOK_FRAMES = 4
enum { BUTTONS, X, Y, IS_STANDING }  # the parts of one frame of a route

var _stage


func _init(stage):
	_stage = stage


# job.follow is "frames", "cues", or "steering", which adds to the cues a correction in the air.
# `reached` is the last frame of the route on which the player stood where it should, and
# `reached_at` is the game's frame then.
# With job.watch, `near` has the frame, index and state of the things that the player comes near.
func route(job):
	var witness = Witness.new(_stage, null)
	var visitors = Visitors.new(_stage)
	var frames = job.route
	var result = {"path": [], "reached": 0, "reached_at": 0, "near": []}
	var index = 0
	var waited = 0
	var lost = 0
	while index < frames.size() + _stage.frames_in(LAST_STEPS_SECONDS) and _stage.is_running():
		var next = index if job.follow == "frames" else _cued(frames, index, waited)
		waited = waited + 1 if next < index else 0
		var frame = frames[min(next, frames.size() - 1)]
		var miss = (_stage.body().position - Vector2(frame[X], frame[Y])).abs() / _stage.spawn.size
		lost = 0 if miss.x < ON_ROUTE.x and miss.y < ON_ROUTE.y else lost + 1
		if not lost and frame[IS_STANDING] and _stage.is_on_floor():
			result.reached = min(next, frames.size() - 1)
			result.reached_at = _stage.frame
		if lost > _stage.frames_in(LOST_SECONDS) and miss.length() > NEAR_BODIES:
			break
		var is_steered = job.follow == "steering" and next < frames.size() and not frame[IS_STANDING]
		var held = _steered(frame, job.stride) if is_steered else frame[BUTTONS]
		var before = _stage.player.global_position
		await _stage.step(held + _prompted(job.prompts, frames.size() - next))
		index = next + 1
		if not _stage.is_running() or witness.note_move(before):
			break
		result.path.append(Things.numbers(_stage.body()).slice(0, 2))
		if job.get("watch") and _stage.frame % LOOK_FRAMES == 0:
			var around = _stage.body().grow(NEAR_BODIES * _stage.spawn.size.y)
			result.near += _things_in(around)
			visitors.follow(around)
	result.visitors = visitors.finish()
	result.merge(await witness.aftermath())
	return result


func _things_in(rect):
	var found = []
	for index in _stage.things.size():
		var thing = _stage.things[index]
		if thing.is_live() and thing.bounds().intersects(rect):
			found.append([_stage.frame, index] + Things.numbers(thing.bounds()))
	return found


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
func _prompted(prompts, frames_left):
	for prompt in prompts if _stage.frame % 2 else []:
		var thing = _stage.things[prompt.target]
		var is_due = frames_left <= prompt.get("last_frames", INF)
		if is_due and thing.is_live() and thing.bounds().intersects(_stage.body()):
			return prompt.press
	return []
