package doctor

import (
	"context"
	"fmt"

	"hanoibot/internal/camera"
	"hanoibot/planner/puzzle"
)

const cameraCheck = "camera"

// checkCamera has the tower stand on each peg in turn. The camera sees them
// all if it can be learned from those pictures. Nothing is stored.
func (e *Exam) checkCamera(ctx context.Context) error {
	picture, _, err := e.Control.Look(ctx)
	if picture == nil {
		return e.blame(cameraCheck, err)
	}
	discs := len(e.Rig.Set.DiscDiametersMM)
	var examples []camera.Example
	for peg := range puzzle.Peg(3) {
		request := fmt.Sprintf("Stand the whole tower on %v, with the tool clear of the pegs and your hands out of view.", peg)
		tower, _ := puzzle.Tower(discs, peg) // The rig has loaded.
		if err := e.do(ctx, topic{subject: standTower, stacks: tower.Stacks()}, request); err != nil {
			return err
		}
		if picture, _, err = e.Control.Look(ctx); picture == nil {
			return e.blame(cameraCheck, err)
		}
		examples = append(examples, camera.Example{Position: tower, Picture: picture})
	}
	if _, err := camera.Learn(e.Rig.Set, examples); err != nil {
		e.fail(cameraCheck, "%v\n\"hanoi look --draw view.png\" shows what it sees", err)
		return nil
	}
	const sees = "%v sees all three pegs, at %d by %d"
	size := picture.Bounds().Size()
	if err := e.Control.CheckCamera(discs); err != nil {
		e.pass(cameraCheck, sees+"; once the pegs are taught, learn it with hanoi teach --camera", e.Rig.Camera, size.X, size.Y)
		return nil
	}
	for _, example := range examples {
		if reading := e.Control.Reader().Read(example.Picture, discs); reading.Cause != "" || reading.Position != example.Position {
			e.fail(cameraCheck, sees+", but not as it was learned; run hanoi teach --camera", e.Rig.Camera, size.X, size.Y)
			return nil
		}
	}
	e.pass(cameraCheck, sees+", and reads the tower on each", e.Rig.Camera, size.X, size.Y)
	return nil
}
