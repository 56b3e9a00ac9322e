//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"hanoibot/internal/rigtest"
)

// startServing starts a show with its default folder below stateHome, and waits until it carries a disc.
func startServing(t *testing.T, stateHome string) (process *exec.Cmd, url string, stderr *bytes.Buffer) {
	process, stderr = exec.CommandContext(t.Context(), "hanoi", "serve", "--listen", "127.0.0.1:0"), new(bytes.Buffer)
	process.Env, process.Stderr = append(os.Environ(), "XDG_STATE_HOME="+stateHome), stderr
	stdout := rigtest.Must(process.StdoutPipe())
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	url, _ = bufio.NewReader(stdout).ReadString('\n')
	if !regexp.MustCompile(`^http://127\.0\.0\.1:[1-9]\d*/\n$`).MatchString(url) {
		t.Fatalf("the first line is %q, after %v\n%s", url, process.Wait(), stderr)
	}
	url = strings.TrimSpace(url)
	events := rigtest.Must((&http.Client{Timeout: time.Minute}).Get(url + "api/v1/events"))
	defer func() { _ = events.Body.Close() }()
	for lines := bufio.NewScanner(events.Body); !strings.Contains(lines.Text(), `"kind":"carry"`); {
		if !lines.Scan() {
			t.Fatalf("no disc was carried: %v", lines.Err())
		}
	}
	return process, url, stderr
}

func TestServe(t *testing.T) {
	t.Parallel()
	stateHome := t.TempDir()
	folder := filepath.Join(stateHome, "hanoi", "rig-desk-gantry.simulated")
	first, url, firstErrs := startServing(t, stateHome)
	token := strings.TrimSpace(string(rigtest.Must(os.ReadFile(filepath.Join(folder, "token")))))
	request := rigtest.Must(http.NewRequest(http.MethodGet, url+"api/v1/operator", nil))
	request.Header.Set("Authorization", "Bearer "+token)
	response := rigtest.Must(http.DefaultClient.Do(request))
	if body := rigtest.Must(io.ReadAll(response.Body)); response.Body.Close() != nil || !bytes.Contains(body, []byte(`"phase":"solving"`)) {
		t.Errorf("the operator is told %s", body)
	}

	// The folder is taken. Signals of two kinds cannot merge into one.
	second, _, secondErrs := startServing(t, stateHome)
	_, _ = second.Process.Signal(syscall.SIGTERM), second.Process.Signal(syscall.SIGINT)
	if _ = second.Wait(); second.ProcessState.ExitCode() != exitFault || !strings.Contains(secondErrs.String(), "only until it ends") {
		t.Errorf("the second show ended with %v\n%s", second.ProcessState, secondErrs)
	}

	_ = first.Process.Signal(syscall.SIGTERM)
	if err := first.Wait(); err != nil || strings.Contains(firstErrs.String(), token) || !strings.Contains(firstErrs.String(), filepath.Join(folder, "token")) {
		t.Errorf("the show ended with %v\n%s", err, firstErrs)
	}
	records := strings.Fields(string(rigtest.Must(os.ReadFile(filepath.Join(folder, "journal")))))
	if last := records[len(records)-1]; !strings.HasSuffix(last, `"parked":true}`) {
		t.Errorf("the journal ends with %s", last)
	}
	out, err := exec.Command("hanoi", "resume", "--state", folder).CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("Solved")) {
		t.Errorf("resuming where the show ended: %v\n%s", err, out)
	}
}
