package puzzleapi

import (
	"net/http"
	"sync"
	"time"

	"hanoibot/internal/show/web/jsonapi"
)

// longestWait is how long a request stands in line before it is turned away.
const longestWait = 2 * time.Second

// line holds the long answers to one core, and leaves the rest to the robot and the games.
type line chan struct{}

func inTurn[Answer any](l line, answer func(request) (Answer, error)) func(request) (Answer, error) {
	return func(r request) (none Answer, err error) {
		select {
		case l <- struct{}{}:
			// The turn ends before the sending, so a slow reader holds nobody up.
			r.Long(func() { <-l })
			return answer(r)
		case <-r.Context().Done():
		case <-time.After(longestWait):
		}
		return none, busy("the solver is busy with other visitors")
	}
}

func busy(why string) error {
	return jsonapi.Refusal{Status: http.StatusTooManyRequests, Text: why + "; try again in a moment"}
}

// restPerWork holds slow sums to a tenth of one core, however many people ask.
const restPerWork = 9

// gate lets in one slow sum at a time, and then rests in proportion to its work.
type gate struct {
	now   func() time.Time
	mu    sync.Mutex
	opens time.Time
}

func (g *gate) enter() (leave func(), ok bool) {
	if !g.mu.TryLock() {
		return nil, false
	}
	began := g.now()
	if began.Before(g.opens) {
		g.mu.Unlock()
		return nil, false
	}
	return func() {
		ended := g.now()
		g.opens = ended.Add(restPerWork * ended.Sub(began))
		g.mu.Unlock()
	}, true
}
