extends Node2D


func _ready():
	create_tween().tween_callback(get_tree().reload_current_scene).set_delay(3)
