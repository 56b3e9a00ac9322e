package control

// CheckedBy names what checks the discs on this rig. It is empty, and not nil,
// for a rig that moves them blind. Any goroutine may call it.
func (c *Controller) CheckedBy() []string {
	rig, names := c.config.Rig, []string{}
	if rig.Camera != nil {
		names = append(names, "camera")
	}
	if rig.Driver != nil && rig.Driver.Sensor != nil {
		names = append(names, "sensor")
	}
	return names
}
