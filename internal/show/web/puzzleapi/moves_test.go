package puzzleapi

import (
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"hanoibot/internal/rigtest"
	"hanoibot/internal/text/explain"
	"hanoibot/planner/puzzle"
)

func TestPagesListTwelveDiscs(t *testing.T) {
	table := [3][]int{{12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, {}, {}}
	var made uint64
	for _, start := range []int{1, 2049} {
		page := fetch[pageJSON](t, fmt.Sprintf("moves?discs=12&count=2048&start=%d", start), "")
		for _, move := range page.Moves {
			made++
			from, to := &table[move.From[0]-'A'], &table[move.To[0]-'A']
			if slices.Min(slices.Concat(*from, *to)) != move.Disc || (*from)[len(*from)-1] != move.Disc {
				t.Fatalf("%+v is illegal in %v", move, table)
			}
			*from, *to = (*from)[:len(*from)-1], append(*to, move.Disc)
			if move.Number != made || move.Position != rigtest.Must(puzzle.FromStacks(table)).String() {
				t.Fatalf("move %d is %+v, want the stacks %v", made, move, table)
			}
		}
	}
	if made != 4095 || len(table[2]) != 12 {
		t.Errorf("%d moves end at %v, want 4,095 and a tower on C", made, table)
	}
}

func TestAPageIsPackedForABrowser(t *testing.T) {
	const target = "moves?discs=15&count=2048"
	r, w := httptest.NewRequest(http.MethodGet, prefix+target, nil), httptest.NewRecorder()
	r.Header.Set("Accept-Encoding", "gzip, deflate")
	handler().ServeHTTP(w, r)
	if w.Header().Get("Content-Encoding") != "gzip" || w.Body.Len() > 30_000 {
		t.Fatalf("%d bytes, with the headers %v", w.Body.Len(), w.Header())
	}
	unpacker, err := gzip.NewReader(w.Body)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(unpacker); err != nil || string(got) != send(handler(), target, "").Body.String() {
		t.Errorf("the packed page differs from the plain one (%v)", err)
	}
}

func TestSixtyFourDiscsStayExact(t *testing.T) {
	middle := fetch[pageJSON](t, "moves?discs=64&count=1&start=9,223,372,036,854,775,808", "")
	if got := middle.Moves; len(got) != 1 || got[0].Move != (explain.Move{Number: 1 << 63, Disc: 64, From: "A", To: "C"}) || !strings.HasPrefix(got[0].Position, "A: B:63,") {
		t.Errorf("the middle move is %+v, want disc 64 from A to C", got)
	}
	end := fetch[pageJSON](t, "moves?discs=64&start=18446744073709551614", "")
	if got := end.Moves; len(got) != 2 || got[1].Number != math.MaxUint64 || !strings.HasPrefix(got[1].Position, "A: B: C:64,") {
		t.Errorf("the last page is %+v, want two moves that end in a tower on C", got)
	}
}

func TestMovesProducedAreCountedOnlyWhereThatIsQuick(t *testing.T) {
	if got := fetch[solutionJSON](t, "solution?discs=16", ""); got.ProducedMoves == nil || *got.ProducedMoves != 65535 || got.ExpectedMoves != 65535 {
		t.Errorf("16 discs: %+v, want 65,535 produced and expected", got)
	}
	if got := fetch[solutionJSON](t, "solution?discs=17", ""); got.ProducedMoves != nil || got.ExpectedMoves != 131071 {
		t.Errorf("17 discs: %+v, want 131,071 expected and none produced", got)
	}
}

func TestRecursionUnfoldsWhereAsked(t *testing.T) {
	var lines []string
	var list func(node)
	list = func(n node) {
		lines = append(lines, fmt.Sprintf("%s|%s|%d-%d|%s", n.Path, n.Text, n.FirstMove, n.LastMove, n.Checkpoint))
		for _, part := range n.Parts {
			list(part)
		}
	}
	list(fetch[node](t, "recursion?discs=4&open=31", ""))
	want := `|discs 1 to 4 from A to C|1-15|A: B: C:4,3,2,1
1|discs 1 to 3 from A to B|1-7|A:4 B:3,2,1 C:
2|disc 4 from A to C|8-8|A: B:3,2,1 C:4
3|discs 1 to 3 from B to C|9-15|A: B: C:4,3,2,1
31|discs 1 and 2 from B to A|9-11|A:2,1 B:3 C:4
311|disc 1 from B to C|9-9|A: B:3,2 C:4,1
312|disc 2 from B to A|10-10|A:2 B:3 C:4,1
313|disc 1 from C to A|11-11|A:2,1 B:3 C:4
32|disc 3 from B to C|12-12|A:2,1 B: C:4,3
33|discs 1 and 2 from A to C|13-15|A: B: C:4,3,2,1`
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	deepest := fetch[node](t, "recursion?discs=64&open="+strings.Repeat("3", 62), "")
	for len(deepest.Parts) > 0 {
		deepest = deepest.Parts[2]
	}
	if deepest.FirstMove != math.MaxUint64 || deepest.Text != "disc 1 from B to C" {
		t.Errorf("the last leaf of 64 discs is %+v", deepest)
	}
}

func TestRulesFollowTheParity(t *testing.T) {
	for query, want := range map[string][2]string{
		"discs=3":             {"A to C to B to A", "3 is odd, disc 1 goes first to C, the target"},
		"discs=4":             {"A to B to C to A", "4 is even, disc 1 goes first to B, the spare"},
		"discs=4&from=C&to=B": {"C to A to B to C", "goes first to A, the spare"},
	} {
		got := fetch[rulesJSON](t, "rules?"+query, "")
		if !strings.Contains(got.Rules[0], want[0]) || !strings.Contains(got.Why, want[1]) {
			t.Errorf("%s: %q and %q, want %q", query, got.Rules[0], got.Why, want)
		}
		if tick := got.Counter[3]; tick.Bits != "100" || tick.Disc != 3 {
			t.Errorf("%s: move 4 is %+v, want 100 and disc 3", query, tick)
		}
	}
}
