@tool
extends "res://tests/support/suite.gd"
## Works the editor itself.


func scene():
	return EditorInterface.get_edited_scene_root()


## Long enough for the dock to notice a change.
func settle():
	await frames(2)
	await get_tree().create_timer(0.2).timeout
	await frames(2)


## From and to are shares of the canvas's size.
func drag(canvas, from, to):
	var click = InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = from * canvas.size
	canvas.gui_input.emit(click)
	var motion = InputEventMouseMotion.new()
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	motion.position = to * canvas.size
	canvas.gui_input.emit(motion)
	await frames(2)


## By the editor's own menu, as its history keeps more than the UndoRedo does.
func undo(action = "Undo"):
	for menu in EditorInterface.get_base_control().find_children("Scene", "PopupMenu", true, false):
		for item in menu.item_count:
			if menu.get_item_text(item) == action:
				menu.id_pressed.emit(menu.get_item_id(item))
				return await settle()
	check(false, "the editor has no menu item " + action)


## With no thumbnail, which a headless editor cannot draw.
func save():
	EditorInterface.save_scene_as(scene().scene_file_path, false)
	await settle()


## As the Scene dock shows them.
func node_warnings(node):
	var below = func(above, type): return above.find_children("*", type, true, false)
	var scene_dock = below.call(EditorInterface.get_base_control(), "SceneTreeDock")[0]
	var trees = below.call(scene_dock, "Tree")
	var item = trees.filter(func(tree): return tree.is_visible_in_tree())[0].get_root()
	while item and item.get_text(0) != node.name:
		item = item.get_next_in_tree()
	var tips = range(item.get_button_count(0)).map(
		func(at): return item.get_button_tooltip_text(0, at)
	)
	return (
		""
		. join(tips.filter(func(tip): return "warning" in tip))
		. replace("\n", " ")
		. replace("    ", "")
	)


## Opens the menu of a cell, and picks from that.
func edit_cell(row, column, id):
	var table = row.get_tree()
	# Without a pointer, only a selected cell can be opened.
	var was_selectable = row.is_selectable(column)
	row.set_selectable(column, true)
	row.select(column)
	check(table.edit_selected(true), "the cell opens")
	row.set_selectable(column, was_selectable)
	var menu = table.find_children("*", "PopupMenu", true, false)[0]
	menu.id_pressed.emit(id)
	menu.hide()
	await settle()
