# It reads keys, waits for a countdown, and has one button for whichever charge it took first.
extends CharacterBody2D

var charges := []
var _frames := 0
var _dash_left := 0
var _facing := 1
var _was_down := false


func _physics_process(delta):
	_frames += 1
	var is_down = Input.is_key_pressed(KEY_X)
	var side = int(Input.is_key_pressed(KEY_D)) - int(Input.is_key_pressed(KEY_A))
	side *= int(_frames > 120)
	_facing = side if side else _facing
	_dash_left -= 1
	if _dash_left <= 0:
		velocity = Vector2(side * 120, velocity.y + 900 * delta)
	if is_down and not _was_down and charges:
		if charges.pop_front() == "leap":
			velocity.y = -300
		else:
			velocity = Vector2(_facing * 600, 0)
			_dash_left = 8
	_was_down = is_down
	move_and_slide()
