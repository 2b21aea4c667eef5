# Pressing the game's actions, as a keyboard and a mouse would.
extends RefCounted

const OFF_SCREEN = Vector2(-1000, -1000)  # so that a click meets no part of the interface

var _held = []
var _read = {}  # scripts
var _named = RegEx.create_from_string("\\b(KEY_(\\w+)|MOUSE_BUTTON_(LEFT|RIGHT))\\b")


# A key or mouse button that a script names gets an action, under that name.
func add_named_in(level):
	for node in [level] + level.find_children("*", "", true, false):
		var script = node.get_script()
		if script and script not in _read:
			_read[script] = true
			for found in _named.search_all(script.source_code):
				_add(found.get_string(1), found.get_string(2), found.get_string(3))


func _add(action, key, mouse_button):
	var event = InputEventKey.new() if key else InputEventMouseButton.new()
	if key:
		event.keycode = OS.find_keycode_from_string(key)
	else:
		event.button_index = MOUSE_BUTTON_LEFT if mouse_button == "LEFT" else MOUSE_BUTTON_RIGHT
	if not InputMap.has_action(action) and (mouse_button or event.keycode):
		InputMap.add_action(action)
		InputMap.action_add_event(action, event)


# The actions that are likely to run that way, before any has been tried.
func guessed(side):
	var keys = [KEY_RIGHT, KEY_D] if side == "right" else [KEY_LEFT, KEY_A]
	var is_key = func(event): return event is InputEventKey and _code(event) in keys
	return InputMap.get_actions().filter(
		func(action):
			var is_own = not action.begins_with("ui_") or action == "ui_" + side
			var is_named = side in action.to_lower() and not action.begins_with("MOUSE_")
			return is_own and (is_named or InputMap.action_get_events(action).any(is_key))
	)


# An action's own keys are pressed, since a game may read a key, or two actions that share one.
func hold(actions):
	for action in _held.filter(func(each): return each not in actions):
		_send(action, false)
	for action in actions.filter(func(each): return each not in _held):
		_send(action, true)
	_held = actions
	Input.flush_buffered_events()


func _send(action, is_pressed):
	var bound = InputMap.action_get_events(action)
	var events = bound.filter(func(event): return event is InputEventKey)
	if events.is_empty():
		events = bound.filter(func(event): return event is InputEventMouseButton)
	if events.is_empty():
		events = [InputEventAction.new()]
		events[0].action = action
	for original in events:
		var event = original.duplicate()
		event.pressed = is_pressed
		if event is InputEventKey:
			event.keycode = _code(event)
			event.physical_keycode = event.keycode
		elif event is InputEventMouseButton:
			event.position = OFF_SCREEN
			event.global_position = OFF_SCREEN
		Input.parse_input_event(event)


func _code(event):
	return event.keycode if event.keycode else event.physical_keycode
