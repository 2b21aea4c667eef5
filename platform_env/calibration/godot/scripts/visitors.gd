# Visitors are what the game makes as it runs, such as shots.
extends RefCounted

const Things = preload("things.gd")

const MOST = 200

var _stage
var _arrivals = []
var _followed = []
var _rooms = {}  # all the room that each has taken up


func _init(stage):
	_stage = stage
	stage.tree.node_added.connect(_note)


func _note(node):
	if node is CollisionObject2D:
		_arrivals.append(node)


# Notes where each is, if that is within the rectangle.
func follow(within = null):
	while _arrivals:
		var node = _arrivals.pop_back()
		if is_instance_valid(node) and node.is_inside_tree() and _stage.is_running():
			_followed += Things.of_object(node, _stage)
	_followed = _followed.filter(func(thing): return thing.exists()).slice(0, MOST)
	for thing in _followed:
		if thing.is_live() and (within == null or within.intersects(thing.bounds())):
			if thing in _rooms or _rooms.size() < MOST:
				_rooms[thing] = _rooms.get(thing, thing.bounds()).merge(thing.bounds())


# Each goes by its scene's name, if it has one.
func finish():
	_stage.tree.node_added.disconnect(_note)
	return _rooms.keys().map(
		func(thing): return {"name": thing.names[int(thing.names.size() > 2)], "rect": Things.numbers(_rooms[thing])}
	)
