# Pressing buttons in an empty room.
extends RefCounted

var _stage


func _init(stage):
	_stage = stage


# The player's place from rest, and whether it stands. job.first are collected beforehand, and the
# player is handed a copy of job.refill just before each frame in job.refill_frames.
func play(job):
	var refill = _stage.things[job.refill].copy() if job.has("refill") else null
	_stage.park(job.get("shaft", 0.0))
	await _stage.rest()
	await _stage.collect(job.get("first", []), job.get("taps", []))
	_stage.isolate([])
	await _stage.wait(0.5)
	var path = []
	var start = _stage.player.global_position if _stage.is_running() else null
	for frame in job.buttons.size():
		if not _stage.is_running():
			break
		if float(frame) in job.get("refill_frames", []):
			_stage.things[job.refill].put_copy(refill, _stage.body().get_center())
		_stage.player.global_position.y -= job.lifts.get(str(frame), 0.0)
		await _stage.step(job.buttons[frame])
		if _stage.is_running() and not _stage.tree.paused:
			var place = _stage.player.global_position - start
			var stands = int(_stage.is_on_floor())
			path.append([snappedf(place.x, 0.001), snappedf(place.y, 0.001), stands])
	if refill:
		refill.free()
	return {"path": path}
