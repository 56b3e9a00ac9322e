package pins

import "periph.io/x/conn/v3/gpio"

// This file is a pin as the parts on it see it, and as a test does.

// Level is the voltage on the pin. Unlike Read, it changes nothing.
func (p *Pin) Level() gpio.Level {
	p.Refresh()
	return p.level
}

// Driven reports whether the pin is an output.
func (p *Pin) Driven() bool { return p.driven }

// Leave drives the pin as a program that has since crashed left it.
func (p *Pin) Leave(level gpio.Level) {
	p.reclaim(unclaimed)
	p.drive(level)
}

// Watch calls f at each change of level, however brief. It must not sleep.
func (p *Pin) Watch(f func(gpio.Level)) { p.watchers = append(p.watchers, f) }

// SwitchToGround wires a contact between the pin and ground. The pin looks at it
// whenever it is read or refreshed.
func (p *Pin) SwitchToGround(closed func() bool) {
	p.contacts = append(p.contacts, closed)
	p.Refresh()
}

// Refresh works out the level anew. A contact calls it on changing, so that the
// edge is seen even if nobody is reading.
func (p *Pin) Refresh() {
	grounded := false
	for _, closed := range p.contacts {
		grounded = grounded || closed()
	}
	shorted := grounded && p.driven && p.output == gpio.High
	if shorted && !p.shorted {
		p.header.breachf("%s is driven high while its switch shorts it to ground", p.Name())
	}
	p.shorted = shorted

	switch {
	case grounded:
		p.become(gpio.Low)
	case p.driven:
		p.become(p.output)
	case p.pull != gpio.Float: // A floating pin keeps its charge.
		p.become(p.pull == gpio.PullUp)
	}
}

func (p *Pin) drive(level gpio.Level) {
	p.driven, p.output = true, level
	p.Refresh()
}

func (p *Pin) become(level gpio.Level) {
	if level == p.level {
		return
	}
	p.level = level
	if p.edge == gpio.BothEdges || p.edge == gpio.RisingEdge && level == gpio.High || p.edge == gpio.FallingEdge && level == gpio.Low {
		p.edges = min(p.edges+1, edgeQueue)
	}
	for _, watcher := range p.watchers {
		watcher(level)
	}
}
