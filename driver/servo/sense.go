package servo

import (
	"context"

	"hanoibot/driver"
	"hanoibot/driver/backend"
)

// holdingLoad is the share of full drive that shows a disc: half of what a claw
// is limited to, and well above the friction of jaws at rest.
const holdingLoad = 0.15

// HasSensor implements [driver.Tool].
func (c *Claw) HasSensor() bool { return c.senses }

// Sense implements [driver.Tool]. Jaws that hold a disc stand wider than they
// were sent, and push. A servo that is off feels nothing; homing opens its jaws.
func (c *Claw) Sense(context.Context) (bool, error) {
	measuring, ok := c.bank.(backend.MeasuringBank)
	if !c.senses || !ok {
		return false, driver.ErrNoSensor
	}
	if !c.awake {
		return false, nil
	}
	steps, err := measuring.Measure()
	if err != nil {
		c.awake = false
		return false, err
	}
	return c.scale.position(steps[0]) > c.widthMM && measuring.Load(0) >= holdingLoad, nil
}
