package backend

import (
	"context"
	"strings"
)

// Purpose is what a machine is being opened for.
type Purpose int

// The purposes. Only for the first does [OpenBoard] check the board's settings.
const (
	ToRun Purpose = iota
	// ToExamine is doctor's, which checks them itself, so that it can offer to change them.
	ToExamine
	// ToRelease switches everything off, and moves nothing.
	ToRelease
)

type purposeKey struct{}

// WithPurpose returns a context to open a machine with.
func WithPurpose(ctx context.Context, p Purpose) context.Context {
	return context.WithValue(ctx, purposeKey{}, p)
}

// PurposeOf is ToRun unless [WithPurpose] has said otherwise.
func PurposeOf(ctx context.Context) Purpose {
	p, _ := ctx.Value(purposeKey{}).(Purpose)
	return p
}

// Configurable is a motion whose board takes changes to its settings. Only
// doctor sends any, after a person's yes.
type Configurable interface {
	// Configure sends the lines in turn, and reads the settings again.
	Configure(ctx context.Context, lines []string) error
}

// SettingError refuses a setting that some lines would put right. [Board.CheckSettings] may join several.
type SettingError struct {
	// Fault gives the cause and the remedy, and leaves out how to apply that.
	Fault string
	Lines []string
}

func (e *SettingError) Error() string {
	return e.Fault + " (" + HowToSend(e.Lines) + ", or let hanoi doctor do it)"
}

// HowToSend is the advice for a person who changes a setting by hand.
func HowToSend(lines []string) string {
	return "send " + strings.Join(lines, " and ") + " from the console of a G-code sender"
}

// SettingErrors finds each [SettingError] in an error, however they are joined or wrapped.
func SettingErrors(err error) (found []*SettingError) {
	switch err := err.(type) { //nolint:errorlint // errors.As would find only the first.
	case *SettingError:
		return []*SettingError{err}
	case interface{ Unwrap() error }:
		return SettingErrors(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, part := range err.Unwrap() {
			found = append(found, SettingErrors(part)...)
		}
	}
	return found
}
