extends SceneTree
## Bakes a project's stale motion libraries, or only checks them. For build servers:
##
##     godot --headless -s addons/mien/bake_libraries.gd -- [--check | --force] [PATH...]

enum Result { CURRENT, STALE, FAILED }

const OPTIONS: PackedStringArray = ["--check", "--force"]

var _options: PackedStringArray = []


func _initialize() -> void:
	quit(_run(OS.get_cmdline_user_args()))


func _run(arguments: PackedStringArray) -> int:
	if not ClassDB.class_exists("MMLibrary"):
		return _refuse("Mien is not loaded. Run godot --headless --import first.")
	var places: PackedStringArray = []
	for argument: String in arguments:
		if argument in OPTIONS:
			_options.append(argument)
		elif argument.begins_with("--"):
			return _refuse('"%s" is not an option. Use --check or --force.' % argument)
		else:
			places.append(_resource_path(argument))
	var worst: int = Result.CURRENT
	for place: String in places if not places.is_empty() else PackedStringArray(["res://"]):
		var paths: PackedStringArray = _libraries_in(place)
		if paths.is_empty():
			return _refuse('"%s" has no MMLibrary. Name a library\'s file or folder.' % place)
		for path: String in paths:
			worst = maxi(worst, _handle(path))
	return worst


func _refuse(reason: String) -> int:
	printerr(reason)
	return Result.FAILED


func _resource_path(argument: String) -> String:
	return ProjectSettings.localize_path(argument) if argument != "." else "res://"


func _libraries_in(place: String) -> PackedStringArray:
	var found: PackedStringArray = []
	if not DirAccess.dir_exists_absolute(place):
		if _is_library(place):
			found.append(place)
	elif not FileAccess.file_exists(place.path_join(".gdignore")):
		for entry: String in DirAccess.get_files_at(place) + DirAccess.get_directories_at(place):
			if not entry.begins_with("."):
				found.append_array(_libraries_in(place.path_join(entry)))
	return found


## By the class in the file's header, so that nothing else is loaded and a damaged one is found.
func _is_library(path: String) -> bool:
	if path.get_extension().to_lower() not in ["res", "tres"]:
		return false
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	if file == null:
		return false
	var head: PackedByteArray = file.get_buffer(48)
	if head.slice(0, 4).get_string_from_ascii() == "RSCC" and head.size() == 48:
		head = _first_block(file).slice(0, 48)
	return "MMLibrary".to_ascii_buffer().hex_encode() in head.hex_encode()


## A compressed resource has its mode, block size and length, each block's size, then the blocks.
func _first_block(file: FileAccess) -> PackedByteArray:
	file.seek(4)
	var mode: int = file.get_32()
	var block_size: int = maxi(file.get_32(), 1)
	var length: int = file.get_32()
	var packed_size: int = mini(file.get_32(), file.get_length())
	file.seek(20 + 4 * floori(float(length) / block_size))
	return file.get_buffer(packed_size).decompress(block_size, mode)


func _handle(path: String) -> int:
	var library: Resource = load(path)
	if library == null:
		return _refuse("%s cannot be loaded. Restore the file." % path)
	var reasons: PackedStringArray = library.call("get_stale_reasons")
	print("%s: %s" % [path, "stale: " + ", ".join(reasons) if reasons else "up to date"])
	if "--check" in _options:
		return Result.STALE if reasons else _judge(path, library)
	if reasons.is_empty() and "--force" not in _options:
		return _judge(path, library)
	if library.call("bake", null) != OK:
		return Result.FAILED
	if ResourceSaver.save(library, path) != OK:
		return _refuse("%s cannot be written. Make it writable." % path)
	print("%s: baked %d frames" % [path, library.call("get_frame_count")])
	return _judge(path, library)


func _judge(path: String, library: Resource) -> int:
	var report: Dictionary = library.call("get_bake_report")
	if report["verdict"] != "broken":
		return Result.CURRENT
	return _refuse("%s: %s" % [path, report["trial"]["fault"]])
