package pwm

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// writeTime is an estimate of opening, writing and closing one file.
const writeTime = 50 * time.Microsecond

// Write writes to a file, such as "pwmchip2/pwm3/period". Its error is an
// [fs.PathError] that holds the errno.
func (k *Kernel) Write(name, text string) error {
	k.clock.SleepUntil(k.clock.Now() + writeTime)
	if op, err := k.write(name, text); err != nil {
		return &fs.PathError{Op: op, Path: name, Err: err}
	}
	return nil
}

func (k *Kernel) write(name, text string) (op string, err error) {
	if k.Fault != nil {
		if err := k.Fault(name, text); err != nil {
			return "write", err
		}
	}
	text = strings.TrimSuffix(text, "\n")
	chipName, file, _ := strings.Cut(name, "/")
	i := slices.IndexFunc(k.chips, func(c *chip) bool { return c.name == chipName })
	if i < 0 {
		return "open", syscall.ENOENT
	}
	c := k.chips[i]
	switch file {
	case "npwm":
		return "open", syscall.EACCES
	case "export", "unexport":
		if k.Forbidden {
			return "open", syscall.EACCES
		}
		return "write", k.export(c, text, file == "export")
	}

	folder, file, _ := strings.Cut(file, "/")
	n := slices.Index([]string{"pwm0", "pwm1", "pwm2", "pwm3"}[:len(c.channels)], folder)
	if n < 0 || !slices.Contains([]string{"period", "duty_cycle", "enable", "polarity"}, file) {
		return "open", syscall.ENOENT
	}
	switch ch, now := &c.channels[n], k.clock.Now(); {
	case !ch.exported || now < ch.visibleAt:
		return "open", syscall.ENOENT
	case k.Forbidden || now < ch.allowedAt:
		return "open", syscall.EACCES
	default:
		return "write", k.store(ch, file, text)
	}
}

func (k *Kernel) export(c *chip, text string, wanted bool) error {
	n, err := number(text)
	if err != nil {
		return err
	}
	if n >= int64(len(c.channels)) {
		return syscall.ENODEV
	}
	ch := &c.channels[n]
	switch {
	case wanted && (ch.exported || c.device == pi5Fan && n == fanChannel):
		return syscall.EBUSY
	case !wanted && !ch.exported:
		return syscall.ENODEV
	case wanted && !c.onHeader():
		k.breach("a channel of " + c.name + " was exported, and that chip, " + c.device + ", reaches no pin of the header")
	}
	ch.exported = wanted
	ch.visibleAt, ch.allowedAt = k.clock.Now()+k.UdevDelay/10, k.clock.Now()+k.UdevDelay
	k.publish(ch)
	return nil
}

// store changes one value, and then judges the whole state. So a fresh channel,
// whose period is 0, refuses everything but a period. Later kernels forgive more
// on a channel that is disabled, and a program cannot count on that.
func (k *Kernel) store(ch *channel, file, text string) error {
	next := ch.state
	n, err := number(text)
	switch {
	case file == "polarity" && (text == "normal" || text == "inversed"):
		next.inverted = text == "inversed"
	case err != nil:
		return err
	case file == "period":
		next.period = time.Duration(n)
	case file == "duty_cycle":
		next.duty = time.Duration(n)
	case file == "enable" && n <= 1:
		next.enabled = n == 1
	default:
		return syscall.EINVAL
	}
	if next.period == 0 || next.duty > next.period {
		return syscall.EINVAL
	}
	ch.state = next
	k.publish(ch)
	return nil
}

// number reads as the kernel does, to which a leading 0 means octal.
func number(text string) (int64, error) {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 0, 63)
	if err != nil || strings.Contains(text, "_") {
		return 0, syscall.EINVAL
	}
	return int64(n), nil
}
