# A level as it stands once the player is at rest, and what changes in it while the player is away.
extends RefCounted

const Things = preload("things.gd")
const Visitors = preload("visitors.gd")

const LONGEST_WAKING_SECONDS = 6.0
const TURN_FRAMES = 6
const STILL_FRAMES = 15
const LEAP_BODIES = 10

var _stage


func _init(stage):
	_stage = stage


# The scenes that are instanced in it: by its file, and by scripts.
func contents(_job):
	var found = {"parts": [], "loaded": []}
	for node in _stage.level.find_children("*", "", true, false):
		var list = found.parts if node.owner else found.loaded
		if node.scene_file_path and node.scene_file_path not in list:
			list.append(node.scene_file_path)
	return found


# The frames after which the player answers to the buttons and is left alone, as after a countdown
# or an entrance. There are none if it never answers.
func wake(_job):
	var sides = [_stage.buttons.guessed("right"), _stage.buttons.guessed("left")]
	var since = 0
	var still = 0
	var has_moved = false
	_stage.park()
	for frame in _stage.frames_in(LONGEST_WAKING_SECONDS):
		var before = _stage.player.global_position
		await _stage.step(sides[frame / TURN_FRAMES % 2])
		if not _stage.is_running():
			break
		var move = _stage.player.global_position - before
		if move.length() > LEAP_BODIES * _stage.spawn.size.y:
			since = frame + 1
		elif abs(move.x) > 0.01:
			since = frame if still > STILL_FRAMES else since
			has_moved = true
		still = 0 if abs(move.x) > 0.01 else still + 1
	return {"frames": since if has_moved else null}


func survey(job):
	var result = contents(job)
	result.body = Things.numbers(_stage.body())
	result.settings = _settings(_stage.player)
	result.settings.merge(_feet(_stage.player))
	result.actions = InputMap.get_actions()
	result.things = _stage.things.map(func(thing): return thing.describe())
	_stage.park()
	var visitors = Visitors.new(_stage)
	var last_change = 0
	while _stage.frame < job.frames and _stage.is_running():
		for index in _stage.things.size():
			if _stage.things[index].has_changed():
				result.things[index].changes.append([_stage.frame] + _stage.things[index].state())
				last_change = _stage.frame
		if _stage.frame - last_change > job.quiet_frames:
			break
		await _stage.step([])
		visitors.follow()
	result.frames = _stage.frame
	result.has_ended = not _stage.is_running()
	result.visitors = visitors.finish()
	return result


func _feet(player):
	for holder in player.get_children():
		var shape = holder.shape if holder is CollisionShape2D and not holder.disabled else null
		if player is CharacterBody2D and (shape is CircleShape2D or shape is CapsuleShape2D):
			return {"foot_radius": shape.radius * abs(holder.global_scale.y)}
	return {}


func _settings(player):
	if not player is CharacterBody2D:
		return {}
	return {
		"floor_snap_length": player.floor_snap_length,
		"floor_max_angle": player.floor_max_angle,
		"keeps_momentum": player.platform_on_leave != CharacterBody2D.PLATFORM_ON_LEAVE_DO_NOTHING,
	}
