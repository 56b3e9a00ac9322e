package puzzleapi

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"hanoibot/internal/show/web/jsonapi"
)

func TestCount(t *testing.T) {
	legend := fetch[countJSON](t, "count?discs=64", "")
	if legend.ExpectedMoves != "18446744073709551615" || legend.Times[0].Text != "about 585 billion years" {
		t.Errorf("64 discs: %+v", legend)
	}
	moves := fetch[countJSON](t, "count?discs=1,000,000", "").ExpectedMoves
	if len(moves) != 301_030 || !strings.HasPrefix(moves, "99006562") || !strings.HasSuffix(moves, "109375") {
		t.Errorf("a million discs: %d digits, from %.10s", len(moves), moves)
	}
}

func TestTableRunsFromThreeToTen(t *testing.T) {
	var got []string
	for _, row := range fetch[tableJSON](t, "table", "").Rows {
		got = append(got, row.ExpectedMoves+row.Opening.To)
	}
	if want := "7C 15B 31C 63B 127C 255B 511C 1023B"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheCalculatorRestsAfterASlowSum(t *testing.T) {
	// Each reading takes 100 ms, and so does a sum.
	now := time.Unix(0, 0)
	h := handlerAt(func() time.Time {
		now = now.Add(100 * time.Millisecond)
		return now
	})
	for _, step := range []struct {
		wait   time.Duration
		discs  string
		status int
	}{
		{0, "20001", http.StatusOK},
		{0, "20001", http.StatusTooManyRequests},
		{0, "20000", http.StatusOK},
		{500 * time.Millisecond, "20001", http.StatusTooManyRequests},
		{100 * time.Millisecond, "20001", http.StatusOK},
	} {
		now = now.Add(step.wait)
		w := send(h, "count?discs="+step.discs, "")
		if w.Code != step.status || (w.Code != http.StatusOK) != (w.Header().Get("Retry-After") != "") {
			t.Fatalf("%+v: status %d, headers %v", step, w.Code, w.Header())
		}
	}
}

func TestLongAnswersTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := jsonapi.Get("/", inTurn(make(queue, 1), func(request) (int, error) {
			time.Sleep(1500 * time.Millisecond)
			return 1, nil
		})).Handler
		began, refused := time.Now(), 0
		results := make(chan int)
		for range 5 {
			go func() { results <- send(slow, "", "").Code }()
		}
		for range 5 {
			if <-results == http.StatusTooManyRequests {
				refused++
			}
		}
		if took := time.Since(began); refused != 3 || took != 3*time.Second {
			t.Errorf("%d refused in %v, want two answers one after the other and three refusals", refused, took)
		}
	})
}

func TestOneSlowSumAtATime(t *testing.T) {
	g := throttle{now: time.Now}
	if _, ok := g.enter(); !ok {
		t.Fatal("an idle throttle refused")
	}
	if _, ok := g.enter(); ok {
		t.Error("a second sum began beside the first")
	}
}
