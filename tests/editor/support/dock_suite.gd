@tool
extends "workbench.gd"
## Works the dock as a user would: by its buttons, tables and canvases.

const FOLDER = "res://made in the dock"
const SCENE = FOLDER + "/level.tscn"
const LIBRARY = FOLDER + "/level_motion.res"
const MODEL = "res://data/rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
const PATIENCE_MSEC = 40000

## The longest frame while waiting, in milliseconds.
var longest_frame = 0


func dock():
	return EditorInterface.get_base_control().find_child("MotionMatching", true, false)


func part(part_name, below = dock()):
	return below.find_child(part_name, true, false)


func query():
	return scene().find_child("MMQuery", true, false)


func status():
	return part("Status").text


func until(condition, what):
	var end = Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call() and Time.get_ticks_msec() < end:
		var before = Time.get_ticks_msec()
		await get_tree().process_frame
		longest_frame = max(longest_frame, Time.get_ticks_msec() - before)
	return check(condition.call(), "waited in vain for %s; the dock says: %s" % [what, status()])


func until_status(text):
	return await until(func(): return text in status(), 'the status "%s"' % text)


func press(button_name, below = dock()):
	var button = part(button_name, below)
	check(button.is_visible_in_tree() and not button.disabled, button_name + " can be pressed")
	if button.toggle_mode:
		button.button_pressed = not button.button_pressed
	button.pressed.emit()
	await frames(2)


func open_tab(tab_name):
	part(tab_name, part("Tabs")).show()
	await settle()


func choose(button, text):
	for item in button.item_count:
		if button.get_item_text(item) == text:
			button.item_selected.emit(item)
			return await settle()
	check(false, "%s offers no %s" % [button.name, text])


func clip_row(clip):
	for row in part("ClipTable").get_root().get_children():
		if row.get_text(1) == clip:
			return row
	return null


func filter_clips(text):
	part("Search").text = text
	part("Search").text_changed.emit(text)
	await frames(2)


func select_clips(clips):
	part("ClipTable").deselect_all()
	for clip in clips:
		clip_row(clip).select(1)
		part("ClipTable").multi_selected.emit(clip_row(clip), 1, true)
	await frames(2)


func bake():
	await press("Bake")
	return await until_status("Up to date")


## Saves and opens a scene with one instance of `model`, which it selects.
func open_level(path, model):
	var level = Node3D.new()
	level.name = "Level"
	var hero = load(model).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	hero.name = "Hero"
	hero.position = Vector3(2, 0, 1)
	level.add_child(hero)
	hero.owner = level
	var packed = PackedScene.new()
	packed.pack(level)
	level.free()
	ResourceSaver.save(packed, path)
	await open(path)
	EditorInterface.edit_node(scene().get_node("Hero"))
	await settle()


func open(path):
	EditorInterface.open_scene_from_path(path)
	await frames(2)
	dock().make_visible()
	await settle()


func empty_folder():
	DirAccess.make_dir_absolute(FOLDER)
	for file in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER.path_join(file))
