package journal

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"hanoibot/configs"
	"hanoibot/planner/puzzle"
)

func position(text string) puzzle.Position {
	p, err := puzzle.ParsePosition(text)
	if err != nil {
		panic(err)
	}
	return p
}

var (
	started  = State{Rig: Rig{"Desk", "1"}, Position: position("A:2,1"), Goal: position("C:2,1"), Board: "usb:1a86:7523"}
	carrying = State{Rig: started.Rig, Position: started.Position, Goal: started.Goal, Carrying: puzzle.Move{Disc: 1, From: puzzle.A, To: puzzle.B}}
	placed   = State{Rig: started.Rig, Position: position("A:2 B:1"), Goal: started.Goal, Suspect: "a crash", Stopped: true, Parked: true}

	states = []State{started, carrying, placed}
	lines  = [][]byte{encode(1, started), encode(2, carrying), encode(3, placed)}
	whole  = bytes.Join(lines, nil)
)

func folder(t *testing.T) *Folder {
	f, err := Lock(filepath.Join(t.TempDir(), "new", "state"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Unlock)
	return f
}

func TestEachStateComesBack(t *testing.T) {
	for _, background := range []bool{false, true} {
		f := folder(t)
		j := New(f)
		j.Background = background
		if _, err := j.Read(); !errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) {
			t.Fatalf("a new folder gives %v", err)
		}
		for _, want := range states {
			if err := j.Write(want); err != nil {
				t.Fatal(err)
			}
			if got, err := New(f).Read(); got != want {
				t.Errorf("read %+v, %v; want %+v", got, err, want)
			}
		}
		if err := j.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestATornLastRecordIsDropped(t *testing.T) {
	before := len(whole) - len(lines[2])
	for size := before; size <= len(whole); size++ {
		want := carrying
		if size >= len(whole)-1 {
			want = placed // all but its line ending
		}
		// A file system can also leave zeros where the rest was to go.
		for _, zeros := range []int{0, 300} {
			if zeros > 0 && size == len(whole)-1 {
				continue
			}
			if got, err := parse(append(bytes.Clone(whole[:size]), make([]byte, zeros)...)); got != want {
				t.Fatalf("cut at %d with %d zeros: %+v, %v", size, zeros, got, err)
			}
		}
	}
}

func TestNoChangedBitGivesAnotherState(t *testing.T) {
	for bit := range 8 * len(whole) {
		damaged := bytes.Clone(whole)
		damaged[bit/8] ^= 1 << (bit % 8)
		if got, err := parse(damaged); err == nil && got != placed {
			t.Fatalf("with bit %d changed it reads %+v", bit, got)
		}
	}
}

func sealed(text string) string {
	return fmt.Sprintf("%08x %s\n", crc32.ChecksumIEEE([]byte(text)), text)
}

func TestDamageIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "no whole record",
		string(lines[0][:20]):               "no whole record",
		"hello\n":                           "record 1 fails its checksum",
		string(lines[0]) + string(lines[2]): "record 2 is out of order",
		string(whole) + "\n":                "record 4 fails its checksum",
		strings.Repeat("x", 1<<20):          "larger than",
		sealed(`{"position":"A:1"}`):        "no known format",
		sealed(`{"v":1,"position":"A:1,2","goal":"C:2,1"}`):                           "no position",
		sealed(`{"v":1,"position":"A:2,1","goal":"C:2,1","carrying":2,"target":"B"}`): "no move",
	} {
		f := folder(t)
		if err := os.WriteFile(filepath.Join(f.Path, fileName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := New(f).Read(); !errors.Is(err, errDamaged) || errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: err = %v, want %q", text, err, want)
		}
	}
}

func TestANewerJournalIsNotCalledDamaged(t *testing.T) {
	f := folder(t)
	if err := f.Replace(fileName, []byte(sealed(`{"v":2,"position":["a","new"]}`))); err != nil {
		t.Fatal(err)
	}
	if _, err := New(f).Read(); err == nil || !strings.HasPrefix(err.Error(), "the journal is from a newer hanoi (format 2;") {
		t.Errorf("err = %v", err)
	}
}

func TestAJournalThatIsSetAsideIsNoFreshTower(t *testing.T) {
	j := New(folder(t))
	if err := errors.Join(j.Write(carrying), j.SetAside()); err != nil {
		t.Fatal(err)
	}
	if _, err := j.Read(); !errors.Is(err, errDamaged) {
		t.Errorf("err = %v", err)
	}
	err := errors.Join(j.Write(placed), j.Close())
	if got, readErr := j.Read(); got != placed {
		t.Errorf("the next record reads %+v, %v, %v", got, err, readErr)
	}
}

// wearing is a folder that never syncs, and counts what would wear a card.
type wearing struct {
	*Folder
	creates, bytes int
	fail           error
}

type wearingFile struct {
	File
	disk *wearing
}

func (d *wearing) Create(name string) (File, error) {
	d.creates++
	file, err := d.Folder.Create(name)
	return wearingFile{file, d}, err
}

func (f wearingFile) Write(line []byte) (int, error) {
	f.disk.bytes += len(line)
	return f.File.Write(line)
}

func (f wearingFile) Sync() error { return f.disk.fail }

func TestTheFileStaysSmallAndIsSeldomRewritten(t *testing.T) {
	disk := &wearing{Folder: folder(t)}
	j := New(disk)
	const records = 20000
	for i := range records {
		if err := j.Write(states[i%2]); err != nil {
			t.Fatal(err)
		}
	}
	info, err := os.Stat(filepath.Join(disk.Path, fileName))
	if err != nil || info.Size() > rewriteAt+200 || disk.creates > records/1000 || disk.bytes > 200*records {
		t.Errorf("%v, %v; %d files and %d bytes were written", info, err, disk.creates, disk.bytes)
	}
	if got, err := j.Read(); got != carrying || j.Close() != nil {
		t.Errorf("read %+v, %v", got, err)
	}
}

func TestAFailureIsMarkedAndNeverBuiltOn(t *testing.T) {
	disk := &wearing{Folder: folder(t)}
	j := New(disk)
	if err := j.Write(started); err != nil {
		t.Fatal(err)
	}
	disk.fail = syscall.ENOSPC
	lost := started
	lost.Stopped, lost.Suspect = true, "a crash"
	if err := j.Write(lost); !errors.Is(err, syscall.ENOSPC) || !errors.Is(err, ErrNotStored) {
		t.Errorf("err = %v", err)
	}
	if got, err := New(disk).Read(); err != nil || !got.Incomplete || !got.Stopped || got.Suspect == "" {
		t.Errorf("after the failure, the journal says %+v, %v", got, err)
	}
	// A sync that has failed once may succeed next time, having lost the data, so the next record starts a new file.
	disk.fail = nil
	if err := j.Write(placed); err != nil {
		t.Fatal(err)
	}
	text, _ := ReadFile(disk, fileName, 1000)
	if got, err := New(disk).Read(); err != nil || got != placed || bytes.Count(text, []byte("\n")) != 1 {
		t.Errorf("the journal says %+v, %v:\n%s", got, err, text)
	}
}

func TestOneProcessAtATime(t *testing.T) {
	if _, err := Lock(folder(t).Path); err == nil || !strings.Contains(err.Error(), "another hanoi") {
		t.Errorf("err = %v", err)
	}
}

// Stored states hold this id, so it must never change.
func TestIdentity(t *testing.T) {
	rig, err := configs.Load("desk")
	if err != nil {
		t.Fatal(err)
	}
	id := Identify(rig, true)
	if want := (Rig{"Desk gantry, simulated", "d5d43b854943a24a"}); id != want {
		t.Errorf("id = %v, want %v", id, want)
	}
	rig.Machine.X.SpeedMMPerS /= 2
	if Identify(rig, true) != id || Identify(rig, false).ID == id.ID {
		t.Error("a slower rig is the same rig, and a real one is not its simulation")
	}
	rig.Set.PegsMM[0], rig.Set.PegsMM[2] = rig.Set.PegsMM[2], rig.Set.PegsMM[0]
	if Identify(rig, true) == id {
		t.Error("a rig whose A is the other's C is the same rig")
	}
}

func TestARigWithoutANameIsTheSameByAnyPath(t *testing.T) {
	at := func(path string) Rig { return Identify(&configs.Rig{Name: path, Source: path}, false) }
	if at("rig.toml") != at("/home/pi/rig.toml") || at("rig.toml").ID == at("other.toml").ID {
		t.Errorf("rig.toml is %v, and by its full path %v", at("rig.toml"), at("/home/pi/rig.toml"))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(whole)
	for _, line := range lines {
		text, _ := intact(line)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		// Chance will not make a checksum, so the text is also tried with one.
		for _, file := range [][]byte{text, []byte(sealed(string(text)))} {
			state, err := parse(file)
			if err != nil {
				continue
			}
			if again, err := parse(encode(1, state)); again != state {
				t.Fatalf("%+v came back as %+v, %v", state, again, err)
			}
		}
	})
}

func TestOnlyTheSameRigIsToldOfItsBoard(t *testing.T) {
	rig := &configs.Rig{Name: "Mine", Set: configs.Set{DiscThicknessMM: 4}}
	last := State{Rig: Identify(rig, false), Board: "usb:2341:0043:A1"}
	if rig.Name = "Renamed"; last.BoardOf(rig) != last.Board {
		t.Error("a new name has lost the board")
	}
	if rig.Set.DiscThicknessMM++; last.BoardOf(rig) != "" {
		t.Error("another rig is told of the board")
	}
}
