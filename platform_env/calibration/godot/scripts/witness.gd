# Notes what has changed in the game since it was made: the scene, variables, things and labels.
extends RefCounted

const Things = preload("things.gd")

const LEAP_BODIES = 3.0  # a move of more than this many heights in a frame is a teleport
const LONGEST_TEXT = 60
const AFTERMATH_SECONDS = 3.5  # games take a while to end a life or a level

var _stage
var _target
var _leap
var _values
var _shown
var _during = {}
var _poses = []
var _moved_to = null


func _init(stage, target):
	_stage = stage
	_target = target
	_leap = max(LEAP_BODIES * stage.body().size.y, 40.0)
	_values = _variables()
	_shown = _controls()


func note_meeting():
	_during = _changed_variables()
	_poses = _animations()


func note_move(before):
	if before.distance_to(_stage.player.global_position) > _leap:
		_moved_to = Things.numbers(_stage.body())
	return was_moved()


func was_moved():
	return _moved_to != null


# Waits for what follows, and reports.
func aftermath():
	for frame in _stage.frames_in(AFTERMATH_SECONDS):
		if _stage.has_changed() or was_moved():
			break
		var before = _stage.player.global_position if _stage.is_running() else null
		await _stage.step([])
		if before != null and _stage.is_running():
			note_move(before)
	var tree = _stage.tree
	var result = {"during": _during, "after": _changed_variables(), "moved_to": _moved_to}
	result.poses = _poses
	if _stage.has_changed():
		await _stage.step([])
		result.scene = _stage.successor()
		return result
	result.shown = _controls().values().filter(func(words): return words not in _shown.values())
	_stage.end_isolation()
	result.states = _stage.states()
	result.is_stopped = tree.paused or Engine.time_scale < 0.01 or not _stage.is_running()
	result.is_stopped = result.is_stopped or not await _can_run()
	return result


func _can_run():
	for side in _stage.run_buttons:
		if not _stage.is_running():
			return false
		var before = _stage.player.global_position.x
		for frame in _stage.frames_in(0.2):
			await _stage.step([side])
		if _stage.is_running() and abs(_stage.player.global_position.x - before) > 0.5:
			return true
	return false


# By names such as "player.health", "thing.is_open" and "game.score", with the node's name between.
func _variables():
	var holders = _stage.autoloads.map(func(node): return ["game", node]) + [["game", _stage.level]]
	if is_instance_valid(_stage.player):
		for node in [_stage.player] + _stage.player.find_children("*", "", true, false):
			holders.append(["player", node])
	if _target:
		holders.append(["thing", _target.node])
	var values = {}
	for holder in holders:
		if is_instance_valid(holder[1]):
			var own = Things.variables(holder[1])
			for key in own:
				var is_plain = typeof(own[key]) in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]
				var value = own[key] if is_plain and is_finite(float(own[key])) else str(own[key]).md5_text()
				values["%s.%s.%s" % [holder[0], holder[1].name, key]] = value
	return values


func _changed_variables():
	var now = _variables()
	var changed = {}
	for key in now:
		if key in _values and not is_same(now[key], _values[key]):
			changed[key] = [_values[key], now[key]]
	return changed


func _animations():
	var found = []
	for node in _stage.player.find_children("*", "", true, false) if _stage.is_running() else []:
		if node is AnimatedSprite2D or node is AnimationPlayer:
			found.append(node.animation if node is AnimatedSprite2D else node.current_animation)
	return found


# The name of each visible part of the interface, with any text that it has.
func _controls():
	var found = {}
	for node in _stage.tree.root.find_children("*", "Control", true, false):
		if node.is_visible_in_tree():
			var text = node.text if node is Label or node is RichTextLabel else ""
			found[node] = "%s %s" % [node.name, text.left(LONGEST_TEXT)]
	return found
