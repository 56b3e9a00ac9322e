package sim

import (
	"bufio"
	"io"
	"math"
	"strconv"
	"time"
)

// Trace writes what the tool does to w as CSV, with the columns
// t_s,x_mm,y_mm,z_mm,grip,disc and a row for each millisecond from the end of
// homing. Call the returned function when the run is over: it writes the last
// rows, and returns the first error from w.
func (m *Machine) Trace(w io.Writer) (finish func() error) {
	t := &trace{out: bufio.NewWriterSize(w, 1<<16)}
	_, _ = t.out.WriteString("t_s,x_mm,y_mm,z_mm,grip,disc\n") // Flush repeats any error.
	m.trace = t
	return func() error {
		// The row after the last instant shows where the tool came to rest.
		t.writeBefore(m.clock.Now()+time.Millisecond, m)
		m.trace = nil
		return t.out.Flush()
	}
}

type trace struct {
	out     *bufio.Writer
	started bool
	start   time.Duration
	next    time.Duration // when the next row is due
}

// begin starts the rows on the next whole millisecond, the first time that it is called.
func (t *trace) begin(now time.Duration) {
	if t != nil && !t.started {
		t.started = true
		t.start = (now + time.Millisecond - 1).Truncate(time.Millisecond)
		t.next = t.start
	}
}

// catchUp is called before anything changes. It writes the rows that have
// fallen due since the last change, which all show the same.
func (t *trace) catchUp(m *Machine) {
	if t != nil {
		t.writeBefore(m.clock.Now(), m)
	}
}

func (t *trace) writeBefore(end time.Duration, m *Machine) {
	for ; t.started && t.next < end; t.next += time.Millisecond {
		row := t.out.AvailableBuffer()
		for _, value := range [...]float64{(t.next - t.start).Seconds(), m.pose.X, m.pose.Y, m.pose.Z} {
			row = append(appendSixDecimals(row, value), ',')
		}
		if m.toolOn {
			row = append(row, "1,"...)
		} else {
			row = append(row, "0,"...)
		}
		row = strconv.AppendInt(row, int64(m.table.held.number), 10)
		_, _ = t.out.Write(append(row, '\n')) // Flush repeats any error.
	}
}

// appendSixDecimals is several times quicker than strconv's fixed format, and
// never writes "-0.000000". A ten-disc trace has ten million numbers.
func appendSixDecimals(row []byte, value float64) []byte {
	millionths := int64(math.Round(value * 1e6))
	if millionths < 0 {
		row, millionths = append(row, '-'), -millionths
	}
	row = strconv.AppendInt(row, millionths/1e6, 10)
	// The added million supplies the leading zeros, and its 1 becomes the point.
	point := len(row)
	row = strconv.AppendInt(row, 1e6+millionths%1e6, 10)
	row[point] = '.'
	return row
}
