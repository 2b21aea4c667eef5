# One running level: opening it afresh, finding its player, passing frames, and an empty room.
extends RefCounted

signal pulsed  # on every few of our own frames

const Buttons = preload("buttons.gd")
const Sounds = preload("sounds.gd")
const Things = preload("things.gd")

const LONGEST_START_SECONDS = 4.0
const ROOM_HEIGHT = 3000.0  # px above all of the level
const ROOM_WIDTH = 24000.0
const THICKNESS = 400.0
const PULSE_FRAMES = 30
const SOUND_FRAMES = 3
const COLLECT_FRAMES = 6
const STARTING = "(?i)start|play|begin|continue|close|got it|\\b(ok|go)\\b"  # on a button

var tree: SceneTree
var autoloads = []
var buttons = Buttons.new()
var level  # the running scene
var inner  # the level itself, which differs where a host scene has loaded it
var player
var spawn = Rect2()  # the body, at rest
var ground_layers = 0  # those that stop the player
var things = []
var frame = 0  # since the player came to rest
var run_buttons = []  # the actions for right and left, once they are known

var _first_values = {}  # of each autoload's variables
var _sounds
var _layers = {}  # of what is isolated
var _parked_at = Vector2.ZERO
var _first_states = []
var _packed  # kept, so that the next job needn't load it again
var _slots = {}  # for each scene that a host loads: it, and its own contents


func _init(scene_tree):
	tree = scene_tree
	_sounds = Sounds.new(tree)
	autoloads = tree.root.get_children()
	for node in autoloads:
		_first_values[node] = Things.variables(node).duplicate(true)


# Returns why the scene can't be played, or "". A level with no player of its own is played in
# host.scene, in place of the level host.slot that this loads. With start.clicks a start screen is
# dismissed, and start.frames pass before the level is taken to begin.
func open(scene, host, start):
	buttons.hold([])
	tree.paused = false
	Engine.time_scale = 1.0
	for node in tree.root.get_children():
		if node not in autoloads:
			node.free()
	for node in autoloads:
		var now = Things.variables(node)
		for key in _first_values[node]:
			if not is_same(now[key], _first_values[node][key]):
				node.set(key, _first_values[node].duplicate(true)[key])
	seed(0)
	_layers = {}
	player = null
	things = []
	for slot in _slots.values():
		slot[0]._bundled = slot[1]
	if host:
		var slot = load(host.slot)
		_slots[host.slot] = [slot, slot._bundled]
		slot._bundled = load(scene)._bundled
	_packed = load(host.scene if host else scene)
	if not _packed or tree.change_scene_to_packed(_packed) != OK:
		return "Godot can't load it"
	await tree.process_frame
	await tree.process_frame
	level = tree.current_scene
	inner = level
	for waited in frames_in(LONGEST_START_SECONDS):
		if has_changed():
			return "it gives way to another scene by itself"
		player = _find_player()
		if player:
			break
		await step([])
	if not player:
		return "no player is in it: no CharacterBody2D or RigidBody2D that reads Input"
	for node in level.find_children("*", "", true, false) if host else []:
		inner = node if node.scene_file_path == host.slot else inner
	buttons.add_named_in(level)
	if start.get("clicks"):
		await _dismiss_start_screen()
	if start.get("frames"):
		await rest()
		for waited in start.frames:
			await step([])
	if is_running():
		_bring_on_screen()
	await rest()
	if not is_running():
		return "the player is lost before it comes to rest"
	spawn = body()
	ground_layers = player.collision_mask
	things = Things.of_level(self)
	_first_states = things.map(func(thing): return thing.state())
	frame = 0
	return ""


func _find_player():
	var best = null
	var most = 1
	for node in level.find_children("*", "PhysicsBody2D", true, false):
		if not (node is CharacterBody2D or node is RigidBody2D):
			continue
		var parts = [node] + node.find_children("*", "", true, false)
		var names = " ".join([node.name, node.scene_file_path.get_file()] + node.get_groups())
		var signs = 3 * int(parts.any(_reads_input)) + 2 * int("player" in names.to_lower())
		signs += 2 * int(parts.any(func(part): return part is Camera2D))
		if signs > most:
			best = node
			most = signs
	return best


func _reads_input(node):
	var script = node.get_script()
	while script and "Input." not in script.source_code:
		script = script.get_base_script()
	return script != null


func _dismiss_start_screen():
	var words = RegEx.create_from_string(STARTING)
	for button in tree.root.find_children("*", "BaseButton", true, false):
		if button.is_visible_in_tree() and words.search("%s %s" % [button.name, button.get("text")]):
			button.pressed.emit()
			return await step([])
	await step(["ui_accept"])
	await step([])


# With no window nothing comes on screen, so whatever waits for that is told that it has.
func _bring_on_screen():
	for node in level.find_children("*", "VisibleOnScreenNotifier2D", true, false):
		if node is VisibleOnScreenEnabler2D and node.has_node(node.enable_node_path):
			node.get_node(node.enable_node_path).process_mode = Node.PROCESS_MODE_INHERIT
		node.screen_entered.emit()


func has_changed():
	return not (is_instance_valid(level) and is_instance_valid(inner)) or tree.current_scene != level


# The scene that has taken the level's place.
func successor():
	if not is_instance_valid(level) or tree.current_scene != level:
		return tree.current_scene.scene_file_path if tree.current_scene else ""
	for node in level.find_children("*", "", true, false):
		if node.scene_file_path and not node.owner and node.get_child_count() > 2:
			return node.scene_file_path
	return ""


# The state of each thing that is no longer as it began, by its index.
func states():
	var changed = {}
	for index in things.size():
		if things[index].state() != _first_states[index]:
			changed[index] = things[index].state()
	return {"frame": frame, "changed": changed}


func is_running():
	return not has_changed() and is_instance_valid(player) and player.is_inside_tree()


func frames_in(seconds):
	return roundi(seconds * Engine.physics_ticks_per_second)


func step(actions):
	buttons.hold(actions)
	await tree.process_frame
	frame += 1
	if frame % SOUND_FRAMES == 0:
		_sounds.advance(float(SOUND_FRAMES) / Engine.physics_ticks_per_second)
	if frame % PULSE_FRAMES == 0:
		pulsed.emit()


func wait(seconds):
	for waited in frames_in(seconds):
		await step([])


func rest():
	var still = 0
	for waited in frames_in(LONGEST_START_SECONDS):
		if still == 3 or not is_running():
			return
		var before = player.global_position
		await step([])
		var is_still = is_running() and before.distance_to(player.global_position) < 0.01
		still = still + 1 if is_running() and (is_on_floor() or is_still and waited > 30) else 0


func is_on_floor():
	if player is CharacterBody2D:
		return player.is_on_floor()
	return player.test_move(player.global_transform, Vector2(0, 1))


func body() -> Rect2:
	var rects = []
	for owner_id in player.get_shape_owners():
		if not player.is_shape_owner_disabled(owner_id):
			var place = player.global_transform * player.shape_owner_get_transform(owner_id)
			for index in player.shape_owner_get_shape_count(owner_id):
				rects.append(place * player.shape_owner_get_shape(owner_id, index).get_rect())
	if rects.is_empty():
		return Rect2(player.global_position, Vector2.ZERO)
	return rects.reduce(func(all, rect): return all.merge(rect))


# Puts the body's centre there, and slows any fall to `fastest` px per second.
func hold_at(point, fastest):
	player.global_position += point - body().get_center()
	player.set(_velocity_key(), Vector2(velocity().x, min(velocity().y, fastest)))


func velocity() -> Vector2:
	return player.get(_velocity_key())


func _velocity_key():
	return "velocity" if player is CharacterBody2D else "linear_velocity"


# `taps` are for the pickups that wait for a button.
func collect(indices, taps):
	for index in indices:
		var thing = things[index]
		isolate([thing])
		for waited in COLLECT_FRAMES:
			if is_running() and thing.is_live():
				hold_at(thing.spot().get_center(), 0.0)
				await step(taps if waited == COLLECT_FRAMES - 2 else [])
		end_isolation()
	if indices and is_running():
		return_to_park()
		await wait(1.0)


# Builds a floor far above the level, with two walls `shaft` px apart, and puts the player on it.
func park(shaft = 0.0):
	var feet = Vector2(body().get_center().x, body().end.y)
	var top = feet.y
	for thing in things:
		if thing.bounds().size.y < Things.ENDLESS:
			top = min(top, thing.bounds().position.y)
	var middle = Vector2(feet.x, top - ROOM_HEIGHT).round()
	var rects = [Rect2(middle.x - ROOM_WIDTH / 2, middle.y, ROOM_WIDTH, THICKNESS)]
	for left in [middle.x - shaft / 2 - THICKNESS, middle.x + shaft / 2] if shaft else []:
		rects.append(Rect2(left, middle.y - 2 * ROOM_HEIGHT, THICKNESS, 2 * ROOM_HEIGHT + 1))
	var ground = player.move_and_collide(Vector2(0, 8), true)
	var room = StaticBody2D.new()
	room.collision_layer = player.collision_mask & -player.collision_mask
	if ground:
		room.collision_layer = PhysicsServer2D.body_get_collision_layer(ground.get_collider_rid())
	for rect in rects:
		var holder = CollisionShape2D.new()
		holder.shape = RectangleShape2D.new()
		holder.shape.size = rect.size
		holder.position = rect.get_center()
		room.add_child(holder)
	player.get_viewport().add_child(room)
	_parked_at = middle - Vector2(0, body().size.y / 2 + 2)
	return_to_park()


func return_to_park():
	hold_at(_parked_at, 0.0)
	player.set(_velocity_key(), Vector2.ZERO)


# Keeps the player from meeting any area or creature but these.
func isolate(kept):
	var nodes = kept.map(func(thing): return thing.node)
	for thing in things:
		var node = thing.node
		if is_instance_valid(node) and thing.form != "ground" and node is CollisionObject2D:
			if node not in nodes and node not in _layers:
				_layers[node] = [node.collision_layer, node.collision_mask]
				node.collision_layer = 0
				node.collision_mask = 0 if node is Area2D else node.collision_mask


func end_isolation():
	for node in _layers:
		if is_instance_valid(node) and node.collision_layer == 0:
			node.collision_layer = _layers[node][0]
			node.collision_mask = _layers[node][1]
	_layers = {}
