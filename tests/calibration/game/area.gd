extends Area2D

@export var does := ""
@export var other: Node2D

var _frames := 0


func _ready():
	body_entered.connect(_meet)


func _physics_process(_delta):
	_frames += 1
	if does == "blink":
		$Shape.disabled = _frames % 150 >= 60
	if does == "toll" and Purse.shells == 2 and Input.is_action_just_pressed("use"):
		if _holds_player():
			get_tree().change_scene_to_file.call_deferred("res://after.tscn")
	if does == "lever" and Input.is_action_just_pressed("use") and _holds_player():
		other.collision_layer = 0


func _holds_player():
	return get_overlapping_bodies().any(func(body): return body.name == "Player")


func _meet(body):
	if body.name != "Player":
		return
	match does:
		"end":
			get_tree().change_scene_to_file.call_deferred("res://after.tscn")
		"restart", "blink":
			get_tree().reload_current_scene.call_deferred()
		"sting":
			body.health -= 1
		"throw":
			body.velocity.y = -450
		"warp":
			body.position.x = 600
		"shove":
			other.position.y -= 40
		"shell":
			Purse.shells += 1
			queue_free()
		"unlock":
			other.queue_free()
			queue_free()
		"boots":
			body.spare_jumps = 1
			queue_free()
		"leap", "rush":
			body.charges.append(does)
			queue_free()
		"count":
			body.mats += 1
		"chime":
			var sound = AudioStreamPlayer.new()
			sound.stream = load("res://not_in_the_checkout.ogg")
			add_child(sound)
			sound.play()
			await sound.finished
			get_tree().change_scene_to_file.call_deferred("res://after.tscn")
		"bite":
			if body.velocity.y > 0 and body.global_position.y < global_position.y - 6:
				body.velocity.y = -200
				get_parent().queue_free()
			else:
				get_tree().reload_current_scene.call_deferred()
