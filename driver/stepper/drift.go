package stepper

import "hanoibot/driver"

func (e *engine) origins() (origins []float64) {
	for _, m := range e.motors {
		origins = append(origins, m.origin)
	}
	return origins
}

// driftSince is how far the joints have moved without being told to, since the
// homing that found these origins. An origin is the middle of a motor's play,
// so the flank on which either homing began does not come into it.
func (e *engine) driftSince(origins []float64) (drift driver.Joints) {
	for joint := range origins {
		// On a CoreXY, the other joint's share cancels between the two motors.
		sum, motors := 0.0, 0.0
		for i, before := range origins {
			if m := e.motors[i]; m.weights[joint] != 0 {
				sum, motors = sum+(before-m.origin)/m.weights[joint], motors+1
			}
		}
		drift[joint] = sum / motors
	}
	return drift
}
