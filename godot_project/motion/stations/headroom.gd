extends "station.gd"
## A character that ducks under a roof with no tags: a custom feature asks for a low head.

const HeadHeight = preload("head_height.gd")

const ROOF := 1.5
const ROOF_LENGTH := 1.6
const END := 4.0

var _walker: MMCharacter
var _query: MMQuery
var _way := 1.0


func _init() -> void:
	title = "Custom feature"
	hint = "A GDScript feature matches the head's height to the room above it."
	account = "the head was at least {open} m up in the open, and at most {under} m under the roof"


func _ready() -> void:
	Props.block(self, Vector3(2.4, 0.12, ROOF_LENGTH), Vector3(0, ROOF + 0.06, 0), Props.ACCENT)
	for x: float in [-1.1, 1.1]:
		Props.block(self, Vector3(0.2, ROOF, 0.2), Vector3(x, ROOF / 2.0, 0))
	var model := Mannequin.model(Color("3aa7a3"))
	_walker = add_extra(Cast.character(model, _library(model), ROOF - 0.1), Vector3.FORWARD * END)
	_query = Cast.query_of(_walker)


func _physics_process(_delta: float) -> void:
	if _walker.position.z * _way > END:
		_way = -_way
	_walker.desired_velocity = Vector3(-0.3 * _walker.position.x, 0, _way).normalized()
	var is_low := absf(_walker.position.z + 0.3 * _way) < ROOF_LENGTH / 2.0 + 0.8
	_query.set_meta("headroom", ROOF if is_low else INF)


func tour() -> Dictionary:
	var figures := {"open": INF, "under": 0.0}
	var watch := func() -> void:
		var head := to_local(_query.get_bone_transform("Head").origin)
		if absf(head.z) < ROOF_LENGTH / 2.0:
			figures.under = maxf(figures.under, head.y)
		elif absf(head.z) > 3.0:
			figures.open = minf(figures.open, head.y)
	await steer(Vector3.ZERO, 10.0, watch)
	return figures


## The preset's features come from a first bake.
func _library(model: Node3D) -> MMLibrary:
	var library := MMLibrary.new()
	library.mirror = true
	library.animations = AnimationLibrary.new()
	for clip: String in ["idle", "stroll", "walk", "walk_turn_180", "crouch_idle", "crouch_walk"]:
		library.animations.add_animation(
			clip, cast.mannequin_library.animations.get_animation(clip)
		)
		# The bake leaves a crouch out, unless an MMClip brings it in.
		if clip.begins_with("crouch"):
			library.clips.append(MMClip.new())
			library.clips[-1].animation = clip
	library.bake(model.get_node("%GeneralSkeleton"))
	var features := library.get_preset_features()
	features.append(HeadHeight.new())
	library.features = features
	library.bake(model.get_node("%GeneralSkeleton"))
	return library
