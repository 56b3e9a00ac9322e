package sim

import (
	"math"
	"time"

	"hanoibot/driver"
)

// meter judges speed and acceleration as an outside observer would, from the
// positions on each tick. The differences between samples are averages, so
// they pass a limit only if the motion itself did.
type meter struct {
	at       time.Duration
	last     driver.Joints
	lastStep driver.Joints
}

// rest accounts for the ticks on which the machine stood still since the last
// sample. After two, more make no difference.
func (t *meter) rest(m *Machine) {
	joints := m.commanded()
	for range min((m.clock.Now()-t.at)/tick, 2) {
		t.sample(m, &joints)
	}
	t.at = m.clock.Now().Truncate(tick)
}

func (t *meter) sample(m *Machine, joints *driver.Joints) {
	const (
		tickS = float64(tick) / float64(time.Second)
		// A stroke that is planned to a limit passes it by float64's rounding.
		share, least = 1 + 1e-6, 1e-9
	)
	for j := range m.limits {
		limit := &m.limits[j]
		step := joints[j] - t.last[j]
		if math.Abs(step) > limit.SpeedPerS*(tickS*share)+least {
			m.fail(crashf(TooFast, m.table.held.number, "%s moved at %.1f %s/s, and its limit is %g",
				limit.Name, math.Abs(step)/tickS, limit.Unit, limit.SpeedPerS))
		}
		if change := math.Abs(step - t.lastStep[j]); change > limit.AccelPerS2*(tickS*tickS*share)+least {
			m.fail(crashf(TooSudden, m.table.held.number, "%s accelerated at %.1f %s/s², and its limit is %g",
				limit.Name, change/(tickS*tickS), limit.Unit, limit.AccelPerS2))
		}
		t.last[j], t.lastStep[j] = joints[j], step
	}
	t.at = m.clock.Now()
}
