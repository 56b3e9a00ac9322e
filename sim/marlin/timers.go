package marlin

import "time"

// This file is what the firmware does unasked. The board sleeps until one of
// these would change something, so an idle one costs nothing.

const (
	// fanPoll is how often the wanted fan speed is handed to the software PWM,
	// which takes it up at the start of its next period.
	fanPoll   = 100 * time.Millisecond
	pwmTicks  = 127
	pwmPeriod = pwmTicks * tick

	waitAfter = time.Second

	// The firmware pauses for 2 ms after each of the two temperatures.
	temperaturesTime = 4 * time.Millisecond
	temperatures     = " T:25.00 /0.00 B:25.00 /0.00 @:0 B@:0\n"
)

type timers struct {
	blipEnd          time.Duration // 0 once the fan's blip at boot is over
	fanPollAt, pwmAt time.Duration // the next poll, and the next period
	polledSpeeds     [maxFans]uint8
	onTicks          [maxFans]int // of this period

	idleLimit, movedAt time.Duration
	released           bool

	reportEvery, reportAt time.Duration
	// heardAt is the last line or "wait", and activeAt the last byte or "ok".
	heardAt, activeAt time.Duration
}

func (b *Board) runTimers() {
	now := b.clock.Now()
	b.runFans()
	if len(b.blocks) > 0 {
		b.movedAt, b.released = b.millis(), false
	}
	if now >= b.releaseAt() {
		b.released = true
		b.setMotors(allAxes, false)
	}
	if b.reportEvery > 0 && now >= b.reportAt+temperaturesTime {
		b.reportAt += b.reportEvery
		b.send(temperatures)
	}
	if now >= b.keepaliveAt() {
		b.busyAt = b.millis() + b.keepalive
		b.send("echo:busy: processing\n")
	}
	if now >= b.waitAt() {
		b.heardAt = b.millis()
		b.send("wait\n")
	}
}

func (b *Board) nextTimer() time.Duration {
	next := min(b.nextFanChange(), b.releaseAt(), b.keepaliveAt(), b.waitAt())
	if b.reportEvery > 0 {
		next = min(next, b.reportAt+temperaturesTime)
	}
	return next
}

func (b *Board) releaseAt() time.Duration {
	if b.released || b.idleLimit == 0 || len(b.blocks) > 0 {
		return never
	}
	return b.movedAt + b.idleLimit
}

func (b *Board) keepaliveAt() time.Duration {
	if b.running == nil || b.keepalive == 0 || b.deaf {
		return never
	}
	if b.reportEvery > 0 && b.busyAt >= b.reportAt {
		return max(b.busyAt, b.reportAt+temperaturesTime)
	}
	return b.busyAt
}

func (b *Board) waitAt() time.Duration {
	if !b.config.SayWait || len(b.queue) > 0 {
		return never
	}
	return max(b.heardAt+waitAfter, b.activeAt+tick)
}

// wantedSpeeds are those of the oldest move, so M106 keeps its place among the moves.
func (b *Board) wantedSpeeds() [maxFans]uint8 {
	if len(b.blocks) > 0 {
		return b.blocks[0].fanSpeeds
	}
	return b.fanSpeeds
}

func dutyTicks(speed uint8) int { return max(0, int(speed)-1) * 255 / 254 / 2 }

func (b *Board) runFans() {
	now := b.clock.Now()
	if now >= b.pwmAt {
		b.pwmAt = nextBeat(b.pwmAt, pwmPeriod, now)
		for fan, speed := range b.polledSpeeds {
			b.onTicks[fan] = dutyTicks(speed)
		}
	}
	if now >= b.fanPollAt {
		b.fanPollAt = nextBeat(b.fanPollAt, fanPoll, now)
		// Polls that would have changed nothing were slept through.
		if now == b.fanPollAt-fanPoll {
			b.polledSpeeds = b.wantedSpeeds()
		}
	}
	if now < b.blipEnd {
		return
	}
	b.blipEnd = 0
	for fan := range min(b.config.Fans, maxFans) {
		b.setFan(fan, now < b.fanOffAt(fan))
	}
}

func (b *Board) fanOffAt(fan int) time.Duration {
	return b.pwmAt - pwmPeriod + time.Duration(b.onTicks[fan])*tick
}

func (b *Board) nextFanChange() time.Duration {
	if b.blipEnd != 0 {
		return b.blipEnd
	}
	next := never
	if b.wantedSpeeds() != b.polledSpeeds {
		next = b.fanPollAt
	}
	for fan := range min(b.config.Fans, maxFans) {
		ticks := b.onTicks[fan]
		chopped := ticks > 0 && ticks < pwmTicks
		if chopped && b.fanOn[fan] {
			next = min(next, b.fanOffAt(fan))
		} else if chopped || ticks != dutyTicks(b.polledSpeeds[fan]) {
			next = min(next, b.pwmAt)
		}
	}
	return next
}
