# Does each job that appears in a folder as job.json, and answers with result.json. It only records.
# godot --headless --fixed-fps TICKS -s recorder.gd -- FOLDER
extends SceneTree

const Playing = preload("playing.gd")
const Routes = preload("routes.gd")
const Stage = preload("stage.gd")
const Surveying = preload("surveying.gd")
const Touching = preload("touching.gd")

const IDLE_MSEC = 60000  # after which it quits, so that it never outlives its caller for long


func _initialize():
	_work.call_deferred()


func _work():
	await process_frame
	var stage = Stage.new(self)
	var surveying = Surveying.new(stage)
	var playing = Playing.new(stage)
	var routes = Routes.new(stage)
	var touching = Touching.new(stage)
	var kinds = {
		"wake": surveying.wake,
		"survey": surveying.survey,
		"contents": surveying.contents,
		"play": playing.play,
		"route": routes.route,
		"touch": touching.touch,
	}
	var folder = OS.get_cmdline_user_args()[0]
	stage.pulsed.connect(func(): _pulse(folder + "/pulse"))
	while _waited_for(folder + "/job.json"):
		var job = JSON.parse_string(FileAccess.get_file_as_string(folder + "/job.json"))
		DirAccess.remove_absolute(folder + "/job.json")
		stage.run_buttons = job.get("run_buttons", [])
		var problem = await stage.open(job.scene, job.get("host"), job.get("start", {}))
		var result = {"problem": problem} if problem else await kinds[job.kind].call(job)
		var draft = FileAccess.open(folder + "/draft.json", FileAccess.WRITE)
		draft.store_string(JSON.stringify(result if result else {"problem": "it can't be recorded"}))
		draft.close()
		DirAccess.rename_absolute(folder + "/draft.json", folder + "/result.json")
	quit()


func _pulse(path):
	if not FileAccess.file_exists(path):
		FileAccess.open(path, FileAccess.WRITE)


func _waited_for(path):
	var since = Time.get_ticks_msec()
	while not FileAccess.file_exists(path) and Time.get_ticks_msec() - since < IDLE_MSEC:
		OS.delay_msec(2)
	return FileAccess.file_exists(path)
