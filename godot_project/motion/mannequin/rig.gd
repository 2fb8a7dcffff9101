extends RefCounted
## The mannequin's bones, in a T-pose, on Godot's humanoid profile.

const SKELETON_NAME := "GeneralSkeleton"
const SIDES: Array[String] = ["Left", "Right"]
## The sign of X on each side.
const SIGNS: Array[float] = [1.0, -1.0]


static func skeleton() -> Skeleton3D:
	return MMLibrary._generate_skeleton()


## Where each joint is in the model, in the order of the bones.
static func joints() -> Dictionary[String, Vector3]:
	var bones := skeleton()
	var all: Dictionary[String, Vector3] = {}
	for bone in bones.get_bone_count():
		all[bones.get_bone_name(bone)] = bones.get_bone_global_rest(bone).origin
	bones.free()
	return all
