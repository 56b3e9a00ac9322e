package cli

import (
	"fmt"
	"io"

	"hanoibot/configs"
	"hanoibot/driver/gcode"
	"hanoibot/internal/control/assemble"
	"hanoibot/planner"
)

func writePlanGCode(w io.Writer, rig *configs.Rig, plan *planner.Plan) error {
	file, err := gcode.New(w, rig)
	if err != nil {
		return refuse(err)
	}
	caps, _ := assemble.Capabilities(rig, assemble.SimulatedCores)
	if err := file.Home(caps.Home); err != nil {
		return err
	}
	for command := range plan.Commands() {
		if command.Kind == planner.Reach {
			if err := file.Comment(fmt.Sprintf("move %d: %v", command.Number, command.Move)); err != nil {
				return err
			}
		}
		switch command.Kind {
		case planner.Grip:
			err = file.Grip()
		case planner.Release:
			err = file.Release()
		default:
			err = file.Move(command.Stroke)
		}
		if err != nil {
			return err
		}
	}
	return file.End()
}
