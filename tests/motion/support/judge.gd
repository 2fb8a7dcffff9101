extends Node
## Judges a playing character from outside: against a twin that shows the same clip at the same
## time under an AnimationPlayer. It asks Mien only which clip and time that are.

const Actors = preload("actors.gd")
const Gait = preload("gait.gd")
const SETTLING_FRAMES = 150
const JUDGED_FRAMES = 180
## A foot is down within this share of the model's height of its own lowest place.
const DOWN = 0.012

var body
var skeleton
var query
var height
## The way that the twin faces.
var front = Vector3.BACK

var _twin
var _player
var _feet
var _bones


## `twin` has an AnimationPlayer with the library's clips.
func _init(model, twin, library, feet):
	skeleton = Actors.skeleton_of(model)
	_twin = Actors.skeleton_of(twin)
	_player = twin.find_children("*", "AnimationPlayer", true, false)[0]
	_player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	_feet = feet.map(skeleton.find_bone)
	_bones = range(skeleton.get_bone_count())
	var size = library.get_bake_report().leg_length / 0.85
	add_child(twin)
	add_child(Actors.ground(size))
	body = Actors.dress(MMCharacter.new(), model, library, size)
	add_child(body)
	query = Actors.query_of(body)


## The figures of going at `velocity`, in which the clip named `wanted` should play.
func watch(wanted, velocity, facing = Vector3.ZERO):
	body.desired_velocity = velocity
	body.desired_facing = facing
	if height == null:
		height = _places(_twin_at(wanted, 0.0)).map(func(place): return place.y).max()
	for frame in SETTLING_FRAMES:
		await get_tree().process_frame
	var seen = {right_clip = [], height_error = [], heading = []}
	var feet = []
	while feet.size() < JUDGED_FRAMES:
		await skeleton.skeleton_updated
		if Engine.is_in_physics_frame():
			continue
		var playing = query.get_current_match()
		var own = _places(skeleton)
		var twin = _places(_twin_at(playing.animation, playing.time))
		var errors = _bones.map(func(bone): return absf(own[bone].y - twin[bone].y))
		var way = facing if facing else velocity
		seen.right_clip.append(1.0 if playing.animation == wanted else 0.0)
		seen.height_error.append(Gait.mean(errors) / height)
		seen.heading.append(rad_to_deg(_heading(own, twin).angle_to(way)) if way else 0.0)
		feet.append(_feet.map(func(foot): return own[foot]))
	await get_tree().process_frame
	var found = {slide = _slide(feet) / velocity.length() if velocity else 0.0}
	for figure in seen:
		found[figure] = Gait.mean(seen[figure])
	return found


func _twin_at(animation, time):
	if _player.assigned_animation != animation:
		_twin.reset_bone_poses()
		_player.play(animation, 0.0)
	_player.seek(time, true)
	return _twin


func _places(of):
	return _bones.map(func(bone): return of.global_transform * of.get_bone_global_pose(bone).origin)


## The twin's front, turned by the angle that best lays its joints on the character's.
func _heading(own, twin):
	var flat = Vector3(1, 0, 1)
	var own_centre = own.reduce(func(sum, place): return sum + place) / own.size()
	var twin_centre = twin.reduce(func(sum, place): return sum + place) / twin.size()
	var along = 0.0
	var across = 0.0
	for bone in _bones:
		var from = (twin[bone] - twin_centre) * flat
		var to = (own[bone] - own_centre) * flat
		along += from.dot(to)
		across += from.cross(to).y
	return front.rotated(Vector3.UP, atan2(across, along))


## The mean ground speed of the slowest foot that is down, over the frames that have one.
func _slide(frames):
	var floors = range(_feet.size()).map(
		func(foot): return Gait.percentile(frames.map(func(feet): return feet[foot].y), 0.05)
	)
	var speeds = []
	for frame in range(1, frames.size()):
		var slowest = INF
		for foot in _feet.size():
			var ends = [frames[frame - 1][foot], frames[frame][foot]]
			if maxf(ends[0].y, ends[1].y) < floors[foot] + DOWN * height:
				slowest = minf(slowest, ((ends[1] - ends[0]) * Vector3(1, 0, 1)).length() * 60)
		if slowest < INF:
			speeds.append(slowest)
	return Gait.mean(speeds)
