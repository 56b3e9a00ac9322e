//go:build browser

package browsertest

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

var program = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp("", "hanoi-browsertest")
	if err != nil {
		return "", err
	}
	cleanups = append(cleanups, func() { _ = os.RemoveAll(dir) })
	if out, err := exec.Command("go", "build", "-o", dir, "hanoibot/cmd/hanoi").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building hanoi: %w\n%s", err, out)
	}
	return filepath.Join(dir, "hanoi"), nil
})

var loopbackAddress = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// Server is a `hanoi serve --sim` process on a loopback port of its own.
type Server struct {
	URL      string // without a slash at the end
	StateDir string // for the next Start

	t       *testing.T
	address string
	process *exec.Cmd
}

// Serve starts a server with these further arguments, for the length of the test.
// Call it before [NewPage], so that the page closes first.
func Serve(t *testing.T, args ...string) *Server {
	t.Helper()
	needBrowser(t)
	s := &Server{StateDir: t.TempDir(), t: t, address: "127.0.0.1:0"}
	t.Cleanup(s.Kill)
	s.Start(args...)
	return s
}

// Start starts the server again after [Server.Kill], at the same URL.
func (s *Server) Start(args ...string) {
	s.t.Helper()
	path, err := program()
	if err != nil {
		s.t.Fatal(err)
	}
	process := exec.Command(path, append([]string{"serve", "--sim", "--listen", s.address, "--state", s.StateDir}, args...)...)
	var stderr bytes.Buffer
	process.Stderr = &stderr
	stdout, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.process = process
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	if s.address = loopbackAddress.FindString(line); s.address == "" {
		s.Kill()
		s.t.Fatalf("hanoi serve printed %q, and no URL\n%s", line, &stderr)
	}
	s.URL = "http://" + s.address
}

// Kill ends the server without warning, as a power cut does.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait() // reports the kill
		s.process = nil
	}
}

// Token returns the operator's token.
func (s *Server) Token() string {
	s.t.Helper()
	token, err := os.ReadFile(filepath.Join(s.StateDir, "token"))
	if err != nil {
		s.t.Fatal(err)
	}
	return strings.TrimSpace(string(token))
}

// Call sends JSON to a path below /api/v1 with the operator's token, and returns
// the answer. A refusal fails the test.
func (s *Server) Call(method, path, body string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+s.Token())
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		s.t.Fatalf("%s %s: %s %s %v", method, path, response.Status, answer, err)
	}
	return string(answer)
}
