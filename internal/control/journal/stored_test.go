package journal

import (
	"os"
	"reflect"
	"testing"

	"hanoibot/driver"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// No simulated run fills in every field, so the folders that runs have left do not hold them all.
func TestEveryStoredFieldIsRead(t *testing.T) {
	position, _ := puzzle.ParsePosition("A:4,3,2 C:1")
	goal, _ := puzzle.ParsePosition("C:4,3,2,1")
	state := State{
		Rig: Rig{Name: "Desk", ID: "0123456789abcdef"}, Position: position, Goal: goal,
		Carrying: puzzle.Move{Disc: 2, From: puzzle.A, To: puzzle.B},
		Suspect:  "the tool struck a peg", Stopped: true, Parked: true, Board: "usb:2341:0043:A1",
	}
	table := sim.Snapshot{
		Joints: driver.Joints{12.5, 75}, Stacks: [3][]int{{4, 3}}, Lying: []int{2}, Stuck: 1,
		OffCentreMM: map[int][2]float64{3: {0.1, -0.2}},
	}

	path := t.TempDir()
	if err := os.CopyFS(path, os.DirFS("../../../cmd/cli/testdata/stored/1.0/every-field")); err != nil {
		t.Fatal(err)
	}
	folder, err := Lock(path)
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Unlock()
	if got, err := New(folder).Read(); err != nil || got != state {
		t.Errorf("the journal reads as %+v, %v", got, err)
	}
	if got, err := folder.LoadTable(state.Rig); err != nil || !reflect.DeepEqual(*got, table) {
		t.Errorf("the table reads as %+v, %v", got, err)
	}
}
