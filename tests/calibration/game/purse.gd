extends Node

var shells := 0


func _exit_tree():
	FileAccess.open("user://saved.txt", FileAccess.WRITE).store_string(str(shells))
	FileAccess.open("res://saved.txt", FileAccess.WRITE).store_string(str(shells))


func _process(_delta):
	if Input.is_action_just_pressed("leave"):
		get_tree().quit()
