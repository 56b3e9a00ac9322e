package simtable

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"strings"
	"testing"

	"hanoibot/driver"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/control/memdisk"
	"hanoibot/sim"
)

var (
	rig   = journal.Rig{ID: "desk"}
	table = sim.Snapshot{
		Joints: driver.Joints{1.0 / 3, 75}, Stacks: [3][]int{{3, 4}}, Lying: []int{2}, Stuck: 1,
		OffCentreMM: map[int][2]float64{3: {0.1, -0.2}},
	}
)

func TestATableComesBackExactly(t *testing.T) {
	var disk memdisk.Disk
	if err := Save(&disk, rig, table); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(&disk, rig); err != nil || !reflect.DeepEqual(got, table) {
		t.Errorf("loaded %+v: %v", got, err)
	}
	if _, err := Load(&disk, journal.Rig{ID: "other"}); !strings.Contains(fmt.Sprint(err), "another rig") {
		t.Errorf("for another rig, err = %v", err)
	}

	disk.Full = true
	if Save(&disk, rig, sim.Snapshot{}) == nil {
		t.Error("a full disk took a table")
	}
	if _, err := Load(&disk, rig); !strings.Contains(fmt.Sprint(err), "missing") {
		t.Errorf("after a failed save, err = %v", err)
	}
}

func TestBadTablesAreNamed(t *testing.T) {
	summed := func(text string) string { return fmt.Sprintf("%08x %s\n", crc32.ChecksumIEEE([]byte(text)), text) }
	for text, want := range map[string]string{
		"":                            "checksum",
		summed(`{"v":1}`)[:12]:        "checksum",
		summed(`{"v":2}`):             "format 2",
		summed(`{"v":1,"stacks":""}`): "damaged",
	} {
		var disk memdisk.Disk
		file, _ := disk.Create(fileName)
		_, _ = file.Write([]byte(text))
		if _, err := Load(&disk, rig); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: err = %v, want %q", text, err, want)
		}
	}
}
