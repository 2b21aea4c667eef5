# Sounds play by the wall's clock, which the game outruns. This ends them by the game's, since a
# script may wait for one before it ends a level or a life.
extends RefCounted

const BLANK_SECONDS = 0.5

var _playing = {}  # for each node that makes sound: its playback, and the seconds left of that


func _init(tree):
	tree.root.find_children("*", "", true, false).map(_note)
	tree.node_added.connect(_note)


func _note(node):
	if node is AudioStreamPlayer or node is AudioStreamPlayer2D:
		_playing[node.get_instance_id()] = [null, 0.0]


func advance(seconds):
	for id in _playing.keys():
		var node = instance_from_id(id)
		if not node:
			_playing.erase(id)
		elif node.is_inside_tree() and node.has_stream_playback() and node.can_process():
			if _playing[id][0] != node.get_stream_playback():
				_playing[id] = [node.get_stream_playback(), _length(node)]
			_playing[id][1] -= seconds
			if _playing[id][1] < 0:
				node.stop()
				node.finished.emit()


func _length(node):
	if node.stream.resource_name == "blank":  # it is as long as music, but may stand for a chime
		return BLANK_SECONDS
	var loops = node.stream.get("loop") or node.stream.get("loop_mode")
	return INF if loops or not node.stream.get_length() else node.stream.get_length() / node.pitch_scale
