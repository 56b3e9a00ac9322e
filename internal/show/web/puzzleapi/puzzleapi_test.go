package puzzleapi

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"hanoibot/internal/show/web/jsonapi"
)

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func handler() http.Handler { return handlerAt(time.Now) }

func handlerAt(now func() time.Time) http.Handler {
	mux := http.NewServeMux()
	for _, route := range Routes(now) {
		mux.Handle(route.Pattern, route.Handler)
	}
	return mux
}

// send posts a body if there is one. Spaces in the target need no escaping.
func send(h http.Handler, target, body string) *httptest.ResponseRecorder {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, prefix+strings.ReplaceAll(target, " ", "+"), strings.NewReader(body)))
	return w
}

func fetch[T any](t failer, target, body string) T {
	t.Helper()
	return fetchFrom[T](t, handler(), target, body)
}

func fetchFrom[T any](t failer, h http.Handler, target, body string) (answer T) {
	t.Helper()
	w := send(h, target, body)
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != http.StatusOK {
		t.Fatalf("%s: status %d, %v: %s", target, w.Code, err, w.Body)
	}
	return answer
}

// The other tests decode with the server's own types, so this one pins the JSON itself.
func TestAnswersOnTheWire(t *testing.T) {
	const onA, onC = `"A:1 B: C:"`, `"A: B: C:1"`
	for _, tc := range []struct{ target, body, want string }{
		{"solution?discs=1&at=1", "", `{"discs":1,"from":` + onA + `,"to":` + onC +
			`,"expected_moves":"1","produced_moves":"1","page_moves":2048,"at":"1","position":` + onC + `}`},
		{"moves?discs=1", "", `{"expected_moves":"1","moves":[{"move":"1","disc":1,"from":"A","to":"C","position":` + onC + `}]}`},
		{"moves?from=C:1", "", `{"expected_moves":"0","moves":[]}`},
		{"hint?from=a:1&to=c", "", `{"discs":1,"from":` + onA + `,"to":` + onC + `,"left_moves":"1","hint":{"move":"1","disc":1,"from":"A","to":"C"}}`},
		{"hint?from=C:1", "", `{"discs":1,"from":` + onC + `,"to":` + onC + `,"left_moves":"0","hint":null}`},
		{"judge", `{"from":"A:1","moves":[{"from":"a","to":"b"}]}`, `{"verdicts":[{"move":"1","disc":1,"from":"A","to":"B",` +
			`"refusal":"","wasted_moves":1,"left_moves":"1","position":"A: B:1 C:"}]}`},
		{"count?discs=2", "", `{"discs":2,"expected_moves":"3","opening":{"move":"1","disc":1,"from":"A","to":"B"},"times":[` +
			`{"pace":"at 1 move a second","text":"3 seconds"},{"pace":"at 3 moves a second","text":"1 second"}]}`},
		{"recursion?discs=1", "", `{"path":"","text":"disc 1 from A to C","expected_moves":"1","first_move":"1","last_move":"1",` +
			`"checkpoint":` + onC + `,"parts":[]}`},
	} {
		if got := strings.TrimSpace(send(handler(), tc.target, tc.body).Body.String()); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", tc.target, got, tc.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	tooManyMoves := `{"from":"A:1","moves":[{}` + strings.Repeat(`,{"from": "A", "to": "B"}`, maxJudgedMoves) + `]}`
	twoDeepBranches := "recursion?discs=64&open=" + strings.Repeat("1", 62) + "," + strings.Repeat("3", 62)
	for _, tc := range []struct {
		target, body string
		status       int
		want         string
	}{
		{"moves", "", 400, "the number of discs is missing"},
		{"moves?disks=3", "", 400, `no parameter "disks"`},
		{"moves?discs=3&discs=4", "", 400, "discs is repeated"},
		{"moves?discs=%zz", "", 400, "cannot be read"},
		{"moves?discs=0", "", 400, "use 1 to 64"},
		{"moves?discs=65", "", 400, "use 1 to 64"},
		{"moves?discs=2.5", "", 400, "not a whole number"},
		{"moves?discs=", "", 400, "not a whole number"},
		{"moves?discs=3&start=0", "", 400, "use 1 to 7"},
		{"moves?discs=3&start=8", "", 400, "use 1 to 7"},
		{"moves?discs=64&start=18446744073709551616", "", 400, "use 1 to 18,446,744,073,709,551,615"},
		{"moves?discs=12&count=2049", "", 400, "use 1 to 2,048 with 12 discs"},
		{"moves?discs=64&count=513", "", 400, "use 1 to 512 with 64 discs"},
		{"moves?from=" + strings.Repeat("A", jsonapi.MostBytes), "", 414, "at most 16 KiB"},
		{"solution?discs=3&at=8", "", 400, "use 0 to 7"},
		{"hint?from=A:1,2", "", 400, "from: disc 2 is on top of the smaller disc 1"},
		{"hint?from=A:2,1&to=C:3,2,1", "", 400, "to: the position has 3 discs, and the puzzle has 2"},
		{"hint?discs=3&from=A:2,1", "", 400, "from: the position has 2 discs"},
		{"hint?discs=3&to=D", "", 400, `to: there is no peg "D"`},
		{"judge", "[", 400, "not one JSON object"},
		{"judge", `{"from":"A:1"} {}`, 400, "not one JSON object"},
		{"judge", `{"form":"A:1"}`, 400, `no key "form"; use from, to, moves`},
		{"judge?from=A", "{}", 400, "send no query"},
		{"judge", `{"from":"A:1","moves":[{"from":"A","to":"B"},{"from":"B","to":"D"}]}`, 400, `moves[1]: there is no peg "D"`},
		{"judge", `{"from":"A:1","moves":["AB"]}`, 400, "moves[0]: the value does not fit; give an object"},
		{"judge", `{"from":"A:1","moves":[null]}`, 400, "moves[0]: null"},
		{"judge", `{"from":"A:1","moves":{}}`, 400, "give a list"},
		{"judge", `{"from":"A:1","moves":[{"to":"B","to":"C"}]}`, 400, "moves[0].to is repeated"},
		{"judge", `{"from":"A:1","moves":[{"To":"B"}]}`, 400, `no key "moves[0].To"`},
		{"judge", `{"moves":[]}`, 400, "position is missing"},
		{"judge", tooManyMoves, 400, "limit of 512"},
		{"judge", `{"from":"` + strings.Repeat(" ", jsonapi.MostBytes) + `"}`, 413, "at most 16 KiB"},
		{"daily?date=2031-02-29", "", 400, "not a date"},
		{"count", "", 400, "discs is missing"},
		{"count?discs=1000001", "", 400, "use 1 to 1,000,000"},
		{"recursion?from=A:2 B:1", "", 400, "only a whole tower"},
		{"recursion?discs=4&open=2", "", 400, "no branch"},
		{"recursion?discs=4&open=111", "", 400, "no branch"},
		{twoDeepBranches, "", 400, "more than 100 branches"},
		{"rules?discs=3&to=A", "", 400, "two different pegs"},
	} {
		w := send(handler(), tc.target, tc.body)
		var answer struct{ Error string }
		if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != tc.status || !strings.Contains(answer.Error, tc.want) {
			t.Errorf("%.60s: status %d, %s; want %d and %q", tc.target, w.Code, w.Body, tc.status, tc.want)
		}
	}
}

func BenchmarkDearestAnswers(b *testing.B) {
	for _, target := range []string{
		"moves?discs=16&count=2048", "moves?discs=64&count=512", "solution?discs=16", "count?discs=20000", "count?discs=1000000",
		"recursion?discs=64&open=" + strings.Repeat("1", 62),
	} {
		b.Run(target[:min(len(target), 25)], func(b *testing.B) {
			for b.Loop() {
				w := send(handler(), target, "")
				if w.Code != http.StatusOK {
					b.Fatal(w.Body)
				}
				b.SetBytes(int64(w.Body.Len()))
			}
		})
	}
}
