extends Area2D

@export_file("*.tscn") var next_level: String


func _ready() -> void:
	body_entered.connect(func(_body): get_tree().change_scene_to_file.call_deferred(next_level))
