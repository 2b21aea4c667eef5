# A controller in the order of Godot's template: gravity, jump, run, move.
extends CharacterBody2D

const SPEED = 140.0
const JUMP_VELOCITY = -290.0


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_VELOCITY
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	move_and_slide()
