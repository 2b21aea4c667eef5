extends AnimatableBody2D


func _ready():
	var tween = create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, "position:x", position.x + 120, 1.5)
	tween.tween_property(self, "position:x", position.x, 1.5)
