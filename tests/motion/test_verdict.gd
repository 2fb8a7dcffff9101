extends "support/judged.gd"
## A bad bake says so: once in the log, and in its report.

var _creature = Creature.new()
var _clips = Choreography.new(_creature)


func _check_verdict(library, verdict, cause, cure):
	var report = library.get_bake_report()
	check_equal(report.verdict, verdict, "the verdict for: " + cause)
	check(cause in report.trial.fault and cure in report.trial.fault, report.trial.fault)
	check_equal(Array(report.warnings), [report.trial.fault], "the warnings")
	check_logged(cause)


func test_a_good_bake_has_a_trial_and_no_warning():
	var report = baked(_creature, _clips.pack()).get_bake_report()
	check_equal([report.verdict, report.trial.idle], ["good", &"Idle"], "the verdict and the idle")
	check_equal(report.warnings.size(), 0, "warnings")
	check_equal(report.trial.gaits.size(), 2, "gaits tried")
	for gait in report.trial.gaits:
		check_near(gait.speed, Corpus.clip(report, gait.animation).speed, 0.03, gait.animation)


func test_nothing_travels():
	var library = baked(_creature, {Idle = _clips.idle(), Attack = _clips.pack().Attack})
	_check_verdict(library, "broken", "Nothing travels", "Add a walk")


func test_clips_of_another_rig():
	var pack = _clips.pack()
	for animation in pack.values():
		for track in animation.get_track_count():
			var path = String(animation.track_get_path(track))
			animation.track_set_path(track, path if path.ends_with(":Head") else path + "_other")
	check_equal(baked(_creature, pack).get_bake_report().verdict, "broken", "the verdict")
	check_logged("Nothing travels")


func test_a_wrong_up_axis():
	var library = baked(_creature, _clips.pack(), {up_axis = Vector3.DOWN})
	_check_verdict(library, "broken", "not upright", "up_axis")


func test_a_wrong_forward_axis():
	var library = baked(_creature, _clips.pack(), {forward_axis = Vector3.FORWARD})
	_check_verdict(library, "broken", "Nothing travels forward", "forward_axis")


func test_an_idle_that_lies_down():
	var pack = _clips.pack()
	pack.erase("Idle")
	var library = baked(
		_creature, pack, {clips = clip_settings("Death", {role = MMClip.ROLE_IDLE})}
	)
	_check_verdict(library, "broken", 'not upright in "Death"', "role Idle")


func test_a_wrong_speed_slides():
	for case in [[2.0, "poor"], [4.0, "broken"]]:
		var velocity = Vector3.BACK * Choreography.WALK_SPEED * case[0]
		var library = baked(
			_creature,
			{Idle = _clips.idle(), Walk = _clips.walk()},
			{clips = clip_settings("Walk", {ground_velocity = velocity})}
		)
		_check_verdict(library, case[1], "The feet slide", "ground_velocity")


func test_no_idle():
	_check_verdict(
		baked(_creature, {Walk = _clips.walk()}), "poor", "No clip stands", "Add an idle"
	)


func test_a_clip_cut_short_of_its_keys_warns():
	var walk = _clips.walk({carrier = "Root", cycles = 8})
	walk.length = 0.2
	baked(_creature, _clips.pack().merged({Walk = walk}, true))
	check_logged("its keys run to 8.00 s")
	check_logged("The feet slide")


func test_a_model_with_no_clips_is_told_to_add_some():
	var pose = _clips.clip({seconds = 1.0 / 30})
	pose.length = 0.001
	var library = MMLibrary.new()
	library.animations = Choreography.library_of({"Take 001": pose})
	var model = spawn(_creature.model())
	check_equal(library.bake(Actors.skeleton_of(model)), ERR_INVALID_DATA, "the bake")
	check_logged("an idle and a walk")


func test_a_model_with_no_skeleton_is_told_to_add_one():
	if not has_real_data():
		return
	var library = MMLibrary.new()
	library.sources = ["res://data/packs/kenney_platformer/character.glb"]
	check_equal(library.bake(null), ERR_INVALID_DATA, "the bake")
	check_logged("no skeleton")


func test_a_broken_library_fails_a_build_server():
	ResourceSaver.save(Choreography.library_of({Idle = _clips.idle()}), "user://idle.res")
	var rig = PackedScene.new()
	rig.pack(spawn(_creature.model()))
	ResourceSaver.save(rig, "user://creature.scn")
	var library = MMLibrary.new()
	library.sources = ["user://idle.res"]
	library.rig = "user://creature.scn"
	library.bake(null)
	check_logged("Nothing travels")
	ResourceSaver.save(library, "user://broken.res")
	for option in ["--check", "--force"]:
		var output = []
		var arguments = ["--headless", "--path", ProjectSettings.globalize_path("res://")]
		arguments += ["-s", "addons/mien/bake_libraries.gd", "--", option, "user://broken.res"]
		check_equal(OS.execute(OS.get_executable_path(), arguments, output, true), 2, option)
		check("The bake is broken" in output[0], output[0])
