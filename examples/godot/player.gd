extends CharacterBody2D

const SPEED = 140.0
const JUMP_VELOCITY = -300.0
const COYOTE_TIME = 0.1

var coyote_left := 0.0


func _physics_process(delta: float) -> void:
	if is_on_floor():
		coyote_left = COYOTE_TIME - delta / 2
	else:
		velocity += get_gravity() * delta

	if Input.is_action_just_pressed("ui_accept") and coyote_left > 0.0:
		velocity.y = JUMP_VELOCITY
		coyote_left = 0.0
	if not is_on_floor():
		coyote_left -= delta

	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	move_and_slide()
