extends Node2D


func _ready():
	add_child(preload("res://rooms/first.tscn").instantiate())
