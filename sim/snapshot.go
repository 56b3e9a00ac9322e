package sim

import (
	"fmt"
	"slices"

	"hanoibot/driver"
)

// Snapshot is a machine and its set as a loss of power leaves them.
type Snapshot struct {
	Joints driver.Joints `json:"joints"`
	// Stacks lists the discs on A, B and C, each from the bottom up. A fall may
	// have left a larger one on a smaller.
	Stacks [3][]int `json:"stacks"`
	// OffCentreMM holds how far in x and y a disc lies from its peg's axis, if at all.
	OffCentreMM map[int][2]float64 `json:"off_centre_mm,omitempty"`
	// Lying lists the discs on the table.
	Lying []int `json:"lying,omitempty"`
	// Stuck is the disc that sticks to the tool, or 0.
	Stuck int `json:"stuck,omitempty"`
}

// OnChange has f called whenever a disc has changed its place, and on a crash,
// before any driver can learn of that. It must not sleep.
func (m *Machine) OnChange(f func()) { m.onChange = f }

func (m *Machine) changed() {
	if m.onChange != nil {
		m.onChange()
	}
}

// Snapshot says what would be left if the power went now: the held disc has
// fallen, unless it sticks. A machine that has crashed has been freed by hand.
func (m *Machine) Snapshot() Snapshot {
	t := *m.table
	for i := range t.pegs {
		t.pegs[i].discs = slices.Clip(t.pegs[i].discs)
	}
	if t.held.number != 0 && !t.stuck {
		t.fall(m.pose)
	}
	s := Snapshot{Joints: m.joints, Lying: slices.Clone(t.lying), Stuck: t.held.number, OffCentreMM: map[int][2]float64{}}
	if m.crash != nil {
		s.Joints = m.freed()
	}
	for i, p := range t.pegs {
		for _, d := range p.discs {
			s.Stacks[i] = append(s.Stacks[i], d.number)
			if d.offCentre != (vector{}) {
				s.OffCentreMM[d.number] = [2]float64{d.offCentre.x, d.offCentre.y}
			}
		}
	}
	return s
}

// Astray lists the discs that no position can describe: those on the tool, on
// the table, and on a smaller disc.
func (s Snapshot) Astray() []int {
	astray := slices.Clone(s.Lying)
	if s.Stuck != 0 {
		astray = append(astray, s.Stuck)
	}
	for _, stack := range s.Stacks {
		for level := 1; level < len(stack); level++ {
			if stack[level] > slices.Min(stack[:level]) {
				astray = append(astray, stack[level])
			}
		}
	}
	return astray
}

// Put has a person take a disc from wherever it is, and centre it in its place
// in a peg's stack. The pegs count from 0.
func (s *Snapshot) Put(disc, peg int) {
	same := func(other int) bool { return other == disc }
	for i := range s.Stacks {
		s.Stacks[i] = slices.DeleteFunc(s.Stacks[i], same)
	}
	s.Lying = slices.DeleteFunc(s.Lying, same)
	if s.Stuck == disc {
		s.Stuck = 0
	}
	delete(s.OffCentreMM, disc)
	level := 0
	for level < len(s.Stacks[peg]) && s.Stacks[peg][level] > disc {
		level++
	}
	s.Stacks[peg] = slices.Insert(s.Stacks[peg], level, disc)
}

// Restore sets a new machine up as the snapshot has it. A person has moved the
// tool away if a disc is in its place, and has laid an arm that went limp on its rest.
func (m *Machine) Restore(s Snapshot) error {
	t, _ := newTable(m.rig, [3][]int{})
	var seen []int
	var err error
	take := func(number int) disc {
		if number < 1 || number > len(t.set.DiscDiametersMM) || slices.Contains(seen, number) {
			err = fmt.Errorf("disc %d is listed twice, or is not in the set", number)
			return disc{}
		}
		seen = append(seen, number)
		off := s.OffCentreMM[number]
		return disc{number, t.set.DiscDiametersMM[number-1] / 2, vector{off[0], off[1]}}
	}
	for i, stack := range s.Stacks {
		for _, number := range stack {
			t.pegs[i].discs = append(t.pegs[i].discs, take(number))
		}
	}
	for _, number := range s.Lying {
		t.lying = append(t.lying, take(number).number)
	}
	if s.Stuck != 0 {
		t.held, t.stuck = take(s.Stuck), true
	}
	if err != nil {
		return err
	}
	t.measureHeight()
	m.table = t
	m.Place(s.Joints)
	if m.rig.Driver != nil && m.rig.Machine.RestDeg != nil || t.collide(m.pose, m.toolCentre()) != nil {
		m.Place(m.freed())
	}
	return nil
}

// freed is where a person puts the joints to get the tool out of the set.
func (m *Machine) freed() driver.Joints {
	if m.rig.Machine.RestDeg != nil {
		return Capabilities(m.rig).Home
	}
	joints, lift := m.joints, len(m.limits)-1
	joints[lift] = max(joints[lift], m.rig.ClearHeightMM())
	for j, limit := range m.limits {
		joints[j] = min(max(joints[j], limit.Min), limit.Max)
	}
	return joints
}
