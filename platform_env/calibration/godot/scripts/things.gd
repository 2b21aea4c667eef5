# One thing that the player can meet: an object's shape, or a layer's tiles of one kind.
extends RefCounted

const Self = preload("things.gd")

const ENDLESS = 100000.0  # px; a world boundary is drawn this large
const LARGEST_WHOLE = 12  # children; a larger scene is a stretch of level
const STARTING_METHODS = ["_init", "_enter_tree", "_ready"]
const LARGE_BODIES = 3
const CORNERS = 16  # of a circle
const LEFT_OUT_TYPES = [TYPE_NIL, TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]

var node
var names = []
var path = ""
var kind = ""  # things with the same scripts, settings and connections have the same kind
var form = ""  # ground, area, or body: one that moves by itself
var whole = ""  # the path of the creature or the small scene that it is part of
var is_creature = false  # it is part of a body that moves by itself
var is_blocking = false  # it stops the player, whenever it is live
var is_scripted = false
var is_one_way = false
var tile_size = 0.0
var outlines = []  # polygons, in its own coordinates

var _owner_id = -1
var _box = Rect2()  # around `outlines`
var _is_round = false
var _is_rectangle = false
var _spot = Rect2()  # the part to touch
var _seen  # its place and whether it was live, when last asked
var _stage


static func of_level(stage):
	var found = []
	for each in stage.level.find_children("*", "Node2D", true, false):
		if each is CollisionObject2D:
			found += of_object(each, stage)
		elif each.is_class("TileMap") or each.is_class("TileMapLayer"):
			found += _of_tiles(each, stage)
	return found


static func of_object(object, stage):
	var player = stage.player
	if object == player or player.is_ancestor_of(object):
		return []
	var is_loose = _is_loose(object)
	var is_ground = object is PhysicsBody2D and object.collision_layer & stage.ground_layers
	var is_sensed = object.collision_layer & _sensed_by(player)
	if is_loose and not (is_ground or is_sensed):  # any other may change its layers later
		return []
	var found = []
	for owner_id in object.get_shape_owners():
		var thing = Self.new(object, stage)
		thing._owner_id = owner_id
		thing.form = "area" if object is Area2D else "body" if is_loose else "ground"
		thing.is_blocking = is_ground or thing.form == "ground" and not is_sensed
		thing.is_one_way = object.is_shape_owner_one_way_collision_enabled(owner_id)
		var holder = object.shape_owner_get_owner(owner_id)
		if holder is CollisionPolygon2D:
			thing._add(holder.polygon)
		else:
			for index in object.shape_owner_get_shape_count(owner_id):
				thing._add_shape(object.shape_owner_get_shape(owner_id, index))
		if thing.outlines:
			thing._spot = thing._inner_part(holder)
			found.append(thing)
	return found


static func _of_tiles(map, stage):
	var found = {}
	var tiles = map.tile_set
	if not tiles or map.get("collision_enabled") == false or map.get("enabled") == false:
		return []
	var layers = [null]
	if map.is_class("TileMap"):
		layers = range(map.get_layers_count()).filter(map.is_layer_enabled)
	var sensed = stage.player.collision_mask | _sensed_by(stage.player)
	for layer in layers:
		var first = [] if layer == null else [layer]
		for cell in map.callv("get_used_cells", first):
			var data = map.callv("get_cell_tile_data", first + [cell])
			if not data:
				continue
			var custom = range(tiles.get_custom_data_layers_count()).map(data.get_custom_data_by_layer_id)
			var place = _flips(map.callv("get_cell_alternative_tile", first + [cell]))
			place.origin = map.map_to_local(cell)
			var parts = _tile_parts(tiles, data, sensed)
			if parts.is_empty() and custom.any(func(value): return not not value):
				parts = [[0, false, Vector2(), _corners(Rect2(-tiles.tile_size / 2, tiles.tile_size))]]
			for part in parts:
				var key = str([part.slice(0, 3), custom])
				if key not in found:
					found[key] = Self.new(map, stage)
					found[key].kind += map.name + tiles.resource_path + key
					found[key].is_blocking = bool(part[0] & stage.player.collision_mask)
					found[key].form = "ground" if found[key].is_blocking else "area"
					found[key].is_one_way = part[1]
					found[key].tile_size = tiles.tile_size.y * abs(map.global_scale.y)
				found[key]._add_tile(place * part[3])
	return found.values().filter(func(thing): return thing.outlines)


# Each polygon as [its layers, whether one-way, its surface's velocity, its points].
static func _tile_parts(tiles, data, sensed):
	var parts = []
	for layer in tiles.get_physics_layers_count():
		var bits = tiles.get_physics_layer_collision_layer(layer)
		for index in data.get_collision_polygons_count(layer) if bits & sensed else 0:
			var one_way = data.is_collision_polygon_one_way(layer, index)
			var points = data.get_collision_polygon_points(layer, index)
			parts.append([bits, one_way, data.get_constant_linear_velocity(layer), points])
	return parts


static func _corners(rect):
	var other = Vector2(rect.end.x, rect.position.y)
	return PackedVector2Array([rect.position, other, rect.end, Vector2(rect.position.x, rect.end.y)])


static func _flips(alternative):
	var place = Transform2D()
	if alternative & TileSetAtlasSource.TRANSFORM_TRANSPOSE:
		place = Transform2D(Vector2(0, 1), Vector2(1, 0), Vector2.ZERO)
	var across = -1 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_H else 1
	var down = -1 if alternative & TileSetAtlasSource.TRANSFORM_FLIP_V else 1
	return place.scaled(Vector2(across, down))


static func _is_loose(object):
	return object is CharacterBody2D or (object is RigidBody2D and not object.freeze)


# The layers that the player's areas and rays look at.
static func _sensed_by(player):
	return _bits_of_parts(player, "collision_mask")


static func _layers_of(player):
	return player.collision_layer | _bits_of_parts(player, "collision_layer")


static func _bits_of_parts(player, property):
	if not player.has_meta("recorder_" + property):
		var bits = 0
		for part in player.find_children("*", "Node2D", true, false):
			bits |= part.get(property) if property in part else 0
		player.set_meta("recorder_" + property, bits)
	return player.get_meta("recorder_" + property)


static func numbers(rect):
	return [rect.position.x, rect.position.y, rect.size.x, rect.size.y].map(
		func(number): return snappedf(number, 0.001)
	)


# A node's script variables that hold plain data.
static func variables(object):
	var values = {}
	for property in object.get_property_list() if object.get_script() else []:
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			var value = object.get(property.name)
			if typeof(value) not in LEFT_OUT_TYPES:
				values[property.name] = value
	return values


# What decides how a node behaves, from itself up to the level.
static func signature(object, level):
	var groups = object.get_groups().filter(func(group): return not group.begins_with("_"))
	var parts = [object.get_class(), groups, object.get("constant_linear_velocity")]
	for each in _up_to(object, level):
		if each.get_script():
			parts.append(each.get_script().resource_path)
			for property in each.get_script().get_script_property_list():
				if property.usage & PROPERTY_USAGE_STORAGE:
					var value = each.get(property.name)
					if value is Object:
						value = value.resource_path if value is Resource else str(value.get("name"))
					parts.append(value)
	return str(parts + _listeners(object))


static func _up_to(object, level):
	var chain = []
	while object and object != level:
		chain.append(object)
		object = object.get_parent()
	return chain


static func _listeners(object):
	var found = []
	for signal_name in ["body_entered", "area_entered", "body_shape_entered", "area_shape_entered"]:
		for connection in object.get_signal_connection_list(signal_name) if object.has_signal(signal_name) else []:
			var listener = connection.callable.get_object()
			var script = listener.get_script() if listener else null
			found.append([script.resource_path if script else "", connection.callable.get_method()])
	return found


func _init(object, stage):
	node = object
	_stage = stage
	path = str(stage.level.get_path_to(object))
	var chain = _up_to(object, stage.level).filter(func(each): return each != stage.inner)
	var scenes = chain.slice(0, 3).filter(func(each): return each.scene_file_path)
	var bodies = chain.filter(_is_loose)
	var root = (bodies + scenes + [object])[0]
	if root.get_child_count() > LARGEST_WHOLE:
		root = object
	whole = str(stage.level.get_path_to(root))
	is_creature = not bodies.is_empty()
	names = [str(root.name), root.scene_file_path.get_file().get_basename(), str(object.name)]
	names = names.filter(func(each): return each and not each.begins_with("@"))  # as in @Area2D@12
	names = names if names else [object.get_class()]
	is_scripted = not _listeners(object).is_empty() or chain.slice(0, 3).any(
		func(each): return each.get_script()
	)
	var within = [root.scene_file_path, root.get_path_to(object)]
	kind = signature(object, stage.level) + str([object.get("collision_layer"), within])
	kind += "" if root.scene_file_path or object is StaticBody2D and not is_scripted else path


func _add_shape(shape):
	if shape is WorldBoundaryShape2D:
		var at = shape.normal * shape.distance
		var along = shape.normal.orthogonal() * ENDLESS
		var inward = -shape.normal * ENDLESS
		_add([at - along, at + along, at + along + inward, at - along + inward])
	elif shape is CircleShape2D or shape is CapsuleShape2D:
		var reach = shape.get_rect().size.y / 2 - shape.radius
		var points = []
		for corner in CORNERS + 2:
			var half = int(corner > CORNERS / 2)
			var angle = TAU * (corner - half) / CORNERS
			points.append(Vector2.from_angle(angle) * shape.radius + Vector2(0, reach * (1 - 2 * half)))
		_add(points)
		_is_round = shape is CircleShape2D
	elif shape is ConvexPolygonShape2D:
		_add(shape.points)
	elif shape is SegmentShape2D:
		_add([shape.a, shape.b])
	elif shape is ConcavePolygonShape2D:
		for index in range(0, shape.segments.size() - 1, 2):
			_add(shape.segments.slice(index, index + 2))
	else:
		_add(_corners(shape.get_rect()))
		_is_rectangle = true


# The middle of a polygon's bounds may lie outside it, and a world boundary's is far away.
func _inner_part(holder):
	if _box.size.x >= ENDLESS:
		var edge = (outlines[0][0] + outlines[0][1]) / 2
		return Rect2(edge.move_toward(_box.get_center(), 16), Vector2.ZERO).grow(16)
	if holder is CollisionPolygon2D and form == "area":
		var corners = Geometry2D.triangulate_polygon(holder.polygon).slice(0, 3)
		if corners and not Geometry2D.is_point_in_polygon(_box.get_center(), holder.polygon):
			var sum = Array(corners).reduce(func(all, at): return all + holder.polygon[at], Vector2())
			return Rect2(sum / 3, Vector2.ZERO).grow(1)
	return _box


func _add(points) -> Rect2:
	if points.size() < 2:
		return Rect2()
	var rect = Rect2(points[0], Vector2.ZERO)
	for point in points:
		rect = rect.expand(point)
	_box = _box.merge(rect) if outlines else rect
	outlines.append(PackedVector2Array(points))
	return rect


# The highest tile is the one to touch, as it has room above it.
func _add_tile(points):
	var rect = _add(points)
	if rect.has_area() and (not _spot.has_area() or rect.position.y < _spot.position.y):
		_spot = rect


# With sync_to_physics, a body's collider stays behind when only its parent moves.
func _place() -> Transform2D:
	if _owner_id < 0:
		return node.global_transform
	var place = node.global_transform
	if node is AnimatableBody2D and node.sync_to_physics:
		place = PhysicsServer2D.body_get_state(node.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM)
	return place * node.shape_owner_get_transform(_owner_id)


func exists():
	if not (is_instance_valid(node) and node.is_inside_tree()):
		return false
	return _owner_id < 0 or _owner_id in node.get_shape_owners()


func is_live():
	if not exists():
		return false
	if _owner_id < 0:
		return node.get("collision_enabled") != false and node.get("enabled") != false
	if node.is_shape_owner_disabled(_owner_id) or not is_instance_valid(_stage.player):
		return false
	var is_sensed = node.collision_layer & _sensed_by(_stage.player) != 0
	if node is Area2D:
		var looks = node.collision_mask & _layers_of(_stage.player) != 0
		return node.monitoring and looks or node.monitorable and is_sensed
	return is_sensed or node.collision_layer & _stage.ground_layers != 0


func switch_on():
	if node is Area2D:
		node.monitoring = true
		node.monitorable = true
		node.shape_owner_set_disabled(_owner_id, false)


func has_changed():
	var before = _seen
	_seen = [_place(), is_live(), _own_bounds()] if exists() else []
	return _seen != before


# An animation may resize a shape.
func _own_bounds() -> Rect2:
	if _owner_id < 0 or node.shape_owner_get_shape_count(_owner_id) != 1:
		return _box
	var shape = node.shape_owner_get_shape(_owner_id, 0)
	var has_size = shape is RectangleShape2D or shape is CircleShape2D or shape is CapsuleShape2D
	return shape.get_rect() if has_size else _box


func copy():
	return _stage.level.get_node(whole).duplicate()


func put_copy(original, point):
	var made = original.duplicate()
	_stage.level.add_child(made)
	made.global_position = point


func bounds() -> Rect2:
	var place = _place()
	return (Transform2D(0, place.get_scale(), 0, place.origin) if _is_round else place) * _own_bounds()


# Of a large rectangle, the part nearest the spawn: the rest may lie outside the game's bounds.
func spot() -> Rect2:
	if _spot != _box:
		return _place() * _spot
	var rect = bounds()
	var most = _stage.spawn.size * LARGE_BODIES
	if form != "area" or not _is_rectangle or abs(sin(2 * _place().get_rotation())) > 0.01:
		return rect
	var size = Vector2(min(rect.size.x, most.x), min(rect.size.y, most.y))
	return Rect2((_stage.spawn.get_center() - size / 2).clamp(rect.position, rect.end - size), size)


# [x, y, width, height, 1 if the player can meet it]. All are 0 once it is gone.
func state():
	return numbers(bounds()) + [int(is_live())] if exists() else [0, 0, 0, 0, 0]


func _acts_after_start():
	var methods = node.get_script().get_script_method_list() if node.get_script() else []
	return methods.any(func(method): return method.name not in STARTING_METHODS)


func describe():
	var place = _place()
	var shapes = []
	for outline in outlines:
		shapes.append(Array(place * outline).map(func(at): return [snappedf(at.x, 0.001), snappedf(at.y, 0.001)]))
	return {
		"names": names,
		"path": path,
		"kind": kind.md5_text(),
		"form": form,
		"whole": whole,
		"is_creature": is_creature,
		"is_blocking": is_blocking,
		"is_rigid": node is RigidBody2D and not node.freeze,
		"is_scripted": is_scripted,
		"is_one_way": is_one_way and form == "ground",
		"is_upright": place.y.normalized().y > 0.5,
		"has_own_script": _acts_after_start(),
		"rotation": snappedf(place.get_rotation(), 0.01),
		"tile_size": tile_size,
		"shapes": shapes,
		"changes": [],
	}
