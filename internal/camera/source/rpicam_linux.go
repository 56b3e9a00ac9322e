package source

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// readPiCamera runs rpicam-vid, since a ribbon camera's own device gives only raw sensor data.
func readPiCamera(ctx context.Context, now func() time.Duration, deliver func(arrival)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	program := exec.CommandContext(ctx, "rpicam-vid", "-n", "-t", "0", "--codec", "mjpeg", "-q", "85",
		"--width", "1280", "--height", "720", "--framerate", "15", "--flush", "-o", "-")
	var log tail
	program.Stderr, program.WaitDelay = &log, time.Second
	// Ctrl-C must not end it, since the move under way is still to be checked. The closed pipe ends it if we die.
	program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	program.Cancel = func() error { return syscall.Kill(-program.Process.Pid, syscall.SIGKILL) }
	frames, err := program.StdoutPipe()
	if err == nil {
		err = program.Start()
	}
	if err != nil {
		return fmt.Errorf("%w; install rpicam-apps", err)
	}
	err = readStream(frames, now, deliver)
	cancel()
	_ = program.Wait() // Its own last words say more than its status.
	if said := strings.TrimSpace(string(log)); said != "" {
		err = fmt.Errorf("%q", said[strings.LastIndexByte(said, '\n')+1:])
	}
	return fmt.Errorf("rpicam-vid ended with %w; check the ribbon cable, and that no other program has the camera", err)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-300):]
	return len(p), nil
}
