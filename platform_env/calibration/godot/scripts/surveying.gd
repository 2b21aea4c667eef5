# A level as it stands once the player is at rest, and what changes in it while the player is away.
extends RefCounted

const Things = preload("things.gd")

const MOST_VISITORS = 50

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


func survey(job):
	var result = contents(job)
	result.body = Things.numbers(_stage.body())
	result.settings = _settings(_stage.player)
	result.actions = InputMap.get_actions()
	result.things = _stage.things.map(func(thing): return thing.describe())
	var visitors = {}  # all the room that each takes up
	var arrivals = []
	var note_arrival = func(node):
		if node is CollisionObject2D:
			arrivals.append(node)
	_stage.park()
	_stage.tree.node_added.connect(note_arrival)
	var last_change = 0
	while _stage.frame < job.frames and _stage.is_running():
		for index in _stage.things.size():
			if _stage.things[index].has_changed():
				result.things[index].changes.append([_stage.frame] + _stage.things[index].state())
				last_change = _stage.frame
		if _stage.frame - last_change > job.quiet_frames:
			break
		await _stage.step([])
		_follow(arrivals, visitors)
	_stage.tree.node_added.disconnect(note_arrival)
	result.frames = _stage.frame
	result.has_ended = not _stage.is_running()
	result.visitors = visitors.keys().map(
		func(thing): return {"name": thing.names[0], "rect": Things.numbers(visitors[thing])}
	)
	return result


func _settings(player):
	if not player is CharacterBody2D:
		return {}
	return {
		"floor_snap_length": player.floor_snap_length,
		"floor_max_angle": player.floor_max_angle,
		"keeps_momentum": player.platform_on_leave != CharacterBody2D.PLATFORM_ON_LEAVE_DO_NOTHING,
	}


# Visitors are what the game makes as it runs, such as shots.
func _follow(arrivals, visitors):
	while arrivals:
		var node = arrivals.pop_back()
		var is_here = is_instance_valid(node) and node.is_inside_tree() and _stage.is_running()
		if is_here and visitors.size() < MOST_VISITORS:
			for thing in Things.of_object(node, _stage):
				visitors[thing] = thing.bounds()
	for thing in visitors:
		if thing.is_live():
			visitors[thing] = visitors[thing].merge(thing.bounds())
