extends RefCounted
## The mannequin's gestures, with the sound and the call that go with its strike.

## Of the generated repertoires, the one with the vault, the strike and the wave.
const GESTURES := 3
const VAULT_HEIGHT := 0.8
## The swing begins this many seconds before the marker "hit".
const SWING_TIME := 0.17
## The strike calls `swing` on a node of this name, and plays a sound on the other.
const SWING_NODE := "Swing"
const SOUND_NODE := "Whoosh"


## A step forward and a downward cut with the right hand, which lands at "hit".
static func strike() -> Animation:
	var made := MMLibrary._generate_animations(GESTURES).get_animation("strike")
	var swing := made.get_marker_time("hit") - SWING_TIME
	var calls := made.add_track(Animation.TYPE_METHOD)
	made.track_set_path(calls, SWING_NODE)
	made.track_insert_key(calls, swing, {"method": &"swing", "args": []})
	var sounds := made.add_track(Animation.TYPE_AUDIO)
	made.track_set_path(sounds, SOUND_NODE)
	made.audio_track_insert_key(sounds, swing, noise(0.28, 0.25))
	return made


## With the left hand.
static func wave() -> Animation:
	return MMLibrary._generate_animations(GESTURES).get_animation("wave")


## A swell of noise. `brightness` is from 0 for a thud to 1 for a hiss.
static func noise(seconds: float, brightness: float) -> AudioStreamWAV:
	var sound := AudioStreamWAV.new()
	sound.format = AudioStreamWAV.FORMAT_16_BITS
	sound.mix_rate = 22050
	var count := int(seconds * sound.mix_rate)
	var samples := PackedByteArray()
	samples.resize(2 * count)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var level := 0.0
	for index in count:
		level = lerpf(level, random.randf_range(-1.0, 1.0), brightness)
		var swell := 0.5 - 0.5 * cos(TAU * sqrt(float(index) / count))
		samples.encode_s16(2 * index, int(level * swell * 20000.0))
	sound.data = samples
	return sound
