package journal

import (
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"strings"
	"testing"

	"hanoibot/driver"
	"hanoibot/sim"
)

func TestATableComesBackExactly(t *testing.T) {
	disk, rig := folder(t), Rig{ID: "desk"}
	table := sim.Snapshot{
		Joints: driver.Joints{1.0 / 3, 75}, Stacks: [3][]int{{3, 4}}, Lying: []int{2}, Stuck: 1,
		OffCentreMM: map[int][2]float64{3: {0.1, -0.2}},
	}
	if err := disk.SaveTable(rig, table); err != nil {
		t.Fatal(err)
	}
	if got, err := disk.LoadTable(rig); err != nil || !reflect.DeepEqual(*got, table) {
		t.Errorf("loaded %+v: %v", got, err)
	}
	if _, err := disk.LoadTable(Rig{ID: "other"}); !strings.Contains(fmt.Sprint(err), "another rig") {
		t.Errorf("for another rig, err = %v", err)
	}

	if disk.SaveTable(rig, sim.Snapshot{Joints: driver.Joints{math.NaN()}}) == nil {
		t.Error("a table that cannot be written was saved")
	}
	if _, err := disk.LoadTable(rig); !strings.Contains(fmt.Sprint(err), "missing") {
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
		disk := folder(t)
		if err := disk.Replace(tableName, []byte(text)); err != nil {
			t.Fatal(err)
		}
		if _, err := disk.LoadTable(Rig{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: err = %v, want %q", text, err, want)
		}
	}
}
