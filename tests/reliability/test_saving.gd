extends "support/performing.gd"
## Saving a library outside the editor.

const FatalClip = preload("support/fatal_clip.gd")
const Throng = preload("res://tests/motion/support/throng.gd")
const RELEASED = "res://tests/reliability/stored/0.1/library.res"
const SAVE_AGAIN = "tests/reliability/support/save_again.gd"

var folder = "user://saving_%d" % OS.get_process_id()


func _ready():
	DirAccess.make_dir_absolute(folder)


func _exit_tree():
	super()
	for file in files():
		DirAccess.remove_absolute(folder.path_join(file))
	DirAccess.remove_absolute(folder)


func files():
	var listing = DirAccess.open(folder)
	listing.include_hidden = true
	return Array(listing.get_files())


func run(script, arguments):
	var common = ["--headless", "--path", ProjectSettings.globalize_path("res://"), "-s"]
	return OS.execute(OS.get_executable_path(), common + [script, "--"] + arguments, [])


func test_a_process_that_dies_in_a_save_leaves_the_old_library():
	var stored = load(RELEASED).duplicate()
	stored.rig = "res://tests/reliability/stored/0.1/scene.tscn"
	stored.clips = stored.clips + [FatalClip.new()]
	stored.clips[-1].enabled = false
	for case in [
		[SAVE_AGAIN, "a.tres", []], ["addons/mien/bake_libraries.gd", "b.res", ["--force"]]
	]:
		var path = folder.path_join(case[1])
		ResourceSaver.save(stored, path)
		var old = FileAccess.get_file_as_bytes(path)
		OS.set_environment("MIEN_TEST_DIE_IN_SAVE", "1")
		var code = run(case[0], [path] + case[2])
		OS.unset_environment("MIEN_TEST_DIE_IN_SAVE")
		var is_begun = files().any(func(file): return file[0] == "." and file.ends_with(case[1]))
		check(code != 0 and is_begun, case[0] + " died in its save")
		check(FileAccess.get_file_as_bytes(path) == old, case[0] + " left the old file")


func test_a_save_that_cannot_be_written_leaves_the_old_library():
	if OS.get_name() != "Linux":
		skip_reason = "needs prlimit"
		return
	for file in ["a.res", "a.tres"]:
		var path = folder.path_join(file)
		ResourceSaver.save(load(RELEASED).duplicate(), path)
		var old = FileAccess.get_file_as_bytes(path)
		var project = ProjectSettings.globalize_path("res://")
		var game = [OS.get_executable_path(), "--headless", "--path", project, "-s", SAVE_AGAIN]
		# The second limit fails only the last write, which the engine does not notice.
		for limit in [old.size() / 2, old.size() - 2]:
			var limited = ["--ignore-signal=XFSZ", "prlimit", "--fsize=%d" % limit]
			var log_lines = []
			var code = OS.execute("env", limited + game + ["--", path], log_lines, true)
			check(code != 0 and "is left as it was" in log_lines[0], "it says so: %s" % log_lines)
			check(FileAccess.get_file_as_bytes(path) == old, "%s at %d bytes" % [file, limit])
	check_equal(files(), ["a.res", "a.tres"], "the files")


func test_a_large_library_in_a_text_file_is_warned_of_once():
	var large = Performer.Mannequin.library()
	large.sample_rate = 60
	Performer.bake(large)
	for file in ["a.res", "a.tres"]:
		ResourceSaver.save(large, folder.path_join(file))
		var loaded = load(folder.path_join(file))
		for count in 3:
			spawn(Performer.Actors.dress(Node3D.new(), Performer.Mannequin.model(), loaded))
		await frames(3)
	check_logged("Save it as a .res file")


func test_instances_of_a_library_that_is_local_to_its_scene_share_the_bake():
	var local = Performer.Mannequin.baked()
	local.resource_local_to_scene = true
	var scene = PackedScene.new()
	var original = Performer.build(local)
	original.get_node("%Receiver").free()
	scene.pack(spawn(original))
	var first = spawn(scene.instantiate()).get_node("%Query")
	var before = Throng.bytes_held()
	var second = spawn(scene.instantiate()).get_node("%Query")
	check_at_most(Throng.bytes_held() - before, local.get_bake_report().memory / 3, "bytes for one")
	check(first.library != second.library and second.library.is_baked(), "each has a library")
	second.library.features = local.get_preset_features()
	second.library.features[0].weight = 3
	check(first.library.motion_data == local.motion_data, "a weight is its own")
	check(second.library.motion_data != local.motion_data, "and takes effect")


func test_a_save_replaces_the_file_and_leaves_no_other():
	library = baked_library()
	for file in ["a.res", "b.TRES"]:
		var path = folder.path_join(file)
		for flags in [0, ResourceSaver.FLAG_COMPRESS, ResourceSaver.FLAG_CHANGE_PATH]:
			library.sample_rate += 1
			check_equal(ResourceSaver.save(library, path, flags), OK, "saving")
			var loaded = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
			check(loaded.stored_bake == library.stored_bake, "the bake in " + file)
			check_equal(loaded.sample_rate, library.sample_rate, "the setting in " + file)
	check_equal(files(), ["a.res", "b.TRES"], "the files")


func test_a_missing_folder_is_one_error():
	check(ResourceSaver.save(baked_library(), folder + "/missing/a.res") != OK, "it fails")
	check_logged("Cannot create file")
