extends "support/judged.gd"
## Every downloaded character, baked with default settings, stands and walks in its own clips.


func _judge(title, path, idle, gaits, foot_patterns):
	var model = load(path).instantiate()
	var library = MMLibrary.new()
	library.sources = [path]
	if not check_equal(library.bake(Actors.skeleton_of(model)), OK, title + " bakes"):
		return model.free()
	var report = library.get_bake_report()
	var feet = Corpus.feet(foot_patterns, Actors.skeleton_of(model))
	check_equal(report.verdict, "good", title + "'s verdict")
	check_equal(report.foot_bones.size(), feet.size(), "%s's feet %s" % [title, report.foot_bones])
	var judge = spawn(Judge.new(model, load(path).instantiate(), library, feet))
	var rows = []
	for short_name in [idle] + gaits + [idle]:
		var clip = Corpus.clip(report, short_name)
		check_equal(clip.speed > 0, short_name != idle, "%s travels in %s" % [title, short_name])
		if feet.is_empty() and clip.speed > 0:
			check(clip.speed_is_guess and "guess" in clip.reason, title + " says that it guesses")
		rows.append(await check_plays(judge, clip, title))
	for place in range(1, gaits.size()):
		var pair = gaits.slice(place - 1, place + 1).map(
			func(gait): return Corpus.clip(report, gait)
		)
		check(pair[0].speed < pair[1].speed, "%s is faster in %s" % [title, gaits[place]])
	var worst = func(figure): return rows.map(func(row): return row[figure]).max()
	var speeds = gaits.map(func(gait): return "%.2f" % Corpus.clip(report, gait).speed)
	var figures = [
		100 * rows.map(func(row): return row.right_clip).min(),
		100 * worst.call("height_error"),
		worst.call("heading"),
		100 * worst.call("slide"),
		1000 * report.trial.seconds,
	]
	var text = "%s: %d feet, %s m/s, " % [title, feet.size(), ", ".join(speeds)]
	note(text + "clip %.0f%%, heights %.1f%%, heading %.1f, slide %.1f%%, trial %.0f ms" % figures)
	judge.free()


func test_every_model_stands_and_goes_in_its_own_clips():
	if not has_real_data():
		return
	for title in Corpus.MODELS:
		var wanted = Corpus.MODELS[title]
		await _judge(title, Corpus.path(title), wanted[1], wanted[2], wanted[3])


func test_the_corpus_is_every_skinned_model():
	if not has_real_data():
		return
	var listed = Corpus.MODELS.keys().map(Corpus.path)
	for folder in DirAccess.get_directories_at("res://data/packs"):
		for file in DirAccess.get_files_at("res://data/packs/" + folder):
			var path = "res://data/packs/%s/%s" % [folder, file]
			if file.ends_with(".glb"):
				var model = load(path).instantiate()
				var is_skinned = not model.find_children("*", "Skeleton3D").is_empty()
				check_equal(path in listed, is_skinned, path)
				model.free()
