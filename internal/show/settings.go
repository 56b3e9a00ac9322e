package show

import (
	"errors"
	"fmt"
	"time"

	"hanoibot/internal/text/explain"
	"hanoibot/internal/text/words"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
)

const (
	slowestSpeed, fastestSimulation = 0.1, 64
	longestRestS                    = 3600
	longestChallenge                = 4095
	hourLayout                      = "15:04"
)

// Settings are the operator's; docs/api.md explains them.
type Settings struct {
	Speed             float64 `json:"speed"`
	Discs             int     `json:"discs"`
	RestS             int     `json:"rest_s"`
	Opens             string  `json:"opens"`
	Closes            string  `json:"closes"`
	CarryOn           bool    `json:"carry_on"`
	RunBlind          bool    `json:"run_blind"`
	Challenges        bool    `json:"challenges"`
	MaxChallengeMoves int     `json:"max_challenge_moves"`
}

type limits struct {
	MinSpeed float64 `json:"min_speed"`
	MaxSpeed float64 `json:"max_speed"`
	MaxDiscs int     `json:"max_discs"`
}

func (s *Show) limits() limits {
	l := limits{slowestSpeed, 1, len(s.config.Rig.Set.DiscDiametersMM)}
	if s.simulated() {
		l.MaxSpeed = fastestSimulation
	}
	return l
}

func (s *Show) defaults() Settings {
	return Settings{Speed: 1, Discs: s.limits().MaxDiscs, RestS: 20, MaxChallengeMoves: 127}
}

func (t Settings) check(l limits) error {
	for _, n := range []struct {
		key                string
		value, least, most float64
	}{
		{"speed", t.Speed, l.MinSpeed, l.MaxSpeed},
		{"discs", float64(t.Discs), 1, float64(l.MaxDiscs)},
		{"rest_s", float64(t.RestS), 0, longestRestS},
		{"max_challenge_moves", float64(t.MaxChallengeMoves), 1, longestChallenge},
	} {
		if !(n.value >= n.least && n.value <= n.most) {
			return fmt.Errorf("%s: %g is out of range; give %g to %g", n.key, n.value, n.least, n.most)
		}
	}
	if t.Opens == "" && t.Closes == "" {
		return nil
	}
	opens, opensErr := timeOfDay("opens", t.Opens)
	closes, closesErr := timeOfDay("closes", t.Closes)
	if opensErr == nil && closesErr == nil && opens == closes {
		return errors.New("the show would open and close at the same time; leave both empty to run all day")
	}
	return errors.Join(opensErr, closesErr)
}

func timeOfDay(key, text string) (time.Duration, error) {
	t, err := time.Parse(hourLayout, text)
	if err != nil {
		return 0, fmt.Errorf(`%s: %s is not a time of day; write it as "09:30", or leave both opens and closes empty`, key, words.Quote(text))
	}
	return sinceMidnight(t), nil
}

func sinceMidnight(t time.Time) time.Duration {
	hour, minute, second := t.Clock()
	return time.Duration(hour*3600+minute*60+second) * time.Second
}

// untilOpen is 0 within the opening hours, which may span midnight.
func (t Settings) untilOpen(now time.Time) time.Duration {
	if t.Opens == "" {
		return 0
	}
	const day = 24 * time.Hour
	opens, closes := must(timeOfDay("", t.Opens)), must(timeOfDay("", t.Closes))
	if sinceOpening := (sinceMidnight(now) - opens + day) % day; sinceOpening >= (closes-opens+day)%day {
		return day - sinceOpening
	}
	return 0
}

// pace is what follows from the speed.
type pace struct {
	// moveS is the mean move in real time, which a fast simulation shortens.
	moveS  float64
	legend legend
}

type legend struct {
	MoveS float64 `json:"move_s"`
	Text  string  `json:"text"`
}

func (s *Show) planTower(discs int, speed float64) (*planner.Plan, error) {
	return s.plan(must(puzzle.Tower(discs, puzzle.A)), must(puzzle.Tower(discs, puzzle.C)), speed)
}

// measure checks settings, and times the whole set under them. Slow strokes can
// fail where fast ones pass, by keeping a magnet on for too long.
func (s *Show) measure(t Settings) (pace, error) {
	if err := t.check(s.limits()); err != nil {
		return pace{}, err
	}
	discs := s.limits().MaxDiscs
	plan, err := s.planTower(discs, t.Speed)
	if err != nil {
		return pace{}, fmt.Errorf("speed: at %g, %w", t.Speed, err)
	}
	count := must(explain.NewCount(puzzle.MaxDiscs, explain.OnRig("", discs, func(int) (float64, error) { return plan.SolveS(), nil })))
	moveS := plan.SolveS() / float64(plan.Solution().Len())
	return pace{moveS / max(t.Speed, 1), legend{words.Round(moveS, 3), words.BigDuration(count.Times[0].Seconds)}}, nil
}

// Configure changes the settings, once the change is on the disk.
func (s *Show) Configure(change func(*Settings) error) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	next := s.remember()
	before := next.Settings.Discs
	if err := change(&next.Settings); err != nil {
		return err
	}
	pace, err := s.measure(next.Settings)
	if err != nil {
		return err
	}
	s.mu.Lock()
	have := s.position.Discs()
	s.mu.Unlock()
	if next.Settings.Discs > have && next.Settings.Discs != before {
		return fmt.Errorf("discs: the pegs hold only %d; put the others on, and say where the discs are", have)
	}
	if err := s.write(next); err != nil {
		return err
	}
	s.update(func() {
		// SetPosition may have changed the discs meanwhile.
		next.Settings.Discs = min(next.Settings.Discs, s.position.Discs())
		if s.Settings, s.pace = next.Settings, pace; !s.Settings.Challenges {
			s.queue = nil
		}
	})
	return nil
}

// localTime is the system's, as the operator has corrected it. The caller holds mu.
func (s *Show) localTime() time.Time {
	return s.systemTime().Add(time.Duration(s.ClockOffsetS) * time.Second)
}

// SetClock takes the operator's word for the local time, and leaves the system's clock alone.
func (s *Show) SetClock(text string) error {
	system := s.systemTime()
	now, err := time.ParseInLocation(timeLayout, text, system.Location())
	if err != nil {
		now, err = time.ParseInLocation("2006-01-02T"+hourLayout, text, system.Location())
	}
	if err != nil || now.Year() < 2000 || now.Year() > 2200 {
		return fmt.Errorf(`now: %s is not a local time between the years 2000 and 2200; write it as "2030-05-01T14:05"`, words.Quote(text))
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	next := s.remember()
	next.ClockOffsetS = now.Unix() - system.Unix()
	if err := s.write(next); err != nil {
		return err
	}
	s.update(func() { s.ClockOffsetS = next.ClockOffsetS })
	return nil
}
