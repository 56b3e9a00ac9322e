package view

import (
	"fmt"
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"hanoibot/configs"
	"hanoibot/internal/control"
	"hanoibot/internal/text/words"
	"hanoibot/planner"
)

// Pace is the passing of a watched run's time, and the viewer's hold on it.
type Pace interface {
	Now() time.Duration
	SetPaused(paused bool)
	// ScaleSpeed multiplies the pace as far as it can, and returns the new one.
	ScaleSpeed(factor float64) float64
}

// Watch draws the run on the terminal until done is closed, and takes keys to
// pause it, change its pace and end it.
func Watch(terminal io.Writer, rig *configs.Rig, plan *planner.Plan, machine *control.Controller, pace Pace, done <-chan struct{}) error {
	w := &watch{name: rig.Name, scene: newScene(rig, plan), machine: machine, pace: pace, done: done, speed: 1, width: 80, height: 24}
	// The run handles signals, since it has to finish its move first.
	_, err := tea.NewProgram(w, tea.WithOutput(terminal), tea.WithoutSignalHandler()).Run()
	pace.SetPaused(false)
	return err
}

type watch struct {
	name    string
	scene   *scene
	machine *control.Controller
	pace    Pace
	done    <-chan struct{}

	speed         float64
	paused        bool
	width, height int
}

type frame struct{}

func nextFrame() tea.Cmd {
	return tea.Tick(time.Second/30, func(time.Time) tea.Msg { return frame{} })
}

func (w *watch) Init() tea.Cmd { return nextFrame() }

func (w *watch) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			w.width, w.height = msg.Width, msg.Height
		}
	case tea.KeyPressMsg:
		w.press(msg.String())
	case frame:
		select {
		case <-w.done:
			return w, tea.Quit
		default:
		}
		// A paused run could never finish its move.
		w.paused = w.paused && !w.machine.Finishing()
		w.pace.SetPaused(w.paused)
		return w, nextFrame()
	}
	return w, nil
}

func (w *watch) press(key string) {
	switch key {
	case "space", "p":
		w.paused = !w.paused
	case "+", "=", "up", "right":
		w.speed = w.pace.ScaleSpeed(2)
	case "-", "_", "down", "left":
		w.speed = w.pace.ScaleSpeed(0.5)
	case "g":
		_ = w.machine.Clear() // The view says that the button has to be out first.
	case "q", "esc", "ctrl+c":
		w.machine.Interrupt()
	}
}

func (w *watch) View() tea.View {
	p := w.machine.Progress()
	doing := "homing"
	switch p.Command.Kind {
	case "":
	case planner.Park:
		doing = "parking"
	default:
		doing = fmt.Sprintf("move %s of %s: %v", words.Count(p.Command.Number), words.Count(p.Total), p.Command.Move)
	}
	if p.Unseen != "" {
		doing = "waiting for the camera: " + p.Why
	}
	pace, keys := fmt.Sprintf("speed ×%g", w.speed), "q quit · space pause · + faster · - slower"
	if _, fixed := w.pace.(MachinePace); fixed {
		pace, keys = "running", "q quit · space pause"
	}
	switch {
	case w.machine.Finishing():
		pace, keys = "finishing this move", "q stop at once"
	case p.Stopped:
		pace, keys = "STOPPED", "g go on, once the stop button is out · q quit"
	case w.paused:
		pace, keys = "paused", strings.Replace(keys, "pause", "go on", 1)
	}

	const textRows = 3
	view := tea.NewView(fit(lipgloss.NewStyle().Bold(true).Render(w.name)+"  "+doing, w.width) + "\n" +
		w.scene.draw(p, w.pace.Now(), w.width, w.height-textRows).coloured() +
		fit(barLine(p, min(w.width, 100)), w.width) + "\n" +
		fit(pace+"  "+lipgloss.NewStyle().Faint(true).Render(keys), w.width))
	view.AltScreen = true
	return view
}
