package control

import (
	"encoding/json"
	"fmt"
	"image"
	"sync"
	"time"

	"hanoibot/configs"
	"hanoibot/internal/camera"
	"hanoibot/internal/camera/source"
	"hanoibot/internal/control/assemble"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
	simcamera "hanoibot/sim/camera"
)

// simulatedReaders holds a func() (*camera.Reader, error) for each machine that has
// been simulated, since learning takes longer than a whole run.
var simulatedReaders sync.Map

// simulatedCamera returns a simulation's frames, and a reader that was learned before any knock.
func simulatedCamera(s *assemble.Simulation) (source.Source, *camera.Reader, error) {
	if s.Camera == nil {
		return nil, nil, errNoCamera
	}
	rig := s.Machine.Rig()
	key, err := json.Marshal([]any{rig.Set, rig.Tool, rig.Machine})
	if err != nil {
		return nil, nil, err
	}
	learn, _ := simulatedReaders.LoadOrStore(string(key), sync.OnceValues(func() (*camera.Reader, error) { return learnFromStills(rig) }))
	reader, err := learn.(func() (*camera.Reader, error))()
	if err != nil {
		return nil, nil, fmt.Errorf("the simulated camera cannot be learned: %w", err)
	}
	return simulatedFrames{s.Camera}, reader, nil
}

func learnFromStills(rig *configs.Rig) (*camera.Reader, error) {
	machine, err := sim.NewWired(rig, [3][]int{})
	if err != nil {
		return nil, err
	}
	stills := simcamera.New(machine, rig)
	var examples []camera.Example
	for peg := puzzle.A; peg <= puzzle.C; peg++ {
		tower, err := puzzle.Tower(len(rig.Set.DiscDiametersMM), peg)
		if err != nil {
			return nil, err
		}
		examples = append(examples, camera.Example{Position: tower, Picture: stills.Still(tower.Stacks())})
	}
	return camera.Learn(rig.Set, examples)
}

type simulatedFrames struct{ camera *simcamera.Camera }

func (s simulatedFrames) Since(t time.Duration) (frames []source.Frame, err error) {
	for _, frame := range s.camera.Since(t) {
		frames = append(frames, source.Frame{Taken: frame.Taken, Picture: func() (image.Image, error) { return frame.Picture(), nil }})
	}
	return frames, nil
}

func (simulatedFrames) Close() error { return nil }
