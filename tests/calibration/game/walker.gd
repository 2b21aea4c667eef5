extends CharacterBody2D

var _frames := 0


func _physics_process(_delta):
	position.x += 0.5 if _frames % 160 < 80 else -0.5
	_frames += 1
