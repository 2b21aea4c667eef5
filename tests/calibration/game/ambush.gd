extends Node2D

var _dart: Area2D


func _physics_process(_delta):
	if not _dart and $Player.position.x > 300 and $Player.position.y > -60:
		_dart = $Arch.duplicate()
		_dart.name = "Dart"
		_dart.does = "restart"
		_dart.position = Vector2(270, -16)
		add_child(_dart)
