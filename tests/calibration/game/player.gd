extends CharacterBody2D

var health := 3
var mats := 0
var spare_jumps := 0
var _jumps_left := 0


func _physics_process(delta):
	if is_on_floor():
		_jumps_left = spare_jumps
	else:
		velocity.y += 900 * delta
	if Input.is_action_just_pressed("hop") and (is_on_floor() or _jumps_left > 0):
		_jumps_left -= int(not is_on_floor())
		velocity.y = -300
	velocity.x = Input.get_axis("west", "east") * 120
	move_and_slide()
