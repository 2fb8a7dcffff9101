extends "res://tests/support/suite.gd"
## The base of suites that hold a character to the corpus's limits.

const Actors = preload("actors.gd")
const Choreography = preload("choreography.gd")
const Corpus = preload("corpus.gd")
const Creature = preload("creature.gd")
const Judge = preload("judge.gd")
const WAY = Vector3(0.6, 0, -0.8)


## Bakes a generated creature's clips, with `settings` on the library.
func baked(creature, clips, settings = {}):
	var library = MMLibrary.new()
	library.animations = Choreography.library_of(clips)
	for property in settings:
		library.set(property, settings[property])
	var model = creature.model(library.animations)
	check_equal(library.bake(Actors.skeleton_of(model)), OK, "the bake of %s" % creature.traits)
	model.free()
	return library


func judge_of(creature, library):
	var models = [creature.model(), creature.model(library.animations)]
	var judge = spawn(Judge.new(models[0], models[1], library, creature.feet()))
	judge.front = creature.front()
	return judge


func reported(library, clip_name):
	return Corpus.clip(library.get_bake_report(), clip_name)


## An MMClip, in an array of the type that a library's `clips` takes.
func clip_settings(clip_name, properties):
	var clips: Array[MMClip] = [MMClip.new()]
	clips[0].animation = clip_name
	for property in properties:
		clips[0].set(property, properties[property])
	return clips


## Returns the figures. `clip` is from the bake report, and is played at its own speed.
func check_plays(judge, clip, title, way = WAY, facing = Vector3.ZERO):
	var found = await judge.watch(clip.animation, way * clip.speed, facing)
	title = "%s in %s" % [title, clip.animation]
	check_at_least(found.right_clip, 0.9, title + ": the share of frames in that clip")
	check_at_most(found.height_error, 0.1, title + ": the error of the joints' heights")
	check_at_most(found.heading, 25.0, title + ": the heading")
	check_at_most(found.slide, 0.1, title + ": the slide")
	return found
