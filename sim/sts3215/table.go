package sts3215

import (
	"encoding/binary"
	"math"
)

// The addresses in the memory table.
const (
	modelAt           = 3
	idAt              = 5
	baudAt            = 6
	replyLevelAt      = 8
	minPositionAt     = 9
	maxPositionAt     = 11
	maxCelsiusAt      = 13
	maxVoltsAt        = 14
	minVoltsAt        = 15
	maxTorqueAt       = 16
	phaseAt           = 18
	unloadAt          = 19
	gainAt            = 21
	startForceAt      = 24
	maxCurrentAt      = 28
	offsetAt          = 31
	modeAt            = 33
	cutTorqueAt       = 34
	overloadTimeAt    = 35
	overloadPercentAt = 36
	torqueAt          = 40 // the first that is not in the EEPROM
	accelerationAt    = 41
	goalAt            = 42
	dutyAt            = 44
	speedAt           = 46
	torqueLimitAt     = 48
	lockAt            = 55
	positionAt        = 56 // the first of the measurements
	presentSpeedAt    = 58
	loadAt            = 60
	voltsAt           = 62
	celsiusAt         = 63
	deferredAt        = 64
	statusAt          = 65
	movingAt          = 66
	currentAt         = 69
	factoryAt         = 80 // the first of the maker's own settings, which are in the EEPROM too
	maxAccelAt        = 85
	accelFactorAt     = 86
	tableSize         = 87
)

// The status bits.
const (
	badVoltage  = 0x01
	overheated  = 0x04
	overCurrent = 0x08
	overloaded  = 0x20
)

// The bits of the phase register.
const (
	fineSpeed   = 1 << 2
	zeroIsFull  = 1 << 3
	multiTurn   = 1 << 4
	coarseSpeed = 50 // counts a second to the unit, without fineSpeed
)

// The modes.
const (
	positionMode = iota
	speedMode
	dutyMode
	stepMode
)

const (
	countsPerTurn = 4096
	factoryGain   = 32
	recalibrate   = 128 // in the torque register
)

// bauds goes by the code in the table.
var bauds = []int{1_000_000, 500_000, 250_000, 128_000, 115_200, 76_800, 57_600, 38_400}

// memory is the table. Its words are little-endian.
type memory [tableSize]byte

// factoryTable is that of the 12 V model. The highest current is an estimate,
// and the highest acceleration is what an owner has reported.
func factoryTable() memory {
	m := memory{
		idAt: 1, replyLevelAt: 1, maxCelsiusAt: 70, maxVoltsAt: 140, minVoltsAt: 40,
		phaseAt: fineSpeed | zeroIsFull, unloadAt: overheated | overCurrent | overloaded,
		cutTorqueAt: 20, overloadTimeAt: 200, overloadPercentAt: 80,
		gainAt: factoryGain, startForceAt: 16, maxAccelAt: 50, accelFactorAt: 1,
	}
	m.setWord(modelAt, 777)
	m.setWord(maxPositionAt, countsPerTurn-1)
	m.setWord(maxTorqueAt, 1000)
	m.setWord(maxCurrentAt, 500)
	return m
}

func (m *memory) word(at int) int       { return int(binary.LittleEndian.Uint16(m[at:])) }
func (m *memory) setWord(at, value int) { binary.LittleEndian.PutUint16(m[at:], uint16(value)) }

// signed reads a sign and a magnitude.
func (m *memory) signed(at, signBit int) float64 {
	magnitude := float64(m.word(at) & (1<<signBit - 1))
	if m.word(at)>>signBit&1 != 0 {
		return -magnitude
	}
	return magnitude
}

func (m *memory) setSigned(at, signBit int, value float64) {
	word := min(int(math.Round(math.Abs(value))), 1<<signBit-1)
	if value < 0 && word != 0 {
		word |= 1 << signBit
	}
	m.setWord(at, word)
}
