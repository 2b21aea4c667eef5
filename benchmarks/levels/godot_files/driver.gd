# Runs in Godot: does the jobs in jobs.json one after another, and writes results.json.
extends SceneTree

const SETTLING_FRAMES = 3


func _initialize():
	var jobs = JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json"))
	var results = {}
	await process_frame
	for path in jobs:
		var scene = load("res://" + path).instantiate()
		root.add_child(scene)
		results[path] = await call(jobs[path].task, scene, jobs[path])
		scene.free()
	var file = FileAccess.open("res://results.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(results))
	file.close()
	quit()


func settle():
	for frame in SETTLING_FRAMES:
		await process_frame


# Lines have no inside, so for them the question is whether one crosses the pixel.
func points(scene, job):
	await settle()
	var space = root.world_2d.direct_space_state
	var point = PhysicsPointQueryParameters2D.new()
	point.collision_mask = 1
	var found = []
	for row in int(job.side):
		for column in int(job.side):
			point.position = Vector2(job.first[0] + column, job.first[1] + row)
			if job.lines:
				found.append(is_crossed(space, point.position))
			else:
				found.append(not space.intersect_point(point, 1).is_empty())
	return found


func is_crossed(space, centre):
	for half in [Vector2(0.5, 0.5), Vector2(0.5, -0.5)]:
		if space.intersect_ray(PhysicsRayQueryParameters2D.create(centre - half, centre + half, 1)):
			return true
	return false


func motion(scene, job):
	var shape = scene.find_child("Lift").get_node("Shape")
	var places = []
	for frame in int(job.frames):
		await process_frame
		places.append([shape.global_position.x, shape.global_position.y])
	return places


# With `xs`, a body that falls behind on the ground walks on until it is where the route is.
func route(scene, job):
	var player = scene.get_node("Player")
	var places = []
	var won = false
	var frame = 0
	await settle()
	while frame < len(job.buttons) and len(places) < 2 * len(job.buttons):
		var buttons = job.buttons[frame]
		hold(buttons)
		await process_frame
		places.append([player.position.x, player.position.y])
		won = scene.get_node("Goal").overlaps_body(player)
		if won or scene.get_node("Spikes").overlaps_body(player):
			break
		var lag = job.xs[frame] - player.position.x if frame < len(job.xs) else 0.0
		var is_behind = lag * Input.get_axis("ui_left", "ui_right") > player.SPEED / 120
		if not (is_behind and player.is_on_floor()):
			frame += 1
	hold([])
	return {"won": won, "places": places}


func hold(buttons):
	for action in ["ui_left", "ui_right", "ui_accept"]:
		if action in buttons and not Input.is_action_pressed(action):
			Input.action_press(action)
		elif action not in buttons and Input.is_action_pressed(action):
			Input.action_release(action)
