package configs

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/pelletier/go-toml/v2"
)

const (
	deskDiscs = "[26, 32, 38, 44, 50, 56, 62, 68, 74, 80]"
	deskPegs  = "pegs_mm = { A = [45, 0, 0], B = [130, 0, 0], C = [215, 0, 0] }"
	deskZ     = "z = { min_mm = 0, max_mm = 100, speed_mm_s = 200, accel_mm_s2 = 1500 }"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var file []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		file = order.AppendUint16(file, unit)
	}
	return string(file)
}

func TestFilesThatReadAsTheDeskRig(t *testing.T) {
	clean := desk(t)
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, text := range map[string]string{
		"clean":                 clean,
		"BOM and CRLF":          "\ufeff" + windows,
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 LE":             inUTF16(binary.LittleEndian, "\ufeff"+windows),
		"UTF-16 BE":             inUTF16(binary.BigEndian, "\ufeff"+windows),
		"BOM and a bad comment": "\ufeff# \xd1\xf2\xee\xeb\n" + desk(t, "80]", "80] # \xec\xec"),
		"CR CR LF":              strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"Windows-1252 comment":  "# \xd8 80 mm \x96 caf\xe9\n" + clean,
		"Ctrl-Z":                windows + "\x1a",
		"no last newline":       strings.TrimSpace(clean),
		"non-breaking spaces":   strings.ReplaceAll(clean, " ", "\u00a0"),
		"tabs and thin spaces":  strings.ReplaceAll(clean, " = ", "\t=\u202f"),
		"zero-width spaces":     desk(t, "grip_s", "\u200bgrip\u200b_s", "260", "26\u200b0\u2060", "magnet\"", "magnet\u200b\""),
		"no spaces":             strings.ReplaceAll(strings.ReplaceAll(clean, ", ", ","), " = ", "="),
		"uneven spaces":         desk(t, "26, 32, 38,", "26,32,38,", "[45, 0, 0]", "[45,0, 0]"),
		"other number forms":    desk(t, "= 6\n", "= 6.0\n", "260", "2.6e2", "3000", "3_000", "= 10\n", "= 0xA\n", "= 66", "= +66"),
		"letter case and width": desk(t, `"magnet"`, `" Ｍagnet "`, `"gantry"`, `'GANTRY'`),
		"quoted key":            desk(t, "grip_s", `"grip_s"`, `"Desk gantry"`, "\"\"\"\nDesk \\\n  gantry\"\"\""),
		"optional key left out": desk(t, "max_drop_mm = 0", ""),
		"list on many lines":    desk(t, "[26, 32,", "[ # it's \"small\" ]\n  26,\n\n  32, # [\n", "80]", "80,\n]"),
		"table on many lines":   desk(t, "max_mm = 260,", "\n max_mm = 260,\n"),
		"headers":               desk(t, deskZ, "[machine.z]\nmin_mm = 0\nmax_mm = 100\nspeed_mm_s = 200\naccel_mm_s2 = 1500"),
		"dotted keys":           desk(t, deskPegs, "pegs_mm.C = [215, 0, 0]\npegs_mm.A = [45, 0, 0]\npegs_mm . B = [130, 0, 0]"),
		"inner table first":     desk(t, deskPegs, "", "[set]", "[set.pegs_mm]\nA = [45, 0, 0]\nB = [130, 0, 0]\nC = [215, 0, 0]\n[set]"),
	} {
		if rig, err := Parse("r", []byte(text)); err != nil || !reflect.DeepEqual(rig, deskRig()) {
			t.Errorf("%s: got %+v, %v", name, rig, err)
		}
	}
}

func TestNameIsKept(t *testing.T) {
	for typed, want := range map[string]string{
		`"Zoë’s “rig” #2, 6,5 − [a]"`: "Zoë’s “rig” #2, 6,5 − [a]",
		`"a \"b\" # \\"`:              `a "b" # \`,
		`'''a 'b'''' # c`:             "a 'b'",
		"\"Стол \ufffd\"":             "Стол \ufffd",
	} {
		if rig, err := Parse("r", []byte(desk(t, `"Desk gantry"`, typed))); err != nil || rig.Name != want {
			t.Errorf("%s: got %+v, %v", typed, rig, err)
		}
	}
}

func TestOneSlipIsOneFault(t *testing.T) {
	for _, tc := range []struct{ old, typed, want string }{
		{"[motion]", "[moton]", "r:18: moton: *did you mean motion?"},
		{"[tool]", "[gripper]", "r:12: gripper: *did you mean tool?"},
		{"[tool]", "[[tool]]", "r:12: tool: this is a list"},
		{"[motion]", "[motion", "r:18: motion: *']'"},
		{"[motion]", "[tool.motion]", "r:18: tool.motion: misplaced*top of the file"},
		{"[motion]\nclearance_mm = 3", "clearance_mm = 3\n[motion]", "r:18: tool.clearance_mm: misplaced*[motion]"},
		{"[motion]\nclearance_mm = 3", "clearence_mm = 3\n[motion]", "r:18: tool.clearence_mm: *clearance_mm? That belongs in [motion]"},
		{"max_drop_mm = 0", "speed_mm_s = 1", "r:20: motion.speed_mm_s: misplaced*[machine.x] or [machine.z]"},
		{"max_drop_mm = 0", "colour = 1", "r:20: motion.colour: unknown key*clearance_mm, max_drop_mm or park_mm"},
		{"max_drop_mm = 0", "[lights]\nkind = 'usb'", "r:20: lights: unknown table"},
		{"max_drop_mm = 0", `"\u001b[2J" = 1`, `r:20: motion."\x1b[2J": unknown key`},
		{"max_drop_mm = 0", "clearance_mm = 90", "r:20: motion.clearance_mm: duplicate*line 19"},
		{"max_drop_mm = 0", "[motion]", "r:20: motion: duplicate*line 18"},
		{"max_drop_mm = 0", "// clearance_mm = 1", "r:20: *start a comment with #"},
		{"# Ref", "```toml\n# Ref", "r:1: this is a Markdown code fence"},
		{"grip_s", "grip", "r:15: tool.grip: *lacks its unit; write grip_s"},
		{"grip_s", "grip_ms", "r:15: tool.grip_ms: *wrong unit; write grip_s"},
		{"grip_s", "“grip_s”", "r:15: tool.grip_s: curly quotes"},
		{"grip_s =", "grip_s:", "r:15: tool.grip_s: *'='"},
		{"grip_s = 0.08\n", "", "r: tool.grip_s: missing"},
		{"peg_diameter_mm = 8\n", "", "r: set.peg_diameter_mm: missing"},
		{"peg_diameter_mm", "peg_diamter_mm", "r:8: set.peg_diamter_mm: *did you mean peg_diameter_mm?"},
		{"peg_height_mm = 66", "peg_height_cm = 6.6", "r:9: set.peg_height_cm: *wrong unit"},
		{"disc_thickness_mm", "thickness_mm", "r:6: set.thickness_mm: *disc_thickness_mm?"},
		{"diameter_mm = 24", "diameter_mm = 8\nofset_mm = 9", "r:15: tool.ofset_mm: *offset_mm?"},
		{"accel_mm_s2", "acceleration_mm_s2", "r:24: machine.x.acceleration_mm_s2: *accel_mm_s2?"},
		{`kind = "gantry"`, `knid = "gantry"`, "r:23: machine.knid: *kind?"},
		{"A =", "a =", "r:10: set.pegs_mm.a: *did you mean A?"},
		{deskZ, "", "r: machine.z: missing"},
		{"[26, 32,", "[26,5, 32,", "r:5: set.disc_diameters_mm: *decimal comma"},
		{"[26, 32,", "[26,30, 32,", `r:5: set.disc_diameters_mm: "26,30" *decimal comma`},
		{"[26, 32,", "[26,05, 32,", "r:5: set.disc_diameters_mm: *decimal comma"},
		{deskDiscs, "[26,32,5,38]", `r:5: set.disc_diameters_mm: *"32,5" may be one number with a decimal comma`},
		{deskDiscs, "[\n26,30,\n32,40]", "r:5: set.disc_diameters_mm: *decimal comma"},
		{deskDiscs, "[\n26,\n'32']", "r:7: set.disc_diameters_mm[2]: *number in quotes"},
		{deskDiscs, "[80, 50, 26]", "r:5: set.disc_diameters_mm: 50 follows 80"},
		{deskDiscs, "[26, 26]", "r:5: set.disc_diameters_mm: *grow strictly"},
		{deskDiscs, "[]", "r:5: set.disc_diameters_mm: *empty"},
		{deskDiscs, "[" + strings.Repeat("30, ", 65) + "]", "r:5: set.disc_diameters_mm: *limit is 64"},
		{deskDiscs, "[26 32]", "r:5: set.disc_diameters_mm[1]: *commas"},
		{deskDiscs, "[26, 32", "r:5: set.disc_diameters_mm: *never closed"},
		{deskDiscs, "26", "r:5: set.disc_diameters_mm: this is a number; write a list"},
		{"[45, 0, 0]", "[45,5, 0, 0]", "r:10: set.pegs_mm.A: *decimal comma"},
		{"[45, 0, 0]", "[45, 0]", "r:10: set.pegs_mm.A: *list of 3"},
		{"[45, 0, 0]", "[45, −0, 0]", "r:10: set.pegs_mm.A[2]: *Unicode minus"},
		{"260,", "260,5,", "r:24: machine.x.max_mm: *decimal comma"},
		{"260,", "260", "r:24: machine.x: a comma"},
		{"3000", "3,000", "r:24: machine.x.accel_mm_s2: *thousands"},
		{"3000 }", "3000", "r:24: machine.x: *never closed"},
		{"= 300,", "= 0,", "r:24: machine.x.speed_mm_s: 0 is zero"},
		{"= 300,", "= 1e-300,", "r:24: machine.x.speed_mm_s: *below the limit"},
		{"0.08", "0,08", "r:15: tool.grip_s: *decimal comma"},
		{"0.08", ".08", "r:15: tool.grip_s: *decimal point"},
		{"0.08", "80ms", "r:15: tool.grip_s: *unit after the number"},
		{"0.08", "1e10", "r:15: tool.grip_s: *0 to 3600"},
		{"= 66", "= 66 mm # tall", "r:9: set.peg_height_mm: *unit after the number"},
		{"= 66", `= "66"`, "r:9: set.peg_height_mm: *number in quotes"},
		{"= 66", "= -66", "r:9: set.peg_height_mm: -66 is negative"},
		{"= 66", "= -nan", "r:9: set.peg_height_mm: *NaN"},
		{"= 66", "= inf", "r:9: set.peg_height_mm: *not finite"},
		{"= 66", "= 0xFFFFFFFFFFFFFFFFFF", "r:9: set.peg_height_mm: *above the limit"},
		{"= 66", "= true", "r:9: set.peg_height_mm: this is a truth value"},
		{"= 66", "= 2020-01-02", "r:9: set.peg_height_mm: this is a date"},
		{"= 66", "=", "r:9: set.peg_height_mm: *no value"},
		{`"magnet"`, "magnet", "r:13: tool.kind: *lacks its quotes"},
		{`"magnet"`, "“magnet”", "r:13: tool.kind: *curly quotes"},
		{`"magnet"`, `"magnet”`, "r:13: tool.kind: curly quotes"},
		{`"magnet"`, `"magnet`, "r:13: tool.kind: *never closed"},
		{`"magnet"`, `"magnit"`, `r:13: tool.kind: *did you mean "magnet"?`},
		{`"gantry"`, `"delta"`, `r:23: machine.kind: *write "gantry"`},
		{"Desk gantry", `a\nG28`, "r:2: name: *control character U+000A"},
		{"Desk gantry", "a\x1b[2J", "r:2: name: *control character"},
		{"Desk gantry", "a\u202eb", "r:2: name: *control character U+202E"},
		{"Desk gantry", "\xd1\xf2\xee\xeb", "r:2: name: the byte 0xd1 is not UTF-8*save the file as UTF-8"},
		{"= 66", "= 66\xa0", "r:9: set.peg_height_mm: the byte 0xa0 is not UTF-8"},
		{"grip_s =", "grip_s\xa0=", "r:15: tool.grip_s: the byte 0xa0 is not UTF-8"},
		{deskDiscs, "[26, # \xe9\n\xa032]", "r:6: set.disc_diameters_mm: the byte 0xa0 is not UTF-8"},
		{"Desk gantry", `C:\Users`, "r:2: name: a backslash"},
		{`"magnet"`, "\"magnet\r", "r:13: tool.kind: *never closed"},
		{"min_mm = 0,", "min_mm 0,", "r:24: machine.x: *'='"},
		{"Desk gantry", "a\x00", "r:2: this is not a text file"},
	} {
		t.Run(tc.want, func(t *testing.T) {
			_, err := Parse("r", []byte(desk(t, tc.old, tc.typed)))
			wantFaults(t, err, tc.want)
		})
	}
}

func TestUTF16NeedsItsByteOrderMark(t *testing.T) {
	_, err := Parse("r", []byte(inUTF16(binary.LittleEndian, desk(t))))
	wantFaults(t, err, "r:1: this is not a text file*UTF-8")
}

func TestEmptyFile(t *testing.T) {
	for _, text := range []string{"", " \r\n", "\ufeff", "\xff\xfe", "# later\n"} {
		_, err := Parse("r", []byte(text))
		wantFaults(t, err, "r:1: the file is empty")
	}
}

func TestAllFaultsAtOnce(t *testing.T) {
	_, err := Parse("r", []byte(desk(t,
		"80]", "80",
		"hole_diameter_mm = 10", "hole_diameter_mm = 7",
		"215", "315",
		`"magnet"`, "“magnet”",
		"release_s = 0.08", "",
		"[motion]", "[moton]",
		"max_drop_mm = 0", "max_drop_mm = nan",
		"speed_mm_s = 300", "speed_mm_s = 300,5",
		"max_mm = 100, speed_mm_s", "max_mm = 60, sped_mm_s",
	)))
	wantFaults(t, err,
		"r:5: set.disc_diameters_mm: ",
		"r:7: set.hole_diameter_mm: ",
		"r:10: set.pegs_mm.C: ",
		"r:13: tool.kind: ",
		"r:18: moton: ",
		"r:20: motion.max_drop_mm: ",
		"r:24: machine.x.speed_mm_s: ",
		"r:25: machine.z.sped_mm_s: ",
		"r:25: machine.z.max_mm: ",
		"r: tool.release_s: missing",
	)
}

func TestJunkGetsAShortAnswer(t *testing.T) {
	var keys strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&keys, "key%d = 1\n", i)
	}
	for want, text := range map[string]string{
		"stopped looking after 100 faults": keys.String(),
		"brackets are nested more than 16": "a = " + strings.Repeat("[", 1_000_000),
		"key is nested more than 16":       strings.Repeat("a.", 20_000) + "a = 1",
		`aaa...": unknown key`:             strings.Repeat("a", 1_000_000) + " = 1",
	} {
		_, err := Parse("r", []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 20_000 {
			t.Errorf("got %.300v, want %q in a short answer", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range Presets() {
		text, _ := PresetText(name)
		f.Add(text)
	}
	f.Add([]byte("\ufeffname = '''a''''\n[[set.a]]\nb = {c = [1,5, “2”, 3 mm], d.e = \"\\\n[tool\nkind: x"))
	f.Fuzz(func(t *testing.T, text []byte) {
		rig, err := Parse("r", text)
		if err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				if !strings.HasPrefix(line, "r:") || strings.ContainsFunc(line, unicode.IsControl) {
					t.Fatalf("malformed fault %q", line)
				}
			}
			return
		}
		if err := rig.Validate(); err != nil {
			t.Fatalf("it loads, but is not valid: %v", err)
		}
		// Where the file is plain TOML, the library's own decoder must agree.
		var plain struct {
			Set struct {
				Discs []float64 `toml:"disc_diameters_mm"`
			}
			Motion  Motion
			Machine struct{ X, Z Axis }
		}
		if toml.Unmarshal(text, &plain) == nil && (!reflect.DeepEqual(plain.Set.Discs, rig.Set.DiscDiametersMM) ||
			plain.Motion != rig.Motion || plain.Machine.X != rig.Machine.X || plain.Machine.Z != rig.Machine.Z) {
			t.Fatalf("got %+v, but as plain TOML it is %+v", rig, plain)
		}
	})
}
