extends RefCounted
## Puts characters together: a body, a model, and an MMQuery under its skeleton.

const Assets = preload("assets.gd")
const Mannequin = preload("mannequin/mannequin.gd")

const CHARACTER_LAYER := 2
const HUMAN_HEIGHT := 1.8
const HUMAN_LEG := 0.85

## The player's.
var library: MMLibrary
## The player's, as a person with its legs would be.
var height := HUMAN_HEIGHT
## The player's.
var foot_bones: PackedStringArray
var mannequin_library := Mannequin.baked()

var _assets: Assets
var _model_scale := 1.0


## With no folders, the player is the mannequin.
func _init(asset_folders: PackedStringArray = []) -> void:
	_assets = null if asset_folders.is_empty() else Assets.new(asset_folders)
	library = mannequin_library if is_mannequin() else _assets.baked()
	var report := library.get_bake_report()
	foot_bones = report.get("foot_bones", [])
	var leg: float = report.get("leg_length", HUMAN_LEG)
	# A model in other units than metres is brought to the size of the level.
	_model_scale = 1.0 if leg > 0.2 and leg < 1.3 else 0.7 * HUMAN_LEG / leg
	height = clampf(HUMAN_HEIGHT * leg * _model_scale / HUMAN_LEG, 1.0, 2.0)


func player() -> MMCharacter:
	var model := Mannequin.model() if is_mannequin() else _assets.model()
	model.scale *= _model_scale
	var made := character(model, library, height)
	made.walk_speed *= height / HUMAN_HEIGHT
	made.run_speed *= height / HUMAN_HEIGHT
	return made


func extra(color: Color) -> MMCharacter:
	return character(Mannequin.model(color), mannequin_library)


func is_mannequin() -> bool:
	return _assets == null


func has_tag(tag: String) -> bool:
	return tag in library.get_bake_report().tags


func summary() -> String:
	var report := library.get_bake_report()
	var used: Array = report.clips.filter(func(clip: Dictionary) -> bool: return clip.used)
	var rig := "the mannequin" if library.rig.is_empty() else library.rig.get_file()
	return "%d clips on %s, as %d frames" % [used.size(), rig, report.frames]


static func character(model: Node3D, clips: MMLibrary, tall: float = HUMAN_HEIGHT) -> MMCharacter:
	var body := MMCharacter.new()
	body.collision_layer = CHARACTER_LAYER
	var collider := CollisionShape3D.new()
	collider.name = "Collider"
	collider.shape = CapsuleShape3D.new()
	body.add_child(collider)
	resize(body, tall)
	body.add_child(model)
	var query := MMQuery.new()
	query.library = clips
	if "crouch" in clips.get_bake_report().tags:
		query.excluded_tags = ["crouch"]
	Assets.skeleton_of(model).add_child(query)
	query.get_parent().move_child(query, 0)
	return body


static func resize(body: MMCharacter, tall: float) -> void:
	var collider: CollisionShape3D = body.get_node("Collider")
	var capsule: CapsuleShape3D = collider.shape
	capsule.radius = 0.3
	capsule.height = tall
	collider.position.y = tall / 2.0


static func query_of(body: Node) -> MMQuery:
	return body.find_children("*", "MMQuery", true, false)[0]
