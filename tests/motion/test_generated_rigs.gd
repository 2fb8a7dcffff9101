extends "support/judged.gd"
## Generated rigs with the habits of downloaded ones, each alone and in seeded mixtures.

const MIXTURES = 24
const CARRIERS = ["", "Root", "Hips", "Armature"]


func _judge(traits, carrier = "", settings = {}):
	var creature = Creature.new(traits)
	var library = baked(creature, Choreography.new(creature).pack(carrier), settings)
	var report = library.get_bake_report()
	var title = "%s on %s" % [traits, carrier if carrier else "the spot"]
	var axes = creature.placement().basis
	check_equal(report.verdict, "good", title + ": the verdict")
	check_near((axes * report.up_axis).normalized(), Vector3.UP, 0.01, title + ": up")
	check_near((axes * report.forward_axis).normalized(), creature.front(), 0.01, title + ": front")
	check_equal(report.foot_bones.size(), creature.feet().size(), title + ": feet")
	var used = report.clips.filter(func(clip): return clip.used)
	check_equal(used.map(func(clip): return clip.animation), [&"Idle", &"Run", &"Walk"], title)
	for gait in [["Walk", Choreography.WALK_SPEED], ["Run", Choreography.RUN_SPEED]]:
		var clip = reported(library, gait[0])
		var is_guess = creature.feet().is_empty() and not carrier
		check_equal(clip.speed_is_guess, is_guess, "%s: %s is a guess" % [title, gait[0]])
		if not is_guess:
			check_near(clip.speed, gait[1], 0.05 * gait[1], "%s: %s's speed" % [title, gait[0]])
	var judge = judge_of(creature, library)
	for clip in ["Walk", "Run", "Idle"]:
		await check_plays(judge, reported(library, clip), title)
	judge.free()


func test_each_trait_alone():
	for habit in Creature.USUAL:
		if Creature.USUAL[habit] is bool:
			await _judge({habit: not Creature.USUAL[habit]})
	for count in [0, 4, 8]:
		await _judge({leg_count = count})
	for carrier in CARRIERS:
		await _judge({}, carrier)


func test_mixtures():
	var dice = RandomNumberGenerator.new()
	for mixture in MIXTURES:
		dice.seed = mixture
		var traits = {leg_count = [2, 2, 2, 4, 8, 0][dice.randi() % 6]}
		for habit in Creature.USUAL:
			if Creature.USUAL[habit] is bool and dice.randf() < 0.35:
				traits[habit] = not Creature.USUAL[habit]
		if traits.leg_count != 2:
			traits.erase("pegs")
		# With no feet, nothing in these bodies but their names and meshes tells front from back.
		if traits.has("pegs") or traits.leg_count == 0:
			for habit in ["faces_back", "swapped_names", "has_mesh"]:
				traits.erase(habit)
		await _judge(traits, CARRIERS[dice.randi() % CARRIERS.size()])


func test_stated_feet_are_taken():
	for traits in [{loose_feet = true, ears = true}, {loose_feet = true, z_up = true}, {}]:
		await _judge(traits, "", {foot_bones = ["Toe.L", "Toe.R"]})
	await _judge({loose_feet = true}, "", {foot_bones = ["Foot.L", "Foot.R"], hips_bone = "Root"})


func test_a_loose_foot_stays_on_its_shin_on_stairs():
	var creature = Creature.new({loose_feet = true, z_up = true})
	var judge = judge_of(creature, baked(creature, Choreography.new(creature).pack()))
	judge.add_child(Actors.stairs(Vector3(0, 0, 1)))
	judge.body.desired_velocity = Vector3.BACK * Choreography.WALK_SPEED
	var rest = func(bone):
		return judge.skeleton.get_bone_global_rest(judge.skeleton.find_bone(bone))
	var shin_end = rest.call("Shin.L").affine_inverse() * rest.call("Foot.L").origin
	var widest = 0.0
	for frame in 240:
		await frames(1)
		var foot = judge.query.get_bone_transform("Foot.L").origin
		widest = maxf(widest, foot.distance_to(judge.query.get_bone_transform("Shin.L") * shin_end))
	check_at_least(judge.body.position.y, 1.0, "the height climbed")
	check_at_most(widest, 0.01, "the gap between the shin's end and the foot")


func test_a_shuffle_and_a_dragged_toe_are_measured():
	var creature = Creature.new()
	var clips = Choreography.new(creature)
	for lift in [0.05, 0.01, -0.01]:
		for speed in [0.3, Choreography.WALK_SPEED]:
			var walk = clips.walk({lift = lift, velocity = Vector3.BACK * speed})
			var library = baked(creature, {idle = clips.idle(), walk = walk})
			var found = reported(library, "walk").velocity
			check_near(found, Vector3.BACK * speed, 0.05 * speed, "with a lift of %s" % lift)
