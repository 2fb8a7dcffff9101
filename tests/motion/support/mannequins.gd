extends "playing.gd"
## The base of suites that play the generated mannequin, and so need no real data.

const Mannequin = preload("res://motion/mannequin/mannequin.gd")
const Performer = preload("res://tests/reliability/support/performer.gd")

static var _loops


## An idle, a walk, a run and the action "strike".
static func loops():
	if _loops == null:
		_loops = Performer.library()
		Performer.bake(_loops)
	return _loops


## Makes it the suite's `body`, with its `query` and `skeleton`.
func cast(new_body, parent = self):
	parent.add_child(Actors.dress(new_body, Mannequin.model(), loops()))
	return turn_to(new_body)


func turn_to(other):
	body = other
	query = Actors.query_of(body)
	skeleton = Actors.skeleton_of(body)
	return body


## Calls `work` with the delta in every frame, for as long as `node` lasts.
func each_frame(node, work):
	var script = GDScript.new()
	script.source_code = "extends Node\nvar work\nfunc _process(delta): work.call(delta)"
	script.reload()
	var runner = script.new()
	runner.work = work
	node.add_child(runner)
	return runner


## Each frame's toes as they are drawn: a bone attachment keeps the skeleton's last pose.
func drawn_toes(count):
	var holders = TOES.map(func(_toe): return BoneAttachment3D.new())
	for side in 2:
		holders[side].bone_name = TOES[side]
		skeleton.add_child(holders[side])
	await frames(2)
	var toes = []
	var look = func(): toes.append(holders.map(func(holder): return holder.global_position))
	# A timer's turn comes after the frame's last skeleton update.
	while toes.size() < count:
		await get_tree().create_timer(0.0).timeout
		look.call()
		await frames(1)
	holders.map(func(holder): holder.free())
	return toes


## The mean speed of the slower toe over the ground, in cm/s.
func drawn_slide(count, ground_velocity = Vector3.ZERO):
	var toes = await drawn_toes(count)
	var speed = func(frame, side):
		var velocity = (toes[frame][side] - toes[frame - 1][side]) * 60 - ground_velocity
		return Vector2(velocity.x, velocity.z).length() * 100
	var slower = func(frame): return min(speed.call(frame, 0), speed.call(frame, 1))
	return Gait.mean(range(1, count).map(slower))
