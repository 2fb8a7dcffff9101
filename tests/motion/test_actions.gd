extends "support/playing.gd"
## Actions, and the signals and tracks that playback fires.

## The ids that a polyphonic stream gives its first two sounds.
const VOICES = [1, 1 << 32 | 2]

var _calls = []


func on_cue(what):
	_calls.append(what)


func _rolling():
	var library = Reference.loops(["Idle", "Walk", "Jog_Fwd", "Roll_RM"])
	var roll = library.animations.get_animation("Roll_RM")
	roll.add_marker("down", 0.9)
	var track = roll.add_track(Animation.TYPE_METHOD)
	roll.track_set_path(track, ".")
	roll.track_insert_key(track, 1.0, {method = &"on_cue", args = ["thud"]})
	track = roll.add_track(Animation.TYPE_AUDIO)
	roll.track_set_path(track, "Voice")
	var minute = AudioStreamWAV.new()
	var silence = PackedByteArray()
	silence.resize(60 * minute.mix_rate)
	minute.data = silence
	roll.audio_track_insert_key(track, 0.9, minute)
	roll.audio_track_insert_key(track, 1.0, minute, 0.0, 58.0)
	library.clips.append(Reference.clip("Roll_RM", {tags = ["roll"], action = true}))
	return library


func test_a_warped_action_lands_on_its_target():
	if not stage(null, _rolling):
		return
	body.desired_velocity = Vector3.BACK * 2
	check("Roll_RM" not in await watch(90, playing), "an action is not matched")
	var target = Transform3D(Basis(Vector3.UP, 0.5), body.position + Vector3(0.8, 0.3, 3.5))
	check_equal(query.play_action_to("roll", target, "down"), OK, "it starts")
	await query.action_landed
	var root = query.get_matched_trajectory()[0]
	var drawn = query.get_bone_transform("Root")
	note(
		(
			"action: %.4f m and %.3f degrees off"
			% [
				root.origin.distance_to(target.origin),
				rad_to_deg(root.basis.z.angle_to(target.basis.z))
			]
		)
	)
	check_near(
		drawn.origin * Vector3(1, 0, 1), target.origin * Vector3(1, 0, 1), 0.02, "the root bone"
	)
	check_near(root.origin, target.origin, 0.02, "the root")
	check_at_most(rad_to_deg(drawn.basis.z.angle_to(target.basis.z)), 2.0, "the turn")
	check_near(body.position, target.origin, 0.12, "the body")
	check_near(query.get_current_match().time, 0.9, 0.001, "the moment")
	await query.action_finished
	await frames(60)
	check(not query.is_in_action() and playing() != "Roll_RM" and body.is_on_floor(), "it walks on")


func test_cues_and_markers_fire_once():
	if not stage(null, _rolling):
		return
	var voice = AudioStreamPlayer.new()
	voice.name = "Voice"
	skeleton.owner.add_child(voice)
	query.marker_reached.connect(on_cue)
	await frames(5)
	query.play_action("roll")
	await query.action_finished
	await frames(30)
	check_equal(_calls, [&"down", "thud"], "what fired")
	var sounding = func(): return VOICES.map(voice.get_stream_playback().is_stream_playing)
	check_equal(sounding.call(), [true, true], "the sounds overlap")
	await frames(120)
	OS.delay_msec(300)
	check_equal(sounding.call(), [true, false], "the second stops at its end_offset")
	voice.stop()
	OS.delay_msec(300)
	check_equal(query.play_action("dance"), ERR_DOES_NOT_EXIST, "an unknown tag")
	check_logged("no frames have that tag")
	check_equal(
		query.play_action_to("roll", Transform3D(), "up"), ERR_DOES_NOT_EXIST, "an unknown marker"
	)
	check_logged("no marker")


func test_a_loop_fires_its_marker_and_two_footsteps_each_cycle():
	var marked = func():
		var library = Reference.loops(["Idle", "Walk"])
		library.animations.get_animation("Walk").add_marker("start", 0.0)
		return library
	if not stage(null, marked):
		return
	query.warping = false
	body.desired_velocity = Vector3.BACK * 1.05
	await frames(125)
	var steps = []
	query.marker_reached.connect(on_cue)
	query.footstep.connect(func(toe, place): steps.append([toe, place.y]))
	await frames(400)
	check_equal(_calls.size(), 5, "markers in five cycles")
	check_equal(steps.size(), 10, "footsteps")
	check(steps[0][0] != steps[1][0] and abs(steps[0][1]) < 0.01, "alternate feet, on the ground")


func test_matched_tells_each_switch():
	if not stage(null, Reference.loops):
		return
	await frames(10)
	query.matched.connect(func(result): on_cue(String(result.animation)))
	for speed in [1.1, 0.0]:
		body.desired_velocity = Vector3.BACK * speed
		await frames(120)
	check_equal(_calls, ["Walk", "Idle"], "the switches")
