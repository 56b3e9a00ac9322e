package grbl

// The real-time bytes that override the program.
const (
	firstOverride = 0x90
	feedBytes     = 0x90 // back to 100%, then +10, −10, +1, −1
	rapidBytes    = 0x95 // 100%, 50%, 25%
	spindleBytes  = 0x99 // as for the feed
	stopSpindle   = 0x9E
	toggleFlood   = 0xA0
)

// overrides are percentages.
type overrides struct{ feed, rapid, spindle int }

var noOverrides = overrides{100, 100, 100}

func (b *Board) override(bits uint32) {
	sent := func(c int) bool { return bits>>(c-firstOverride)&1 != 0 }
	nudge := func(percent, first int) int {
		if sent(first) {
			percent = 100
		}
		for i, by := range [...]int{10, -10, 1, -1} {
			if sent(first + 1 + i) {
				percent += by
			}
		}
		return min(max(percent, 10), 200)
	}
	was := b.overrides
	b.overrides.feed, b.overrides.spindle = nudge(was.feed, feedBytes), nudge(was.spindle, spindleBytes)
	for i, percent := range [...]int{100, 50, 25} {
		if sent(rapidBytes + i) {
			b.overrides.rapid = percent
		}
	}
	if b.overrides != was {
		b.untilOverrides = 0
		b.replan()
	}
	if b.overrides.spindle != was.spindle && b.state == idle {
		b.commandSpindle(b.gcode.outputs)
	}

	if s := &b.suspend; sent(stopSpindle) && b.state == holding {
		switch s.spindle {
		case spindleRuns:
			s.spindle = spindleStops
		case spindleStopped:
			s.spindle = spindleRestarts
		}
	}
	if sent(toggleFlood) && (b.state == idle || b.state == running || b.state == holding || b.state == jogging) {
		b.gcode.coolant = !b.gcode.coolant
		b.commandCoolant(b.gcode.coolant)
	}
}
