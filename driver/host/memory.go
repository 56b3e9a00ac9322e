package host

import "maps"

// Memory keeps what a back end has learnt about its machine, and cannot ask the
// machine, from one program to the next. Its zero value lasts as long as the program.
type Memory struct {
	// Facts holds a text under each name. Both are stored, so neither may change its meaning.
	Facts map[string]string
	// Stale says that the machine may well have been used for something else since
	// the facts were stored, and that a person is at hand to look.
	Stale bool
	// Store, if set, returns once the facts are on the disk.
	Store func(facts map[string]string) error
}

// Recall is empty for a fact that is not known.
func (m *Memory) Recall(name string) string { return m.Facts[name] }

// Remember returns once a fact is stored. An empty value forgets it, which has to
// succeed before the machine does anything that would make the fact untrue.
func (m *Memory) Remember(name, value string) error {
	if m.Facts[name] == value {
		return nil
	}
	facts := map[string]string{}
	maps.Copy(facts, m.Facts)
	facts[name] = value
	if m.Store != nil {
		if err := m.Store(facts); err != nil {
			return err
		}
	}
	m.Facts = facts
	return nil
}
