extends "support/mannequins.gd"
## Reparenting, duplicating, swapping libraries and rolling back, in the middle of play.


## Returns a list to which each `action_finished` adds.
func _strike():
	var heard = []
	query.action_finished.connect(func(): heard.append(true))
	query.play_action("strike")
	return heard


func test_an_action_finishes_once_however_it_ends():
	spawn(Actors.ground())
	var other = Mannequin.baked(Mannequin.Clips.BASIC)
	var endings = {
		"a library swap": func(): query.library = other,
		"a reparent": func(): body.reparent(spawn(Node3D.new())),
		"leaving the tree": func(): remove_child(body),
		"stopping it": func(): query.stop_action(),
	}
	for ending in endings:
		cast(MMCharacter.new())
		var heard = _strike()
		await frames(20)
		check_equal(heard.size(), 0, "before " + ending)
		endings[ending].call()
		await frames(120)
		check_equal(heard.size(), 1, "after " + ending)
		body.free()


func test_a_second_action_finishes_the_first_and_can_be_awaited_itself():
	cast(Node3D.new())
	var heard = _strike()
	await frames(20)
	check_equal(query.play_action("dance"), ERR_DOES_NOT_EXIST, "an unknown one")
	check_logged("no frames have that tag")
	check(query.is_in_action() and heard.is_empty(), "a refusal ends nothing")
	var start = Engine.get_process_frames()
	query.play_action("strike")
	check_equal(heard.size(), 1, "the first")
	await query.action_finished
	check_at_least(Engine.get_process_frames() - start, 60, "frames until the second")


func test_the_handler_of_a_replaced_action_may_start_one_or_free_the_character():
	cast(Node3D.new())
	query.action_finished.connect(func(): query.play_action("strike"))
	query.play_action("strike")
	check_equal(query.play_action("strike"), OK, "with a handler that starts another")
	query.action_finished.connect(func(): body.queue_free())
	query.play_action("strike")
	await frames(2)
	check(not is_instance_valid(body), "it was freed")


func test_a_reparented_character_carries_on():
	spawn(Actors.ground())
	for has_tree in [false, true]:
		cast(MMCharacter.new()).desired_velocity = Vector3.RIGHT * 1.4
		if has_tree:
			Performer.add_tree(body)
		var holder = spawn(Node3D.new())
		holder.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(5, 0, 5))
		await frames(130)
		var toe = func(): return bone("LeftToes").origin
		var toes = await watch(40, toe)
		body.reparent(holder)
		toes += await watch(1, toe)
		check_equal(playing(), "walk", "the clip")
		toes += await watch(40, toe)
		var leaps = range(80).map(func(frame): return toes[frame].distance_to(toes[frame + 1]))
		check_at_most(leaps.max(), 0.1, "the toe's longest move in a frame")
		holder.free()


func test_a_character_that_was_kept_out_of_the_tree_starts_afresh():
	cast(Node3D.new())
	query.play_action("strike")
	await frames(10)
	remove_child(body)
	await frames(2)
	add_child(body)
	check_equal(playing(), "idle", "the clip")


func test_a_duplicate_with_a_tree_plays_its_own_match():
	spawn(Actors.ground())
	var original = cast(MMCharacter.new())
	Performer.add_tree(original)
	await frames(10)
	turn_to(spawn(original.duplicate())).position.x = 3
	body.desired_velocity = Vector3.BACK * 1.4
	await frames(120)
	var found = await measure(120)
	check(found.slide < 4.0 and found.cadence > 1.5, "the copy walks: %s" % found)
	var mixed = []
	for frame in 60:
		await frames(1)
		mixed.append(skeleton.get_bone_pose_rotation(skeleton.find_bone("LeftUpperLeg")))
	check_at_least(
		mixed.map(mixed[0].angle_to).max(), 0.4, "the swing of the leg that its tree mixes"
	)
	turn_to(original)
	check_at_most(await toe_travel(60), 0.01, "the original stands")


func test_a_rollback_along_a_path_is_identical():
	spawn(Actors.ground())
	for new_body in [MMCharacter.new(), preload("support/own_body.gd").new()]:
		cast(new_body).set("follows_path_of", query)
		query.path_source = spawn(Path3D.new())
		query.path_source.curve = Curve3D.new()
		for point in [Vector3.ZERO, Vector3(0, 0, 3), Vector3(2, 0, 3), Vector3(2, 0, 0)]:
			query.path_source.curve.add_point(point)
		await frames(60)
		var toe = func(): return bone("LeftToes")
		await watch(1, toe)
		var saved = [query.save_state(), body.global_transform, body.velocity]
		var first = await watch(300, toe)
		body.global_transform = saved[1]
		body.velocity = saved[2]
		check_equal(query.restore_state(saved[0]), OK, "restored")
		check(await watch(300, toe) == first, "the same poses under a " + body.get_class())
		check_at_least(first[-1].origin.x, 1.5, "it went round both corners")
		body.free()


func test_a_change_to_one_library_or_node_leaves_the_other_characters_alone():
	var other = Performer.library()
	Performer.bake(other)
	other.features = other.get_preset_features()
	var changed = Actors.query_of(spawn(Actors.dress(Node3D.new(), Mannequin.model(), other)))
	var costs = []
	for count in [0, 40]:
		range(count).map(func(_index): return cast(Node3D.new()))
		await frames(5)
		var before = Performance.get_custom_monitor("Mien/Allocations")
		other.features[0].weight += 1
		changed.max_offset += 0.1
		await frames(5)
		costs.append(Performance.get_custom_monitor("Mien/Allocations") - before)
	# Binding a character again would allocate dozens of times.
	check(costs[0] > 20 and costs[1] < costs[0] + 40, "allocations: %s" % [costs])


func test_a_character_that_calls_advance_takes_no_searches_from_a_crowd():
	var crowd = range(300).map(func(_index): return Actors.query_of(cast(Node3D.new())))
	var replay = func(): crowd[0].advance(1.0 / 60)
	get_tree().physics_frame.connect(replay)
	await frames(20)
	crowd.map(func(one): one.desired_velocity = Vector3.RIGHT * 2)
	await frames(5)
	get_tree().physics_frame.disconnect(replay)
	var has_turned = func(one): return one.get_trajectory()[-1].origin.x > 1
	check_equal(crowd.filter(has_turned).size(), 300, "served within five frames")


func _viewport(distance, has_own_world):
	var viewport = spawn(SubViewport.new())
	viewport.own_world_3d = has_own_world
	var camera = Camera3D.new()
	viewport.add_child(camera)
	camera.position = Vector3(0, 1, distance)
	return viewport


func _poses_in_40_frames():
	await frames(4)
	var times = await watch(41, func(): return query.get_current_match().time)
	return range(40).filter(func(frame): return times[frame] != times[frame + 1]).size()


func test_each_camera_counts_in_its_own_world():
	var far = cast(Node3D.new(), _viewport(70, true))
	cast(Node3D.new(), _viewport(10, true))
	check_equal(await _poses_in_40_frames(), 40, "near its own camera")
	turn_to(far)
	check_equal(await _poses_in_40_frames(), 20, "far from its own camera")
	cast(Node3D.new())
	_viewport(-20, false)
	check_equal(await _poses_in_40_frames(), 10, "behind one player's camera")
	_viewport(10, false)
	check_equal(await _poses_in_40_frames(), 40, "near the other player's")
