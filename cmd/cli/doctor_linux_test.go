package cli

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hanoibot/cmd/hanoi/builtin"
	"hanoibot/configs"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
)

func (s *session) answer(question, answer string) {
	s.t.Helper()
	s.expect(question)
	s.press(answer + "\r")
}

func TestDoctorThroughTheSerialLibrary(t *testing.T) {
	t.Parallel()
	// No finger reaches the switches behind a port, so this machine has none.
	rig := filepath.Join(t.TempDir(), "rig.toml")
	text := strings.NewReplacer("[driver]", "[driver]\nmarked = true\nmagnet_max_s = 1").
		Replace(string(rigtest.Must(configs.PresetText("grbl"))))
	write := func(port string) {
		if err := os.WriteFile(rig, []byte(strings.Replace(text, "/dev/ttyACM0", port, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("not-yet")
	board := exec.CommandContext(t.Context(), "hanoi", "emulate", "-c", rig, "--bare")
	var boardNotes strings.Builder
	board.Stderr = &boardNotes
	lines := bufio.NewScanner(rigtest.Must(board.StdoutPipe()))
	if err := board.Start(); err != nil || !lines.Scan() {
		t.Fatalf("emulate printed no path: %v", err)
	}
	write(lines.Text())

	s := onTerminal(t, "doctor", "-c", rig, "--state", t.TempDir())
	s.expect("grbl answers on " + lines.Text())
	s.answer("Take the set away", "")
	s.answer("Motor z will move the lift slowly, by 2.25 mm, upwards", "y")
	s.answer("further than 9 mm?", "n")
	s.answer("Mark where it stands", "Yes")
	s.answer("What moved?", "the lift")
	s.answer("Type 1 to 4: the lift", "2")
	s.answer("Which way?", "1")
	s.answer("How far, in mm?", "9 mm")
	s.expect("ok       motor z")
	// This person sees x go the wrong way, and too far for a second move.
	s.answer("Motor x will move", "y")
	s.answer("further than 10 mm?", "y")
	s.answer("What moved?", "1")
	s.answer("Which way?", "2")
	s.answer("How far, in mm?", "20")
	s.expect("FAILED   motor x        it is reversed; send $3=1")
	s.answer("Send $3=1 to the board now?", "y")
	s.expect("the board has taken $3=1")
	s.answer("Send $100=10 to the board now?", "")
	s.answer("Hold the smallest disc", "y")
	s.answer("Did it hold", "y")
	s.answer("Is the disc free", "y")
	s.answer("Take the disc away", "")
	s.expect("ok       tool")
	s.expect("2 checks failed")
	exitsWith(t, s.program, exitFault)

	if err := board.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if exitsWith(t, board, exitDone); strings.Contains(boardNotes.String(), "simulated machine") {
		t.Errorf("the machine behind the board crashed: %s", &boardNotes)
	}
}

func TestDoctorAsksTheUserEvenUnderSim(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, "doctor", "--sim", "-c", "stepdir")
	s.answer("Go on? [y/N] ", "")
	s.expect("nothing has moved")
	exitsWith(t, s.program, exitBadInput)

	s = onTerminal(t, "doctor", "--sim", "-c", "stepdir")
	s.answer("Go on? [y/N] ", "y")
	s.expect("Mark where it stands")
	s.press("\x03")
	s.expect("interrupted")
	exitsWith(t, s.program, exitFault)
}

func TestDoctorKeepsTheJournal(t *testing.T) {
	t.Parallel()
	rig, flags := rigtest.Preset("mearm"), machineFlags{Sim: true, State: t.TempDir()}
	record := func(change func(*journal.State)) journal.State {
		folder := rigtest.Must(journal.Lock(flags.State))
		defer folder.Unlock()
		j, tower := journal.New(folder), puzzle.Classic(len(rig.Set.DiscDiametersMM)).From()
		last, _ := j.Read()
		state := journal.State{Rig: journal.Identify(rig, true), Position: tower, Goal: tower}
		change(&state)
		if err := errors.Join(j.Write(state), j.Close()); err != nil {
			t.Fatal(err)
		}
		return last
	}
	run := func() (status int, said string) {
		var out strings.Builder
		con := &console{backends: builtin.Backends(), in: bufio.NewReader(strings.NewReader("")), out: &out, errs: &out}
		return execute([]string{"doctor", "--sim", "--yes", "-c", "mearm", "--state", flags.State}, con), out.String()
	}

	record(func(s *journal.State) { s.Parked = true })
	if status, said := run(); status != exitDone {
		t.Fatal(said)
	}
	if left := record(func(s *journal.State) { s.Stopped = true }); left.Parked {
		t.Error("the next run would wake the arm as if it lay at its rest")
	}
	if status, said := run(); status != exitFault || !strings.Contains(said, "hanoi clear") || strings.Contains(said, "ok ") {
		t.Errorf("a latched stop gave status %d, and:\n%s", status, said)
	}
}
