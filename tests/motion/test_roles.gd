extends "support/judged.gd"
## Each clip's role and its reason, on a generated biped.

var _creature = Creature.new()
var _clips = Choreography.new(_creature)


func _check_role(library, clip_name, role, is_used, reason):
	var clip = reported(library, clip_name)
	check_equal([clip.role, clip.used], [role, is_used], clip_name + "'s role and use")
	check(reason in clip.reason, "%s's reason: %s" % [clip_name, clip.reason])


func test_a_pack_is_sorted_by_name():
	var library = baked(_creature, _clips.pack().merged({Idle_Bored = _clips.clip({bow = 0.2})}))
	_check_role(library, "Idle", MMClip.ROLE_IDLE, true, "name")
	_check_role(library, "Idle_Bored", MMClip.ROLE_FIDGET, false, "plainer idle")
	_check_role(library, "Walk", MMClip.ROLE_GAIT, true, "name")
	for action in ["Attack", "Dance", "Death"]:
		_check_role(library, action, MMClip.ROLE_ACTION, false, "action")


func test_a_pack_with_no_names_is_sorted_by_its_motion():
	for carrier in ["", "Root"]:
		var pack = _clips.pack(carrier)
		var library = baked(
			_creature, {a = pack.Attack, b = pack.Death, c = pack.Idle, d = pack.Run, e = pack.Walk}
		)
		var used = library.get_bake_report().clips.filter(func(clip): return clip.used)
		check_equal(
			used.map(func(clip): return [clip.animation, clip.role]),
			[[&"c", MMClip.ROLE_IDLE], [&"d", MMClip.ROLE_GAIT], [&"e", MMClip.ROLE_GAIT]],
			"with root motion on '%s'" % carrier
		)


func test_a_name_is_trusted_when_the_motion_does_not_show_it():
	var walk = _clips.walk({lift = 0.0, duty = 0.5})
	var library = baked(_creature, {Idle = _clips.idle(), Walk = walk})
	_check_role(library, "Walk", MMClip.ROLE_GAIT, true, "is trusted")


func test_a_stated_role_overrides():
	var pack = {Idle = _clips.idle(), Victory = _clips.idle(), Taunt = _clips.walk()}
	var stated = clip_settings("Taunt", {role = MMClip.ROLE_GAIT})
	stated += clip_settings("Victory", {role = MMClip.ROLE_IDLE})
	stated += clip_settings("Idle", {role = MMClip.ROLE_ACTION, tags = ["wait"]})
	var library = baked(_creature, pack, {clips = stated})
	_check_role(library, "Taunt", MMClip.ROLE_GAIT, true, "MMClip")
	var judge = judge_of(_creature, library)
	for clip in ["Taunt", "Victory"]:
		await check_plays(judge, reported(library, clip), "by its role")
	stated[0].role = MMClip.ROLE_TAKE
	check('clip "Taunt"' in "".join(library.get_stale_reasons()), "a new role makes it stale")


func test_one_style_plays_and_the_others_wait_for_their_tags():
	var formal = _clips.walk({velocity = Vector3.BACK * 1.1, bow = 0.2})
	var library = baked(_creature, _clips.pack().merged({Walk_Formal = formal}))
	var alternative = reported(library, "Walk_Formal")
	check_equal(alternative.style, "formal", "its tag")
	var judge = judge_of(_creature, library)
	var found = await judge.watch(&"Walk", WAY * alternative.speed)
	check_equal(found.right_clip, 1.0, "the plain walk, at the other's speed")
	judge.query.required_tags = ["formal"]
	await check_plays(judge, alternative, "with its tag")
	await check_plays(judge, reported(library, "Run"), "with a tag that no run has")
	await check_plays(judge, reported(library, "Idle"), "with a tag that no idle has")


func test_a_strafe_with_turned_hips_is_a_strafe():
	for carrier in ["", "Root", "Hips"]:
		var style = {velocity = Vector3.RIGHT * 1.2, twist = deg_to_rad(70), carrier = carrier}
		var library = baked(_creature, _clips.pack(carrier).merged({Sidle = _clips.walk(style)}))
		var strafe = reported(library, "Sidle")
		check_near(strafe.velocity, style.velocity, 0.06, "its velocity on '%s'" % carrier)
		var judge = judge_of(_creature, library)
		await check_plays(judge, strafe, carrier, Vector3.RIGHT, Vector3.BACK)
		await check_plays(judge, reported(library, "Walk"), carrier)
		judge.free()


func test_a_bow_is_not_an_idle_beside_a_travelling_walk():
	var bow = _clips.clip({seconds = 3.0, bow = 1.2})
	var pack = {greeting = bow, walk = _clips.walk({carrier = "Root", cycles = 8})}
	var library = baked(_creature, pack)
	check_logged("Add an idle clip")
	check(not reported(library, "greeting").used, "the bow, with no idle")
	library = baked(_creature, pack.merged({idle = _clips.idle()}))
	check(not reported(library, "greeting").used, "the bow, with an idle")


func test_a_take_in_mid_air_does_not_play_on_the_ground():
	var aloft = _clips.clip(
		{velocity = Vector3.BACK * 2, carrier = "Hips", height = 1.0, duty = 0.01}
	)
	var library = baked(_creature, _clips.pack().merged({take_7 = aloft}))
	var judge = judge_of(_creature, library)
	var found = await judge.watch(&"take_7", WAY * 2)
	check_equal(found.right_clip, 0.0, "its share of the frames")


func test_a_ping_pong_loop_is_baked_both_ways():
	var sway = _clips.clip({seconds = 2.0, bow = 0.3, loop_mode = Animation.LOOP_PINGPONG})
	sway.length = 1.0
	var judge = judge_of(_creature, baked(_creature, {Idle = sway, Walk = _clips.walk()}))
	var leans = []
	for frame in 300:
		await frames(1)
		leans.append(judge.query.get_bone_transform("Head").origin.z)
	var moves = range(31, leans.size()).map(func(frame): return leans[frame] - leans[frame - 1])
	check_at_least(leans.max() - leans.min(), 0.15, "the head's sway")
	check_near(moves.min(), -moves.max(), 0.001, "its speed back, beside its speed out")


func test_another_skeletons_tracks_are_not_this_ones():
	var pack = _clips.pack()
	var death = pack.Death
	for track in death.get_track_count():
		death.copy_track(track, pack.Idle)
		var path = String(death.track_get_path(track)).replace("Armature/", "Pet/")
		pack.Idle.track_set_path(pack.Idle.get_track_count() - 1, path)
	var library = baked(_creature, pack)
	check(library.motion_data == baked(_creature, _clips.pack()).motion_data, "the matrix")
