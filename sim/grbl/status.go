package grbl

import "strconv"

// status is the answer to a line.
type status int

const (
	ok                      status = 0
	errNoLetter             status = 1
	errBadNumber            status = 2
	errBadStatement         status = 3
	errNegative             status = 4
	errDisabled             status = 5
	errShortPulse           status = 6
	errEEPROM               status = 7
	errNotIdle              status = 8
	errLocked               status = 9
	errSoftLimitsNeedHoming status = 10
	errLongLine             status = 11
	errJogTooFar            status = 15
	errBadJog               status = 16
	errResetInput           status = 18 // grblHAL's, like 46 and 79
	errUnsupported          status = 20
	errSameGroup            status = 21
	errNoFeed               status = 22
	errNotWhole             status = 23
	errAxisConflict         status = 24
	errRepeatedWord         status = 25
	errNoAxisWords          status = 26
	errLineNumber           status = 27
	errMissingWord          status = 28
	errNoSuchSystem         status = 29
	errG53NeedsLine         status = 30
	errStrayAxisWords       status = 31
	errNoAxisInPlane        status = 32
	errBadTarget            status = 33
	errArcRadius            status = 34
	errNoOffsetInPlane      status = 35
	errUnusedWord           status = 36
	errToolAxis             status = 37
	errToolNumber           status = 38
	errHomingRequired       status = 46
	errCriticalEvent        status = 79
	errReadOnly             status = 162 // FluidNC's
)

func (s status) String() string {
	if s == ok {
		return "ok"
	}
	return "error:" + strconv.Itoa(int(s))
}

type alarm int

const (
	alarmHardLimit    alarm = 1
	alarmSoftLimit    alarm = 2
	alarmResetMoving  alarm = 3
	alarmResetHoming  alarm = 6
	alarmDoorHoming   alarm = 7
	alarmStuckSwitch  alarm = 8
	alarmAbsentSwitch alarm = 9
	// These are grblHAL's.
	alarmEStop          alarm = 10
	alarmHomingRequired alarm = 11
)

type state int

const (
	idle state = iota
	running
	holding
	jogging
	homing
	locked
	checking
	doorOpen
	asleep
)

// busy reports whether the machine may be moving.
func (s state) busy() bool {
	return s == running || s == holding || s == jogging || s == homing || s == doorOpen
}
