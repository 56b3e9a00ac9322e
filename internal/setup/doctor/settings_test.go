package doctor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hanoibot/internal/rigtest"
	simgrbl "hanoibot/sim/grbl"
)

func (w *ward) grbl() *simgrbl.Board { return w.sim.Hardware.Board.(*simgrbl.Board) }

// listen keeps all that is sent to the board.
func (w *ward) listen() *strings.Builder {
	sent := new(strings.Builder)
	w.sim.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) {
		if toDevice {
			sent.WriteByte(c)
		}
		return c, true
	}
	return sent
}

func (w *ward) opens(t *testing.T) error {
	d, err := w.sim.Open(t.Context(), w.Rig)
	if err != nil {
		return err
	}
	return d.Close()
}

func TestAFactoryBoardIsSetUpInOneRun(t *testing.T) {
	w := sound("grbl")
	w.grbl().Erase()
	err := w.opens(t)
	if rigtest.WantError(t, err, "$100=250", "$102=250", "hanoi doctor", "send $1=255"); strings.Contains(err.Error(), "lower machine") {
		t.Errorf("it advises slowing down: %v", err)
	}
	w.names(t, "motor z: it went 28 mm and not 9 mm…send $102=80 from", "motor x: it went 31 mm and not 10 mm…send $100=80 from")
	if err := w.opens(t); err != nil {
		t.Errorf("after %q: %v", w.lines(Passed), err)
	}
}

func TestNoSettingIsSentWithoutAYes(t *testing.T) {
	for want, number := range map[string]int{"board: …send $1=255 from": 1, "motor x: it is reversed; send $3=0 from": 3} {
		w := sound("grbl")
		w.grbl().SetSetting(number, 1)
		sent, offers := w.listen(), 0
		w.overhear = func(q Question) (string, bool) {
			if q.subject == changeSetting && q.Consent {
				offers++
			}
			return "", q.subject == changeSetting
		}
		if w.names(t, want); offers != 1 || strings.Contains(sent.String(), fmt.Sprintf("$%d=", number)) {
			t.Errorf("after %d offers it sent %q", offers, sent)
		}
	}
}

func TestTheFactoryScaleRunsOnceConfirmed(t *testing.T) {
	w := sound("grbl")
	w.grbl().SetSetting(100, 250)
	// This person's ruler stands in for a screw that does have 250 steps in a millimetre.
	w.overhear = func(q Question) (string, bool) { return "10", q.subject == howFar && q.part == 0 }
	rigtest.WantError(t, w.opens(t), "$100=250")
	if w.names(t); w.opens(t) != nil {
		t.Errorf("it is still refused: %v", w.opens(t))
	}
	w.overhear = func(q Question) (string, bool) { return "n", q.subject == changeSetting }
	w.names(t, "motor x: it went")
	rigtest.WantError(t, w.opens(t), "$100=250")
}

func TestSoftLimitsNeverSendTheLiftDown(t *testing.T) {
	for steps, want := range map[float64][]string{80: nil, 250: {"motor z: its scale cannot be confirmed…send $20=0"}} {
		w := sound("grbl")
		w.grbl().SetSetting(20, 1)
		w.grbl().SetSetting(102, steps)
		sent := w.listen()
		if w.names(t, want...); strings.Contains(sent.String(), "Z") || strings.Contains(sent.String(), "$20") || !strings.Contains(sent.String(), "X-") {
			t.Errorf("it sent %q", sent)
		}
		if want == nil && !slices.ContainsFunc(w.lines(Skipped), func(line string) bool { return strings.HasPrefix(line, "motor z") }) {
			t.Errorf("the skipped checks are %q", w.lines(Skipped))
		}
	}
}

func TestLikelySteps(t *testing.T) {
	for _, tc := range []struct{ stated, went, want float64 }{
		{250, 31, 80}, {250, 32, 80}, {250, 25, 100}, {250, 3, 800}, {250, 6, 400}, {80, 20.5, 40}, {93, 5, 186}, {80, 50, 16},
	} {
		if got := likelySteps(tc.stated, tc.went, 10); got != tc.want {
			t.Errorf("%g steps/mm went %g mm for 10: got %g, want %g", tc.stated, tc.went, got, tc.want)
		}
	}
}
