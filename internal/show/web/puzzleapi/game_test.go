package puzzleapi

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func play(t failer, from string, moves ...string) []verdict {
	t.Helper()
	game := gameJSON{From: from}
	for _, pegs := range moves {
		game.Moves = append(game.Moves, attempt{pegs[:1], pegs[1:]})
	}
	body, err := json.Marshal(game)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return fetch[verdictsJSON](t, "judge", string(body)).Verdicts
}

func TestWastedMoves(t *testing.T) {
	const ten = "A:10,9,8,7,6,5,4,3,2,1"
	for _, tc := range []struct {
		name   string
		moves  []string
		wasted int
		left   uint64
	}{
		{"disc 1 to B is right", []string{"AB"}, 0, 1022},
		{"disc 1 to C costs exactly one", []string{"AC"}, 1, 1023},
		{"going back costs two", []string{"AB", "BA"}, 2, 1023},
	} {
		verdicts := play(t, ten, tc.moves...)
		if got := verdicts[len(verdicts)-1]; got.WastedMoves != tc.wasted || got.LeftMoves != tc.left {
			t.Errorf("%s: %d wasted and %d left, want %d and %d", tc.name, got.WastedMoves, got.LeftMoves, tc.wasted, tc.left)
		}
	}
}

func TestARefusedMoveChangesNothing(t *testing.T) {
	verdicts := play(t, "A:3,2 C:1", "AC", "BA", "AA", "AB")
	for i, want := range []string{"it would land on the smaller disc 1", "peg B is empty", "two different pegs"} {
		if got := verdicts[i]; !strings.Contains(got.Refusal, want) || got.Position != "A:3,2 B: C:1" || got.WastedMoves != 0 {
			t.Errorf("move %d: %+v, want a refusal with %q", i+1, got, want)
		}
	}
	if got := verdicts[3]; got.Refusal != "" || got.Position != "A:3 B:2 C:1" {
		t.Errorf("the legal move behind them: %+v", got)
	}
}

func TestAGameTakesTheFewestMovesPlusThoseWasted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		moves := rapid.SliceOfN(rapid.StringMatching(`[ABC]{2}`), 1, 40).Draw(t, "moves")
		position, made, wasted := "A:4,3,2,1", 0, 0
		for moves != nil {
			for _, v := range play(t, position, moves...) {
				if v.Refusal == "" {
					position, made, wasted = v.Position, made+1, wasted+v.WastedMoves
				}
			}
			moves = nil
			if hint := fetch[hintJSON](t, "hint?from="+position, "").Hint; hint != nil {
				moves = []string{hint.From + hint.To}
			}
		}
		if position != "A: B: C:4,3,2,1" || made != 15+wasted {
			t.Fatalf("%d moves with %d wasted end at %s", made, wasted, position)
		}
	})
}

func TestDailyPuzzlesOverDecades(t *testing.T) {
	h, yesterday, days := handler(), 0, map[int]int{}
	// It starts before 1970, where day numbers are negative.
	for date := time.Date(1968, 1, 1, 0, 0, 0, 0, time.UTC); date.Year() < 2060; date = date.AddDate(0, 0, 1) {
		got := fetchFrom[dailyJSON](t, h, "daily?date="+date.Format(time.DateOnly), "")
		if got.Discs == yesterday || got.LeftMoves < 8 || got.LeftMoves > 127 {
			t.Fatalf("%+v, after a day of %d discs", got, yesterday)
		}
		yesterday = got.Discs
		days[got.Discs]++
	}
	for _, discs := range dailySizes {
		if days[discs] < 7000 {
			t.Errorf("the days of each size are %v, want about a quarter each", days)
		}
	}
}

func TestTheDailyPuzzleDependsOnTheDateAlone(t *testing.T) {
	want := send(handler(), "daily?date=2030-05-01", "").Body.String()
	for hour, offsetS := range map[int]int{0: 12 * 3600, 23: -11 * 3600} {
		now := time.Date(2030, 5, 1, hour, 30, 0, 0, time.FixedZone(fmt.Sprint(offsetS), offsetS))
		if got := send(handlerAt(func() time.Time { return now }), "daily", "").Body.String(); got != want {
			t.Errorf("at %v: %s, want %s", now, got, want)
		}
	}
}
