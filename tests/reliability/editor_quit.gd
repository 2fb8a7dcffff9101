@tool
extends "support/editing.gd"
## The editor's saves, and its end. The log of that end tells of a crash, a hang or a leak.


func test_the_old_library_is_whole_until_the_dock_has_saved_the_new():
	await open_performer()
	var clip = preload("support/watchful_clip.gd").new()
	clip.enabled = false
	var library = query().library
	library.clips.append(clip)
	library.sample_rate = 20
	await until_status("Stale")
	var old = FileAccess.get_md5(LIBRARY)
	clip.path = LIBRARY
	await bake()
	clip.path = ""
	var new = FileAccess.get_md5(LIBRARY)
	check(old != new and old in clip.digests, "the save was watched")
	check(clip.digests.all(func(seen): return seen in [old, new]), "the file was always whole")


func test_a_save_that_fails_leaves_the_old_library():
	if scene() == null or scene().scene_file_path != SCENE:
		await open_performer()
	var name_aside = ".unfinished-%d-%s" % [OS.get_process_id(), LIBRARY.get_file()]
	var blocker = LIBRARY.get_base_dir().path_join(name_aside)
	var old = FileAccess.get_md5(LIBRARY)
	DirAccess.make_dir_absolute(blocker)
	query().library.clips[0].cost_bias += 1
	check(ResourceSaver.save(query().library) != OK, "it fails")
	DirAccess.remove_absolute(blocker)
	check_logged("is left as it was")
	for message in log_watch.take("Cannot create file"):
		print("expected in the log: " + message)
	check_equal(FileAccess.get_md5(LIBRARY), old, "the file")
	check_equal(ResourceSaver.save(query().library), OK, "the next save")


func test_the_editor_quits_with_a_bake_and_a_receiver_running():
	if scene() == null or scene().scene_file_path != SCENE:
		await open_performer()
	await check_receives(0.75)
	await start_long_bake()
	empty_folder()
	DirAccess.remove_absolute(FOLDER)
