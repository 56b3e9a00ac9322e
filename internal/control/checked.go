package control

// CheckedBy names what checks the discs on this rig. It is empty, and not nil,
// for a rig that moves them blind. Any goroutine may call it.
func (c *Controller) CheckedBy() []string {
	names := []string{}
	if wiring := c.config.Rig.Driver; wiring != nil && wiring.Sensor != nil {
		names = append(names, "sensor")
	}
	return names
}
