extends "res://tests/support/suite.gd"
## Rigs that are no creature, and numbers that are no setting.

const Actors = preload("support/actors.gd")
const Mannequin = preload("res://motion/mannequin/mannequin.gd")
const ODD_NUMBERS = [NAN, INF, -INF, -1.0, 0.0, 1e30]


## `bones` maps each name to its parent and its offset. The first bone travels at `speed`.
func _play(bones, speed):
	var model = Node3D.new()
	var skeleton = Skeleton3D.new()
	model.add_child(skeleton)
	for bone in bones:
		var index = skeleton.add_bone(bone)
		skeleton.set_bone_parent(index, skeleton.find_bone(bones[bone][0]))
		skeleton.set_bone_rest(index, Transform3D(Basis(), bones[bone][1]))
	var library = MMLibrary.new()
	library.animations = AnimationLibrary.new()
	for clip in ["stand", "go"]:
		var animation = Animation.new()
		animation.loop_mode = Animation.LOOP_LINEAR
		animation.add_track(Animation.TYPE_POSITION_3D)
		animation.track_set_path(0, "Skeleton3D:" + bones.keys()[0])
		var start = bones.values()[0][1]
		animation.position_track_insert_key(0, 0.0, start)
		animation.position_track_insert_key(
			0, 1.0, start + Vector3.BACK * speed * int(clip == "go")
		)
		library.animations.add_animation(clip, animation)
	library.mirror = true
	check_equal(library.bake(skeleton), OK, "baked")
	# No leg moves in these clips.
	if library.get_bake_report().foot_bones:
		check_logged("The feet slide by 100%")
	spawn(Actors.ground())
	var body = spawn(Actors.dress(MMCharacter.new(), model, library))
	var query = Actors.query_of(body)
	await frames(10)
	check_equal(query.get_current_match().animation, &"stand", "at rest")
	body.desired_velocity = Vector3.RIGHT * speed
	await frames(90)
	check_equal(query.get_current_match().animation, &"go", "on the move")
	var top = query.get_bone_transform(bones.keys()[0]).origin * Vector3(1, 0, 1)
	check_near(top, body.position, 0.25, "it stays with the body")
	return library.get_bake_report()


func test_one_bone():
	await _play({Blob = ["", Vector3.UP]}, 1.5)


func test_floating_feet():
	var bones = {
		Root = ["", Vector3.ZERO],
		Hips = ["Root", Vector3.UP],
		LeftFoot = ["Hips", Vector3(0.1, -1, 0)],
		RightFoot = ["Hips", Vector3(-0.1, -1, 0)],
	}
	var report = await _play(bones, 1.5)
	check_equal(report.foot_bones, PackedStringArray(["LeftFoot", "RightFoot"]), "feet")


func test_bones_of_no_length():
	var none = Vector3.ZERO
	var bones = {
		Root = ["", none], Hips = ["Root", none], L_Foot = ["Hips", none], R_Foot = ["Hips", none]
	}
	await _play(bones, 2.0)


func test_six_legs():
	var bones = {Body = ["", Vector3.UP * 0.8]}
	for leg in 6:
		var side = 1 - 2 * (leg % 2)
		var parent = "Body"
		var hip = Vector3(0.2 * side, 0, 0.4 * (leg / 2 - 1))
		for offset in [hip, Vector3(0.1 * side, -0.4, 0.05), Vector3(0, -0.39, -0.05)]:
			var bone = "Bone%d" % bones.size()
			bones[bone] = [parent, offset]
			parent = bone
	check_equal((await _play(bones, 1.0)).foot_bones.size(), 6, "legs")


func test_every_setting_survives_odd_numbers():
	spawn(Actors.ground())
	var library = Mannequin.baked(Mannequin.Clips.IN_PLACE)
	var body = spawn(Actors.dress(MMCharacter.new(), Mannequin.model(), library))
	var query = Actors.query_of(body)
	body.desired_velocity = Vector3.BACK
	for node in [body, query]:
		for property in ClassDB.class_get_property_list(node.get_class(), true):
			if property.type != TYPE_FLOAT:
				continue
			var usual = node.get(property.name)
			for number in ODD_NUMBERS:
				node.set(property.name, number)
				query.advance(number)
				await frames(3)
			node.set(property.name, usual)
			check(query.get_bone_transform("Head").is_finite(), "after " + property.name)


func test_a_misspelt_masked_bone_warns_once():
	var library = Mannequin.baked(Mannequin.Clips.IN_PLACE)
	var query = Actors.query_of(spawn(Actors.dress(Node3D.new(), Mannequin.model(), library)))
	for frame in 10:
		query.masked_bones = ["Haed"]
		await frames(1)
	check_logged('no bone "Haed"')


func test_too_many_frames_are_refused_before_the_clips_are_read():
	spawn(Actors.dress(Node3D.new(), Mannequin.model(), Mannequin.baked(Mannequin.Clips.IN_PLACE)))
	var library = Mannequin.library(Mannequin.Clips.IN_PLACE)
	var endless = library.animations.get_animation("walk")
	endless.length = 4.6e6 / 2 / 30
	for track in endless.get_track_count():
		endless.track_set_interpolation_type(track, Animation.INTERPOLATION_CUBIC)
	for copy in 50:
		library.animations.add_animation("idle_%d" % copy, library.animations.get_animation("idle"))
	var before = Performance.get_custom_monitor("Mien/Allocations")
	check_equal(library.bake(spawn(Mannequin.Rig.skeleton())), ERR_INVALID_DATA, "refused")
	check_logged("frames")
	var allocations = Performance.get_custom_monitor("Mien/Allocations") - before
	# Reading a track allocates at least its times and its values.
	check_at_most(allocations, 50 * endless.get_track_count() * 2, "allocations")
