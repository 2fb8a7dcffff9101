extends "cast.gd"
## Choosing among the nodes of a group.


func _watcher():
	var actor = plain()
	actor.go_live()
	actor.look.random_seed = 1
	actor.look.attention_group = "sights"
	return actor


func _sight(point):
	var node = marker(point)
	node.add_to_group("sights")
	return node


func _solid(body, parent, point, size):
	var shape = CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.position = point
	parent.add_child(body)
	return body


func test_it_dwells_on_each_in_view_and_moves_on():
	var actor = _watcher()
	var near = _sight(actor.point_at(40, 0, 1))
	var far = _sight(actor.point_at(-40, 0, 4))
	_sight(actor.point_at(120, 0))
	_sight(actor.point_at(0, 0, 8))
	_sight(actor.point_at(0, 0)).hide()
	_sight(actor.point_at(0, 0)).reparent(actor.skeleton)
	var order = []
	actor.look.attention_changed.connect(func(node): order.append(node))
	await frames(90)
	check_equal(order, [near], "the nearest first")
	check_at_most(actor.gaze_miss(near.position), 0.5, "it is looked at")
	await frames(540)
	check_equal(order.slice(0, 4), [near, far, near, far], "in turn")
	check_at_most(order.size(), 6, "changes in ten seconds")


func test_priority_and_a_given_target_come_first():
	var actor = _watcher()
	_sight(actor.point_at(0, 0, 1))
	await frames(20)
	var urgent = _sight(actor.point_at(50, 0, 5))
	urgent.set_meta("look_priority", 5)
	await frames(20)
	check_equal(actor.look.get_watched_node(), urgent, "a higher priority interrupts")
	var given = marker(actor.point_at(-50, 0))
	actor.look.start_lookat(given)
	await frames(120)
	check_at_most(actor.gaze_miss(given.position), 0.5, "a given target wins")
	actor.look.stop_lookat()
	await frames(20)
	check_equal(actor.look.get_watched_node(), urgent, "attention resumes")
	urgent.free()
	await frames(20)
	check(actor.look.is_looking(), "it moves on from a freed node")


func test_walls_block_the_sight_but_bodies_do_not_hide_their_own():
	var actor = _watcher()
	_solid(AnimatableBody3D.new(), actor.skeleton, Vector3(0, 1.6, 0.4), Vector3.ONE * 0.3)
	var person = _solid(CharacterBody3D.new(), self, Vector3(0, 1.6, 4), Vector3.ONE * 0.6)
	var face = _sight(person.position)
	face.reparent(person)
	var wall = _solid(StaticBody3D.new(), self, Vector3(0, 1.6, 2), Vector3(3, 3, 0.1))
	await frames(30)
	check(not actor.look.is_looking(), "hidden by the wall")
	wall.free()
	await frames(30)
	check_equal(actor.look.get_watched_node(), face, "in sight")


func test_in_a_throng_it_sees_the_nearest_and_a_far_one_of_high_priority():
	var actor = _watcher()
	for index in 300:
		_sight(actor.point_at(index % 60 - 30, 0, 1.5 + index * 0.01))
	var nearest = _sight(actor.point_at(0, 0, 1))
	await frames(20)
	check_equal(actor.look.get_watched_node(), nearest, "the nearest")
	var urgent = _sight(actor.point_at(50, 0, 5))
	urgent.set_meta("look_priority", 5)
	await frames(20)
	check_equal(actor.look.get_watched_node(), urgent, "the far one")
