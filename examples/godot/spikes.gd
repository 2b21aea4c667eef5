extends Area2D


func _ready() -> void:
	body_entered.connect(func(_body): get_tree().reload_current_scene.call_deferred())
