# The same, but it keeps its horizontal speed uphill, where move_and_slide() alone loses some.
extends "player.gd"


func _physics_process(delta):
	var start = position.x
	super(delta)
	var target = start + velocity.x * delta
	for attempt in 12:
		if is_on_floor() and not is_on_wall():
			velocity.x = (target - position.x) / delta
			move_and_slide()
