//go:build linux

package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"hanoibot/configs"
	"hanoibot/internal/rigtest"
)

// BenchmarkDryRun runs the whole program, and reports the machine's time, how
// many times faster the dry run is, and the process's peak memory.
func BenchmarkDryRun(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "hanoi")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	fourteen := filepath.Join(b.TempDir(), "fourteen.toml")
	text := strings.NewReplacer("74, 80]", "74, 80, 81, 82, 83, 84]", "thickness_mm = 6", "thickness_mm = 4").
		Replace(string(rigtest.Must(configs.PresetText("desk"))))
	if err := os.WriteFile(fourteen, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}

	for _, rig := range []string{"desk", "pocket", "triangle", fourteen} {
		b.Run(strings.TrimSuffix(filepath.Base(rig), ".toml"), func(b *testing.B) {
			var r result
			var peakKB int64
			for b.Loop() {
				program := exec.Command(binary, "run", "--json", "-c", rig)
				if err := json.Unmarshal(rigtest.Must(program.Output()), &r); err != nil {
					b.Fatal(err)
				}
				peakKB = max(peakKB, int64(program.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // It has 32 bits on ARM.
			}
			b.ReportMetric(r.SolveS, "solve-s")
			b.ReportMetric(r.SolveS*float64(b.N)/b.Elapsed().Seconds(), "x-faster")
			b.ReportMetric(float64(peakKB)/1000, "peak-MB")
		})
	}
}
