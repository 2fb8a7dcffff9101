extends RefCounted
## The downloaded characters and folders of capture in the real data.

const Actors = preload("actors.gd")
const Course = preload("course.gd")
const ALL = {
	quaternius =
	{
		source = "rigs/quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
		uses = ["Idle", "Walk", "Jog_Fwd", "Sprint"],
		most_used = 6,
	},
	knight =
	{
		source = "rigs/kaykit_knight/Knight.glb",
		uses = ["Idle", "Walking_A", "Running_A", "Running_Strafe_Left", "Walking_Backwards"],
		most_used = 10,
	},
	mannequiny =
	{
		source = "rigs/gdquest_mannequiny/mannequiny-0.3.0.glb",
		uses = ["idle", "run"],
		most_used = 2
	},
	fox = {source = "rigs/khronos_fox/Fox.glb", legs = 4, uses = ["Survey", "Walk", "Run"]},
	cmu_16 = {source = "mocap/cmu_16", rig = "16_15.bvh"},
	cmu_09 = {source = "mocap/cmu_09", rig = "09_01.bvh", warnings = ["Add an idle clip"]},
	o3de_fbx = {source = "mocap/o3de_fbx", rig = "Jog1.fbx"},
}


## A model and an unbaked library. `change` is "tiny", "huge", "backward", "unnamed" or nothing.
static func build(pack, change = ""):
	var source = "res://data/" + ALL[pack].source
	var model = (
		load(source.path_join(ALL[pack].rig) if ALL[pack].has("rig") else source).instantiate()
	)
	var skeleton = Actors.skeleton_of(model)
	var library = MMLibrary.new()
	library.sources = [source]
	model.scale *= {tiny = 0.01, huge = 100.0}.get(change, 1.0)
	model.rotation.y += PI if change == "backward" else 0.0
	if change == "unnamed":
		library.animations = _renamed(_animations(source), skeleton)
	return {model = model, skeleton = skeleton, library = library}


static func _animations(source):
	var files = [source]
	if DirAccess.dir_exists_absolute(source):
		files = Array(ResourceLoader.list_directory(source)).map(source.path_join)
	var all = {}
	for file in files.filter(func(file): return ResourceLoader.exists(file, "PackedScene")):
		var scene = load(file).instantiate()
		var player = scene.find_children("*", "AnimationPlayer")[0]
		for name in player.get_animation_list():
			all[name if files.size() == 1 else file.get_file().get_basename()] = (
				player.get_animation(name)
			)
		scene.free()
	return all


static func _renamed(animations, skeleton):
	var library = AnimationLibrary.new()
	for name in animations:
		var animation = animations[name].duplicate()
		for track in animation.get_track_count():
			var bone = skeleton.find_bone(
				animation.track_get_path(track).get_concatenated_subnames()
			)
			animation.track_set_path(track, "Skeleton:Bone.%03d" % (bone + 1))
		library.add_animation(name, animation)
	# Skins bind by name, and nothing is drawn here.
	for mesh in (
		skeleton.find_children("*", "MeshInstance3D")
		+ skeleton.find_children("*", "BoneAttachment3D")
	):
		if is_instance_valid(mesh):
			mesh.free()
	for bone in skeleton.get_bone_count():
		skeleton.set_bone_name(bone, "Bone.%03d" % (bone + 1))
	return library


## Standing, and the slowest and fastest clips that travel, and the speed between them.
static func speeds(report):
	var moving = report.clips.filter(
		func(clip): return clip.used and clip.velocity.z > 0.8 * report.leg_length
	)
	var all = moving.map(func(clip): return clip.speed)
	return [0.0, all.min(), sqrt(all.min() * all.max()), all.max()]


## The course for a model, at its library's speeds. `size` is its legs' beside a person's.
static func course(model, library, size, course_seed, seconds):
	var made = Course.new(Actors.dress(MMCharacter.new(), model, library, size), course_seed)
	made.speeds = speeds(library.get_bake_report())
	made.seconds = seconds
	made.gait.size = size
	return made


## How much higher than the lowest each foot's last joint stands, where they are not alike.
static func soles(skeleton, report):
	if report.foot_bones.size() == 2:
		return []
	var height = func(bone): return skeleton.get_bone_global_rest(skeleton.find_bone(bone)).origin.y
	var heights = Array(report.foot_bones).map(height)
	return heights.map(
		func(one): return (one - heights.min()) * skeleton.global_basis.get_scale().y
	)
