extends RefCounted
## The downloaded characters, and what each should do. The clips and the feet are model-labelled,
## from the files' names and pictures. A `*` in a bone's name stands for each side.

const QUATERNIUS = "packs/quaternius/"
const MESH2MOTION = "packs/mesh2motion/"
## The file, the idle, the gaits from the slowest up, and the feet that can be planted.
const MODELS = {
	crab = [QUATERNIUS + "Crab.glb", "Idle", ["Walk"], []],
	cyberpunk = [QUATERNIUS + "Cyberpunk.glb", "Idle_Neutral", ["Walk", "Run"], ["Foot.*"]],
	two_legs = [QUATERNIUS + "Enemy_2Legs.glb", "Idle", ["Walk", "Run"], ["Foot.*"]],
	horse = [QUATERNIUS + "Horse.glb", "Idle", ["Walk", "Gallop"], ["FF.*", "FFB.*"]],
	knight = [QUATERNIUS + "KnightCharacter.glb", "Idle", ["Walking", "Run"], ["Foot.*"]],
	platformer = [QUATERNIUS + "Platformer.glb", "Idle", ["Walk", "Run"], ["Foot.*"]],
	expressive = [QUATERNIUS + "RobotExpressive.glb", "Idle", ["Walking", "Running"], ["Foot.*"]],
	snake = [QUATERNIUS + "Snake.glb", "Snake_Idle", ["Snake_Walk"], []],
	spider =
	[
		QUATERNIUS + "Spider.glb",
		"Spider_Idle",
		["Spider_Walk"],
		["FrontFoot.L", "FrontFoot2.R", "MidFrontFoot.*", "MidBackFoot.*", "BackFoot.*"]
	],
	trex = [QUATERNIUS + "Trex.glb", "TRex_Idle", ["TRex_Walk", "TRex_Run"], ["BackFoot.*"]],
	soldier = ["packs/kenney_soldier/character-soldier.glb", "idle", ["walk", "sprint"], []],
	godot_robot = ["packs/godot_platformer/player.glb", "idle", ["walk", "run"], ["*-foot"]],
	godot_enemy =
	["packs/godot_platformer/enemy.glb", "idle", ["walk"], ["*-frontleg001", "*-backleg001"]],
	bird = [MESH2MOTION + "bird-animations.glb", "Idle", ["Walk"], ["Toes_*"]],
	dragon =
	[MESH2MOTION + "dragon-animations.glb", "Idle", ["Walk"], ["front_toes_*", "back_toes_*"]],
	fox =
	[
		MESH2MOTION + "fox-animations.glb",
		"Idle",
		["Walk", "Run"],
		["Front_Leg_Foot_*", "Back_Leg_Foot_1_*"]
	],
	human =
	[
		MESH2MOTION + "human-base-animations.glb",
		"Idle",
		["Walk", "Jog_Fwd", "Sprint"],
		["DEF-toe.*"]
	],
	kaiju = [MESH2MOTION + "kaiju-animations.glb", "Idle", ["Walk"], ["Back_Leg_Foot_1_*"]],
	long_spider =
	[
		MESH2MOTION + "spider-animations.glb",
		"Idle",
		["Walk"],
		["leg_a_tip_*", "leg_b_tip_*", "leg_c_tip_*", "leg_d_tip_*"]
	],
}


static func path(model):
	return "res://data/" + MODELS[model][0]


## The skeleton's bones that the patterns name.
static func feet(patterns, skeleton):
	var found = []
	for pattern in patterns:
		for side in ["L", "R", "l", "r"]:
			var bone = pattern.replace("*", side)
			if skeleton.find_bone(bone) >= 0 and bone not in found:
				found.append(bone)
	return found


## The report of a clip, by its name after any armature's.
static func clip(report, short_name):
	for one in report.clips:
		if String(one.animation).split("|")[-1] == short_name:
			return one
	return {}
