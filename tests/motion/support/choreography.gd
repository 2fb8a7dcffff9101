extends RefCounted
## Clips for a generated creature, whose true speeds are known.

const WALK_SPEED = 1.2
const RUN_SPEED = 3.2
const KEYS_PER_SECOND = 30
const USUAL = {
	velocity = Vector3.ZERO,
	seconds = 1.0,
	cycles = 1,
	## The share of a cycle that a foot is down, and how high it then rises.
	duty = 0.6,
	lift = 0.12,
	## What takes the creature along: "Root", "Hips", "Armature", or nothing.
	carrier = "",
	## In radians: the hips from the front, and the most that the chest bows and the body topples.
	twist = 0.0,
	bow = 0.02,
	topple = 0.0,
	height = 0.0,
	loop_mode = Animation.LOOP_NONE,
}

var _creature


func _init(creature):
	_creature = creature


func idle():
	return clip({seconds = 2.0})


func walk(style = {}):
	return clip(style.merged({velocity = Vector3.BACK * WALK_SPEED}))


func run(style = {}):
	return clip(
		style.merged(
			{velocity = Vector3.BACK * RUN_SPEED, seconds = 2 / 3.0, duty = 0.35, lift = 0.25}
		)
	)


## The locomotion among the other clips that a download has.
func pack(carrier = ""):
	return {
		Attack = clip({bow = 0.7, seconds = 0.8}),
		Dance = clip({velocity = Vector3.RIGHT * 0.4, bow = 0.4, lift = 0.2}),
		Death = clip({topple = PI / 2, seconds = 1.5}),
		Idle = idle(),
		Run = run({carrier = carrier}),
		Walk = walk({carrier = carrier}),
	}


static func library_of(clips):
	var library = AnimationLibrary.new()
	for name in clips:
		library.add_animation(name, clips[name])
	return library


func clip(own_style):
	var style = own_style.merged(USUAL)
	var animation = Animation.new()
	animation.length = style.seconds * style.cycles
	animation.loop_mode = style.loop_mode
	var key = func(path, type, time, value):
		if animation.find_track(path, type) < 0:
			animation.track_set_path(animation.add_track(type), path)
		animation.track_insert_key(animation.find_track(path, type), time, value)
	var count = roundi(animation.length * KEYS_PER_SECOND)
	for index in count + 1:
		var time = animation.length * index / count
		var moves = _moves(style, time)
		for joint in _creature.joints:
			var path = "Armature/Skeleton3D:" + _creature.bone_name(joint)
			var local = _creature.local(joint, moves)
			key.call(path, Animation.TYPE_POSITION_3D, time, local.origin)
			key.call(path, Animation.TYPE_ROTATION_3D, time, local.basis.get_rotation_quaternion())
		if style.carrier == "Armature":
			var travel = _creature.placement() * _creature.frame * (style.velocity * time)
			key.call("Armature", Animation.TYPE_POSITION_3D, time, travel)
	return animation


## For each joint, what takes it from its rest to its pose.
func _moves(style, time):
	var phase = time / style.seconds
	var crouch = 0.09 if style.velocity and not _creature.traits.pegs else 0.01
	var hips = _turn("Hips", Basis(Vector3.UP, style.twist))
	hips.origin.y -= crouch + 0.005 * sin(2 * TAU * phase)
	var bow = style.bow * (0.5 - 0.5 * cos(TAU * phase))
	var own = {Root = Transform3D(), Hips = hips}
	if _creature.traits.leg_count <= 2:
		own.Spine = (
			hips * _turn("Spine", Basis(Vector3.UP, -style.twist) * Basis(Vector3.RIGHT, bow))
		)
	else:
		own.Neck = hips * _turn("Neck", Basis(Vector3.RIGHT, bow))
	for leg in _creature.legs:
		own.merge(_leg_moves(leg, hips, _step(style, fposmod(phase + leg.delay, 1.0))))
	var travel = style.velocity * time if style.carrier in ["Root", "Hips"] else Vector3.ZERO
	var whole = Transform3D(Basis(Vector3.BACK, style.topple * minf(1.5 * phase, 1.0)), travel)
	whole.origin.y += style.height
	var moves = {}
	for joint in _creature.joints:
		moves[joint] = whole * own[joint] if joint in own else moves[_creature.joints[joint].parent]
	if style.carrier != "Root":
		moves.Root = Transform3D()
	return moves


## A foot's way from its rest: evenly back along the ground, then forward through the air.
func _step(style, phase):
	var stride = style.velocity * style.seconds * style.duty
	if phase < style.duty or not style.velocity:
		return stride * (0.5 - phase / style.duty)
	var swing = (phase - style.duty) / (1 - style.duty)
	return stride * (smoothstep(0, 1, swing) - 0.5) + Vector3.UP * style.lift * sin(PI * swing)


func _leg_moves(leg, hips, step):
	var rest_hip = _creature.place(leg.hip)
	var hip = hips * rest_hip
	if _creature.traits.pegs:
		var sole = rest_hip * Vector3(1, 0, 1)
		return {leg.hip: _aim(rest_hip, sole, hip, sole + step * Vector3(1, 0, 1))}
	var rest_knee = _creature.place(leg.knee)
	var rest_ankle = _creature.place(leg.ankle)
	var ankle = rest_ankle + step
	var thigh = rest_hip.distance_to(rest_knee)
	var shin = rest_knee.distance_to(rest_ankle)
	var span = minf(hip.distance_to(ankle), thigh + shin)
	var along = (thigh * thigh - shin * shin + span * span) / (2 * span)
	var way = hip.direction_to(ankle)
	var aside = leg.bend.slide(way).normalized() * sqrt(maxf(thigh * thigh - along * along, 0))
	var knee = hip + way * along + aside
	return {
		leg.hip: _aim(rest_hip, rest_knee, hip, knee),
		leg.knee: _aim(rest_knee, rest_ankle, knee, ankle),
		leg.ankle: Transform3D(Basis(), step),
	}


func _turn(joint, turn):
	return Transform3D(turn, _creature.place(joint) - turn * _creature.place(joint))


## Takes a bone that lay between the first two places to start at the third, toward the fourth.
func _aim(rest_start, rest_end, start, end):
	var turn = Basis(Quaternion(rest_start.direction_to(rest_end), start.direction_to(end)))
	return Transform3D(turn, start - turn * rest_start)
