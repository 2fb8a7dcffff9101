extends "support/mannequins.gd"
## Bodies, skeletons and trees that run on different clocks. At 60 frames a second, 25 ticks
## stand for 144 frames to 60 ticks.

const TICK_RATES = [25, 60, 120]
const WALK = Vector3.BACK * 1.4
const MOST_SLIDE = 3.0


func _glide(delta):
	if body is CharacterBody3D:
		body.velocity = WALK + Vector3.DOWN * 0.1
		body.move_and_slide()
	else:
		body.position += WALK * delta


func _walk(new_body):
	cast(new_body)
	if body is MMCharacter:
		body.desired_velocity = WALK
	else:
		each_frame(body, _glide)


func _check_planted(what):
	await frames(120)
	var slide = await drawn_slide(120)
	note("%s, %d ticks: %.1f cm/s" % [what, Engine.physics_ticks_per_second, slide])
	check_at_most(slide, MOST_SLIDE, what)
	check_equal(playing(), "walk", what)
	body.free()


func test_a_character_body_that_is_moved_in_frames():
	spawn(Actors.ground())
	for ticks in TICK_RATES:
		Engine.physics_ticks_per_second = ticks
		for kind in ["Node3D", "CharacterBody3D"]:
			_walk(ClassDB.instantiate(kind))
			await _check_planted(kind)


func test_a_skeleton_or_a_tree_in_physics_mode():
	spawn(Actors.ground())
	for ticks in TICK_RATES:
		Engine.physics_ticks_per_second = ticks
		for kind in ["Node3D", "CharacterBody3D", "MMCharacter"]:
			_walk(ClassDB.instantiate(kind))
			skeleton.modifier_callback_mode_process = (
				Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
			)
			await _check_planted("a skeleton under a " + kind)
			_walk(ClassDB.instantiate(kind))
			var tree = Performer.add_tree(body)
			tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
			await _check_planted("a tree under a " + kind)


func test_one_skeleton_in_physics_mode_leaves_the_others_alone():
	cast(Node3D.new())
	skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	Engine.physics_ticks_per_second = 25
	_walk(Node3D.new())
	await _check_planted("its neighbour")


func test_a_passenger_stands_still_in_its_reference_frame():
	for kind in ["Node3D", "CharacterBody3D"]:
		var vehicle = spawn(Node3D.new())
		var drive = func(delta):
			vehicle.rotate_y(0.5 * delta)
			vehicle.position += vehicle.basis.z * 10 * delta
		each_frame(vehicle, drive)
		cast(ClassDB.instantiate(kind), vehicle).position.x = 2
		await frames(90)
		check_equal(playing(), "run", "with no reference frame")
		query.reference_frame = vehicle
		await frames(240)
		var toe = func(): return vehicle.to_local(bone("LeftToes").origin)
		var heading = await facing() * vehicle.basis
		var toes = await watch(120, toe)
		check_equal(playing(), "idle", kind)
		check_at_most(toes.map(toes[0].distance_to).max(), 0.005, "the toe's drift on the deck")
		check_near(await facing() * vehicle.basis, heading, 0.02, "it turns with the vehicle")
		each_frame(body, func(delta): body.position.x += 1.4 * delta)
		await frames(120)
		check_equal(playing(), "walk", "across the deck")
		check_near(await facing(), vehicle.basis.x, 0.4, "the way that it walks")
		vehicle.free()


func test_a_rollback_in_a_reference_frame_is_identical():
	var vehicle = spawn(Node3D.new())
	each_frame(vehicle, func(delta): vehicle.position.x += 10 * delta)
	_walk(Node3D.new())
	body.reparent(vehicle)
	query.reference_frame = vehicle
	var toe = func(): return bone("LeftToes")
	await watch(60, toe)
	var saved = [query.save_state(), body.transform, vehicle.transform]
	var first = await watch(60, toe)
	body.transform = saved[1]
	vehicle.transform = saved[2]
	check_equal(query.restore_state(saved[0]), OK, "restored")
	check(await watch(60, toe) == first and playing() == "walk", "the same poses")


func test_a_reference_frame_may_be_freed():
	cast(Node3D.new())
	query.reference_frame = spawn(Node3D.new())
	query.reference_frame.position.x = 1
	await frames(10)
	query.reference_frame.free()
	await frames(10)
	check(query.reference_frame == null and playing() == "idle", "it stands on")


func test_a_sub_thread_group_reads_bones_and_plays_sounds():
	cast(Node3D.new())
	var player = AudioStreamPlayer.new()
	player.name = Mannequin.Acts.SOUND_NODE
	body.add_child(player)
	var heights = []
	each_frame(body, func(_delta): heights.append(query.get_bone_transform("Head").origin.y))
	remove_child(body)
	body.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	add_child(body)
	await frames(5)
	query.play_action("strike")
	await frames(60)
	check(heights.size() > 60 and heights.min() > 1.3 and heights.max() < 1.6, "the head's heights")
	check(heights[-1] != heights[-2] and player.stream != null, "it moves, and has made its sound")
	player.stop()
	OS.delay_msec(100)
