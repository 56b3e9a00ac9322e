package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/internal/bench"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/files"
	"hanoibot/internal/setup/picture"
	"hanoibot/internal/setup/placement"
	"hanoibot/internal/text/words"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
)

type checkCommand struct {
	rigFlag
	puzzleFlags
	SVG *string `name:"svg" placeholder:"FILE" help:"Draw the rig, its arches and its joints' speeds into this file."`
}

func (c *checkCommand) Run(con *console) error {
	if err := c.checkSVG(); err != nil {
		return err
	}
	rig, unfit := loadRig(con, c.Rig)
	if misplaced := placement.Misplaced(unfit); misplaced != nil {
		rig = misplaced
		rig.Name = cmp.Or(rig.Name, rig.Source)
	} else if unfit != nil {
		return unfit
	}
	discs := len(rig.Set.DiscDiametersMM)
	solution, err := c.solution(discs)
	if err != nil {
		return errors.Join(unfit, err)
	}
	subject := picture.Subject{Rig: rig, Caps: capabilitiesHere(rig), Verdict: "cannot play this set where it stands."}
	if unfit == nil {
		subject.Plan, unfit = planOn(rig, solution, runtime.NumCPU(), planner.Options{})
	}
	if solution.From().Discs() > discs {
		return unfit
	}
	if plan := subject.Plan; plan != nil {
		if err := writeCheck(con, rig, plan); err != nil {
			return err
		}
		subject.Verdict, unfit = verdict(plan), refuseMisfit(rig, plan.Budget())
	}
	if unfit != nil {
		var advice string
		subject.Better, advice = placement.Find(rig, capabilitiesHere, solution)
		unfit = fmt.Errorf("%w\n\n%s", unfit, advice)
	}
	return errors.Join(unfit, c.draw(con, subject))
}

func capabilitiesHere(rig *configs.Rig) driver.Capabilities {
	caps, _ := assemble.Capabilities(rig, runtime.NumCPU())
	return caps
}

func (c *checkCommand) checkSVG() error {
	if c.SVG == nil {
		return nil
	}
	if strings.EqualFold(filepath.Ext(*c.SVG), ".toml") {
		return refuse(fmt.Errorf("--svg: %q is named as a rig; give the rig with -c, and the picture a name such as rig.svg", *c.SVG))
	}
	if err := files.CheckOutput(*c.SVG, svgKind, ""); err != nil {
		return refuse(fmt.Errorf("--svg: %w", err))
	}
	return nil
}

func (c *checkCommand) draw(con *console, subject picture.Subject) error {
	if c.SVG == nil {
		return nil
	}
	file, clearance, err := picture.Draw(subject)
	if err != nil {
		return refuse(err)
	}
	if err := os.WriteFile(*c.SVG, file, 0o666); err != nil {
		return refuse(fmt.Errorf("--svg: cannot write %q: %w; name a file in a folder that exists, and that you may write to", *c.SVG, errors.Unwrap(err)))
	}
	_, err = fmt.Fprintf(con.out, "\n%s\n", strings.TrimSpace(fmt.Sprintf("%s\nThe picture is in %q.", clearance, *c.SVG)))
	return err
}

// verdict follows the rig's name.
func verdict(plan *planner.Plan) string {
	solution, can := plan.Solution(), "can"
	if plan.Budget().Err() != nil {
		can = "cannot safely"
	}
	return fmt.Sprintf("%s play this set: %s, %s.", can, words.Plural(uint64(solution.From().Discs()), "disc"), words.Plural(solution.Len(), "move"))
}

func writeCheck(con *console, rig *configs.Rig, plan *planner.Plan) error {
	solution := plan.Solution()
	corners, err := planOn(rig, solution, runtime.NumCPU(), planner.Options{StopAtCorners: true})
	if err != nil {
		return err
	}

	report := new(strings.Builder)
	fmt.Fprintln(report, rig.Name, verdict(plan))
	for _, note := range slowedBy(rig, runtime.NumCPU()) {
		fmt.Fprintf(report, "Note: %s\n", note)
	}
	if moves := float64(solution.Len()); moves > 0 {
		fmt.Fprintf(report, "All %s distinct strokes keep the machine's limits.\n\n", words.Count(uint64(plan.DistinctStrokes())))
		fmt.Fprintf(report, "%-25s %10s   %s\n", "", "per move", "per solve")
		fmt.Fprintf(report, "%-25s %8.3f s   %s\n", "as planned", plan.SolveS()/moves, machineTime(plan.SolveS()))
		fmt.Fprintf(report, "%-25s %8.3f s   %s\n", "stopping at each corner", corners.SolveS()/moves, machineTime(corners.SolveS()))
		if savedS := corners.SolveS() - plan.SolveS(); savedS > 0 {
			fmt.Fprintf(report, "\nNot stopping saves %s, or %.1f%%.\n", words.Clock(savedS), 100*savedS/corners.SolveS())
		} else {
			report.WriteString("\nThis machine gains nothing by not stopping.\n")
		}
		report.WriteString(costliestLimitText(plan))
	}
	writeBudget(report, plan.Budget())
	_, err = fmt.Fprint(con.out, report)
	return err
}

func costliestLimitText(plan *planner.Plan) string {
	limit := bench.CostliestLimit(plan, runtime.NumCPU())
	if limit.Key == "" {
		return "Raising any one speed or acceleration would save nothing.\n"
	}
	return fmt.Sprintf("The costliest limit is %s: raising it from %g to %.6g would save %s, or %.1f%%.\n",
		limit.Key, limit.Value, limit.Value*bench.Raise, words.Clock(limit.SavedS), 100*limit.SavedS/plan.SolveS())
}

func writeBudget(report *strings.Builder, budget planner.Budget) {
	if len(budget.Margins) == 0 {
		return
	}
	report.WriteString("\nResolution, dead band and backlash can leave the tool off by:\n")
	for peg, e := range budget.Errors {
		fmt.Fprintf(report, "  at %v  %5.2f mm sideways (most from %s), %.2f mm in height (most from %s)\n",
			puzzle.Peg(peg), e.SidewaysMM, e.SidewaysJoint, e.VerticalMM, e.VerticalJoint)
	}
	fmt.Fprintf(report, "\n%-44s %9s %9s\n", "", "needs", "has")
	for _, m := range budget.Margins {
		fmt.Fprintf(report, "%-44s %6.2f mm %6.2f mm\n", m.What, m.NeedMM, m.HaveMM)
	}
	if budget.Err() == nil {
		// Rounded down, so that it never promises more than there is.
		fmt.Fprintf(report, "\nIt fits, with %.1f mm to spare.\n", math.Floor(max(0, budget.Margins[0].SpareMM())*10)/10)
	}
}
