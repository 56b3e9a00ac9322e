package servo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/backend"
)

const (
	clawName = "the claw"
	// clawSettle is for back ends that have no driver.settle_s.
	clawSettle = 150 * time.Millisecond
)

// Claw is a tool whose jaws a servo closes to each disc's own width. It
// implements [driver.Tool].
//
// A stop leaves closing jaws where they are, and sends opening ones all the way.
type Claw struct {
	clock  driver.Clock
	bank   backend.Bank
	scale  scale
	tool   configs.Tool
	openMM float64
	settle time.Duration
	// interval is the time between signals, or 0 where only the last can be sent.
	interval time.Duration

	// widthMM is what was last sent. It means nothing unless the servo is awake.
	widthMM float64
	awake   bool
	// mayHold says that the jaws were closed, and have not surely opened since.
	mayHold bool
	// senses says that the rig has the servo's load tell whether there is a disc.
	senses bool
}

func clawScale(rig *configs.Rig) scale {
	all := scales(rig)
	return all[len(all)-1]
}

// ClawNotes says where a valid rig's claw falls short of what the rig states.
func ClawNotes(rig *configs.Rig) []string {
	s := clawScale(rig)
	return s.fit(&driver.Joint{Name: s.name, Unit: s.unit, SpeedPerS: rig.Tool.JawSpeedMMPerS})
}

// OpenClaw connects to the claw, and leaves its servo off.
func OpenClaw(ctx context.Context, on *backend.Session) (*Claw, error) {
	rig, d := on.Rig, on.Rig.Driver
	c := &Claw{clock: on.Host.Clock, scale: clawScale(rig), tool: rig.Tool, openMM: rig.ClawOpenMM(), settle: clawSettle, interval: frame / 2}
	c.senses = d.Sensor != nil && d.Sensor.Kind == configs.LoadSensor
	switch {
	case len(d.JointServos()) > 0:
		caps, _ := Capabilities(rig)
		c.settle, c.interval = caps.Settle, sendInterval(rig)
	case c.scale.carrier.Pauses:
		c.interval = 0
	}
	c.settle = max(c.settle, c.touchesAfter(rig))
	var err error
	if c.bank, err = openBank(ctx, on, true, c.scale); err != nil {
		return nil, err
	}
	return c, nil
}

// touchesAfter is how long after their last signal lagging jaws may first touch
// the disc. They creep up to it, the more slowly the less squeeze their own error leaves.
func (c *Claw) touchesAfter(rig *configs.Rig) time.Duration {
	var jaws driver.Joint
	c.scale.fit(&jaws)
	spareMM := max(c.tool.SqueezeMM-restingError(jaws), 0.001)
	delay, lagS, mmPerS := signalDelay(rig), lag.Seconds(), c.scale.topSpeedPerS()
	if c.scale.measures {
		// A bus servo may have half the factory's gain. It gets its signal at once, and the joints their next half a frame later.
		delay, lagS, mmPerS = -frame/2, 2*lagS, min(mmPerS, c.tool.JawSpeedMMPerS)
	}
	return delay + seconds(lagS*math.Log(mmPerS*lagS/spareMM))
}

// Grip implements [driver.Tool].
func (c *Claw) Grip(ctx context.Context, discDiameterMM float64) error {
	widthMM := discDiameterMM - c.tool.SqueezeMM
	if _, err := c.scale.step(widthMM); err != nil {
		return err
	}
	if err := c.Check(); err != nil {
		return err
	}
	c.mayHold = true
	if err := c.moveJaws(ctx, widthMM); err != nil {
		return err
	}
	return driver.Wait(ctx, c.clock, seconds(c.tool.GripS))
}

// Release implements [driver.Tool].
func (c *Claw) Release(ctx context.Context) error {
	if err := c.Open(ctx); err != nil {
		return err
	}
	return driver.Wait(ctx, c.clock, seconds(c.tool.ReleaseS))
}

// Open opens the jaws, and wakes their servo if it is off or has lost its signal.
func (c *Claw) Open(ctx context.Context) error {
	if c.Check() == nil && c.awake && c.widthMM == c.openMM && !c.mayHold {
		return nil
	}
	err := c.moveJaws(ctx, c.openMM)
	if errors.Is(err, driver.ErrStopped) && c.awake && c.widthMM != c.openMM {
		// The driver counts a stopped release as a disc let go.
		if err := c.send(c.openMM); err != nil {
			c.awake = false
			return err
		}
	}
	if err == nil {
		err = c.confirmOpen()
	}
	c.mayHold = c.mayHold && err != nil
	return err
}

// Check fails if there is any sign that the servo has lost its signal.
func (c *Claw) Check() error {
	if !c.awake {
		return nil
	}
	err := c.bank.Check()
	c.awake = err == nil
	return err
}

// Close implements [driver.Tool]. It opens the jaws first, since the gears of a
// servo that is off may keep them shut.
func (c *Claw) Close() error {
	var err error
	if c.mayHold {
		err = c.Open(context.Background())
	}
	if closeErr := closeBank(c.bank, clawName); closeErr != nil {
		return closeErr
	}
	return err
}

// moveJaws returns when they have settled at a width.
func (c *Claw) moveJaws(ctx context.Context, toMM float64) error {
	travel := c.ramp
	if !c.awake {
		travel = c.wake
	}
	err := travel(ctx, toMM)
	if err != nil {
		c.awake = c.awake && !isFault(err)
		return err
	}
	return c.Check()
}

func (c *Claw) wake(ctx context.Context, toMM float64) error {
	step, err := c.scale.step(toMM)
	if err != nil {
		return err
	}
	takes, err := c.bank.Wake(0, step)
	if err != nil {
		return err
	}
	c.awake, c.widthMM = true, toMM
	// The jaws may be anywhere.
	spanMM := c.scale.points[len(c.scale.points)-1] - c.scale.points[0]
	return driver.Wait(ctx, c.clock, max(takes, seconds(spanMM/c.scale.topSpeedPerS()))+c.settle)
}

func (c *Claw) ramp(ctx context.Context, toMM float64) error {
	fromMM := c.widthMM
	travel := seconds(math.Abs(toMM-fromMM) / min(c.tool.JawSpeedMMPerS, c.scale.topSpeedPerS()))
	if c.interval == 0 {
		end := c.clock.Now() + travel + c.settle
		if err := c.send(toMM); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return driver.ErrStopped
		}
		return driver.Wait(ctx, c.clock, end-c.clock.Now())
	}
	// The last width is repeated while the jaws settle, in case it is lost on the wire.
	due := c.clock.Now()
	for played, whole := time.Duration(0), travel+c.settle; played < whole; {
		span := min(c.interval, whole-played)
		played, due = played+span, due+span
		if err := driver.Wait(ctx, c.clock, due-c.clock.Now()); err != nil {
			return err
		}
		due = max(due, c.clock.Now()-forgiven)
		widthMM := toMM
		if played < travel {
			widthMM = fromMM + (toMM-fromMM)*float64(played)/float64(travel)
		}
		if err := c.send(widthMM); err != nil {
			return err
		}
	}
	return nil
}

func (c *Claw) send(widthMM float64) error {
	step, err := c.scale.step(widthMM)
	if err != nil {
		return err
	}
	c.widthMM = widthMM
	return c.bank.Send([]int{step})
}

// confirmOpen refuses measured jaws that have used up half of their gap.
func (c *Claw) confirmOpen() error {
	measuring, ok := c.bank.(backend.MeasuringBank)
	if !ok {
		return nil
	}
	steps, err := measuring.Measure()
	if err == nil {
		if widthMM := c.scale.position(steps[0]); widthMM < c.openMM-c.tool.JawGapMM {
			err = hold(c.bank, fmt.Errorf("the claw opened to %.1f mm and not to %g; free its jaws", widthMM, c.openMM))
		}
	}
	c.awake = err == nil
	return err
}
