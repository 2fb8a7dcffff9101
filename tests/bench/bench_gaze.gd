extends "res://tests/gaze/cast.gd"
## What a look costs a character each frame, engine included, beside Godot's own modifier.

const Rig = preload("res://motion/mannequin/rig.gd")
const CROWD = 200
const FRAMES = 30
const ROUNDS = 15

var _target


func _add_built_in(skeleton, has_limits = false):
	for bone in ["UpperChest", "Neck", "Head"]:
		var modifier = LookAtModifier3D.new()
		skeleton.add_child(modifier)
		modifier.bone_name = bone
		modifier.use_angle_limitation = has_limits
		modifier.duration = 0.3 if has_limits else 0.0
		modifier.target_node = modifier.get_path_to(_target)


func _add_ours(skeleton, lowest = ""):
	var look = LookAtController.new()
	look.spine_bone = lowest
	skeleton.add_child(look)
	look.start_lookat(_target)


func _add_idle(skeleton):
	skeleton.add_child(LookAtController.new())


func _crowd(bare, equip):
	var crowd = Node3D.new()
	spawn(crowd)
	for index in CROWD:
		var skeleton = bare.duplicate()
		skeleton.position = Vector3(index % 20 - 10, 0, -index / 20.0)
		crowd.add_child(skeleton)
		equip.call(skeleton)
	crowd.process_mode = Node.PROCESS_MODE_DISABLED
	return crowd


## The quickest frame in microseconds: the one that other programs disturbed least.
func _time(crowd):
	crowd.process_mode = Node.PROCESS_MODE_INHERIT
	await frames(2)
	var best = INF
	for frame in FRAMES:
		var phase = Engine.get_process_frames() / 40.0
		_target.position = Vector3(6 * sin(phase), 2 + cos(phase), 5)
		var start = Time.get_ticks_usec()
		await get_tree().process_frame
		best = minf(best, Time.get_ticks_usec() - start)
	crowd.process_mode = Node.PROCESS_MODE_DISABLED
	return best


func _is_turning(crowd):
	var skeleton = crowd.get_child(0)
	var chest = skeleton.find_bone("UpperChest")
	var turns = [0.0]
	var rest = skeleton.get_bone_pose_rotation(chest)
	var record = func(): turns.append(skeleton.get_bone_pose_rotation(chest).angle_to(rest))
	skeleton.skeleton_updated.connect(record)
	await _time(crowd)
	return turns.max() > 0.05


func bench_spine_neck_and_head():
	_target = marker(Vector3(0, 2, 5))
	var bare = spawn(load_model(RIGS.reference[0])).find_children("*", "Skeleton3D")[0]
	for mesh in bare.get_children():
		mesh.free()
	var crowds = {
		"no modifier": _crowd(bare, func(_skeleton): pass),
		"three LookAtModifier3D": _crowd(bare, _add_built_in),
		"the same, with limits and easing": _crowd(bare, _add_built_in.bind(true)),
		"LookAtController, three bones": _crowd(bare, _add_ours.bind("UpperChest")),
		"LookAtController, five bones (default)": _crowd(bare, _add_ours),
		"LookAtController, no target": _crowd(bare, _add_idle),
	}
	var best = {}
	for attempt in ROUNDS:
		for kind in crowds:
			best[kind] = minf(best.get(kind, INF), await _time(crowds[kind]))
	var cost = func(kind): return (best[kind] - best["no modifier"]) / CROWD
	note("%s, %d characters, best of %d frames" % [OS.get_processor_name(), CROWD, ROUNDS * FRAMES])
	for kind in crowds.keys().slice(1):
		var ratio = cost.call(kind) / cost.call("three LookAtModifier3D")
		note("%-40s %5.2f us a character, ratio %.2f" % [kind, cost.call(kind), ratio])
		check_equal(await _is_turning(crowds[kind]), "no target" not in kind, kind + " turns")


## They stand in one square of 20 m, and each is a sight for all the others.
func _attentive_cost(count):
	var crowd = spawn(Node3D.new())
	var random = RandomNumberGenerator.new()
	random.seed = 1
	for index in count:
		var skeleton = Rig.skeleton()
		skeleton.position = Vector3(random.randf(), 0, random.randf()) * 20
		skeleton.add_to_group("people")
		skeleton.add_child(LookAtController.new())
		skeleton.get_child(0).attention_group = "people"
		crowd.add_child(skeleton)
	await frames(20)
	var start = Time.get_ticks_usec()
	await frames(60)
	var cost = (Time.get_ticks_usec() - start) / 60.0 / count
	var is_looking = func(skeleton): return skeleton.get_child(0).is_looking()
	check_at_least(crowd.get_children().filter(is_looking).size(), count * 0.9, "those who look")
	crowd.free()
	return cost


func bench_attention_in_a_crowd():
	var best = {}
	for attempt in ROUNDS:
		for count in [100, 1000]:
			best[count] = minf(best.get(count, INF), await _attentive_cost(count))
	var ratio = best[1000] / best[100]
	note("attention: %.1f us each for 100, and %.2f times that for 1,000" % [best[100], ratio])
	check_at_most(ratio, 2.0, "the cost of each")
