package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/backend"
	"hanoibot/driver/joints"
	"hanoibot/driver/link"
	"hanoibot/driver/tool"
)

// keys is the back end's own part of [driver].
type keys struct {
	CountsPerMM float64 `toml:"counts_per_mm" want:"10..10000,default=100"`
}

// closedLoop is an imaginary board on a serial port. Its two motors always know
// where they are, and take a new target every two milliseconds.
var closedLoop = &backend.Backend{
	Rules: configs.Rules{
		Name: "closed-loop", Takes: []string{"port", "baud"}, Baud: 1000000, Keys: keys{}, Check: check,
		Outputs: []configs.OutputRules{{
			Kind: "relay", Claim: func(w *configs.Wiring, key string, _ configs.Output) { w.Claim(key, "the relay") },
		}},
	},
	Capabilities: capabilities,
	Open: func(_ context.Context, s *backend.Session) (driver.Motion, error) {
		lines, err := link.OpenLines(s.Host, s.Rig.Driver.Port, s.Rig.Driver.Baud)
		if err != nil {
			return nil, err
		}
		m := &motion{lines: lines, clock: s.Host.Clock, countsPerMM: configs.Own[keys](s.Rig.Driver).CountsPerMM}
		m.caps, _ = capabilities(s.Rig, s.Host.Cores)
		return m, m.send("off")
	},
	OpenOutput: func(_ context.Context, s *backend.Session, _ configs.Output) (tool.Output, error) {
		m, ok := s.Motion.(*motion)
		if !ok {
			return nil, backend.ErrNoBoard
		}
		return tool.OutputFunc(func(_ context.Context, on bool) error { return m.send(fmt.Sprint("relay ", on)) }), nil
	},
}

func check(w *configs.Wiring) {
	const mostCounts = 65535
	axes := w.Rig.Machine.Joints()
	if len(axes) != 2 || axes[0].Turns {
		w.Add("driver.kind", "a closed-loop board drives x and z alone; choose another back end")
		return
	}
	for _, axis := range axes {
		if perMM := configs.Own[keys](w.Driver).CountsPerMM; perMM*axis.Max > mostCounts {
			w.Add("driver.counts_per_mm", "%s overflows the board's counter on %s; set the board to %s or less", perMM, axis.Name, math.Floor(mostCounts/axis.Max))
		}
	}
}

func capabilities(rig *configs.Rig, _ int) (caps driver.Capabilities, notes []string) {
	caps = driver.Capabilities{Joints: joints.Stated(rig.Machine), KeepsTiming: true, MeasuresPosition: true, HomesAlone: true}
	for j := range caps.Joints {
		joint := &caps.Joints[j]
		joint.Resolution = 1 / configs.Own[keys](rig.Driver).CountsPerMM
		joint.Tolerance, caps.Home[j] = joint.Resolution, joint.Max
	}
	return caps, nil
}

type motion struct {
	lines       *link.Lines
	clock       driver.Clock
	countsPerMM float64
	caps        driver.Capabilities
	state       driver.State
	playhead    driver.Playhead
}

// send gives the board one command, and notes the position that it answers with. Every line starts with a checksum.
func (m *motion) send(command string) error {
	err := m.lines.Print(fmt.Sprintf("\n%d %s\n", crc32.ChecksumIEEE([]byte(command)), command))
	for end := m.lines.Listened() + 50*time.Millisecond; err == nil && m.lines.Listened() < end; {
		var line string
		var sum uint32
		var x, z int
		line, err = m.lines.Next()
		if n, _ := fmt.Sscan(line, &sum, &x, &z); n == 3 && sum == crc32.ChecksumIEEE(fmt.Append(nil, x, z)) {
			m.state.Joints = driver.Joints{float64(x) / m.countsPerMM, float64(z) / m.countsPerMM}
			return nil
		}
	}
	m.state.Certainty = driver.Unknown
	return cmp.Or(err, errors.New("the board does not answer; check its cable and its supply"))
}

func (m *motion) Capabilities() driver.Capabilities { return m.caps }
func (m *motion) State() driver.State               { return m.state }
func (m *motion) Close() error                      { return errors.Join(m.send("off"), m.lines.Close()) }

// Home lifts first, since the tool may be down over a peg.
func (m *motion) Home(ctx context.Context) error {
	if err := m.send("on"); err != nil {
		return err
	}
	for _, j := range []int{1, 0} {
		if err := m.Nudge(ctx, j, m.caps.Home[j]-m.state.Joints[j], m.caps.Joints[j].SpeedPerS); err != nil {
			return err
		}
	}
	m.state.Certainty = driver.Measured
	return nil
}

// Nudge also lets "hanoi doctor" try each motor.
func (m *motion) Nudge(ctx context.Context, joint int, distanceMM, speedMMPerS float64) error {
	m.state.Certainty = driver.Unknown
	if err := m.send("on"); err != nil {
		return err
	}
	to := m.state.Joints
	to[joint] += distanceMM
	// One cubic from rest to rest peaks at a speed of 1.5·d/t and an acceleration of 6·d/t².
	timeS := max(1.5*math.Abs(distanceMM)/speedMMPerS, math.Sqrt(6*math.Abs(distanceMM)/m.caps.Joints[joint].AccelPerS2))
	return m.Move(ctx, driver.Stroke{{Joints: m.state.Joints}, {Time: time.Duration(timeS*float64(time.Second)) + time.Millisecond, Joints: to}})
}

func (m *motion) Move(ctx context.Context, stroke driver.Stroke) error {
	m.playhead = driver.NewPlayhead(stroke, m.caps.Joints)
	return m.Resume(ctx)
}

func (m *motion) Resume(ctx context.Context) error {
	var to driver.Joints
	for due := m.clock.Now(); !m.playhead.Done(); {
		// A stop ends the context. The playhead then brakes along the path.
		stopped := ctx.Err() != nil
		if stopped && m.playhead.Halted() {
			return driver.ErrStopped
		}
		due += m.playhead.Advance(2*time.Millisecond, stopped, &to)
		m.clock.SleepUntil(due)
		if err := m.send(fmt.Sprintf("go %.0f %.0f", to[0]*m.countsPerMM, to[1]*m.countsPerMM)); err != nil {
			return err
		}
	}
	return nil
}
