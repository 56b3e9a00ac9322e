package planner

import "hanoibot/driver"

// StrokeBetween goes over the whole set, with or without a disc. Each end
// has to be home, the parking place, or the end of one of a plan's strokes.
func (p *Plan) StrokeBetween(from, to driver.Joints) (driver.Stroke, error) {
	return p.shape(from, to, p.rig.ClearHeightMM()+p.marginMM)
}

// Parked is where the rig parks.
func (p *Plan) Parked() driver.Joints {
	if pose := p.rig.Motion.ParkMM; pose != nil {
		return p.machine.Joints(*pose)
	}
	return p.caps.Home
}

// StrokeToPark returns the stroke that takes the empty tool from home, or from the end
// of any move, to where the rig parks.
func (p *Plan) StrokeToPark(from driver.Joints) (driver.Stroke, error) {
	return p.StrokeBetween(from, p.Parked())
}

// StrokeToHome is like StrokeToPark, and leads to where homing ends and a plan starts.
func (p *Plan) StrokeToHome(from driver.Joints) (driver.Stroke, error) {
	return p.StrokeBetween(from, p.caps.Home)
}

// StrokeToFirstGrip is like StrokeToPark. It is for a machine that
// does not stand at home, where the plan's own first stroke starts.
func (p *Plan) StrokeToFirstGrip(from driver.Joints) (driver.Stroke, error) {
	if p.approach == nil {
		return p.StrokeToHome(from)
	}
	return p.StrokeBetween(from, p.approach.End())
}
