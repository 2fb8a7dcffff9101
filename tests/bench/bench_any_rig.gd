extends "res://tests/support/suite.gd"
## Foot slide on other people's rigs over many seeds, as it depends much on the commands drawn.

const Actors = preload("res://tests/motion/support/actors.gd")
const Gait = preload("res://tests/motion/support/gait.gd")
const Packs = preload("res://tests/motion/support/packs.gd")
const SEEDS = 16


func bench_slide():
	for pack in Packs.ALL:
		var made = Packs.build(pack)
		check_equal(made.library.bake(made.skeleton), OK, pack + " bakes")
		for warning in Packs.ALL[pack].get("warnings", []):
			check_logged(warning)
		var report = made.library.get_bake_report()
		var size = report.leg_length / 0.85
		var ground = spawn(Actors.ground(size))
		var courses = []
		for course_seed in range(1, SEEDS + 1):
			var model = Packs.build(pack).model
			courses.append(spawn(Packs.course(model, made.library, size, course_seed, 40.0)))
		var shares = []
		for course in courses:
			var soles = Packs.soles(Actors.skeleton_of(course.character), report)
			var found = await course.figures(soles)
			shares.append(found.slide * size / found.speed)
		note("%s: slide %.1f%%, and %.1f%% at worst" % [pack, Gait.mean(shares), shares.max()])
		await frames(1)
		for node in courses + [ground, made.model]:
			node.free()
