package marlin

import "strings"

func (b *Board) reportPosition(mm [3]float64, steps [3]int64) {
	mm = b.logical(mm)
	b.say("X:%.2f Y:%.2f Z:%.2f E:0.00 Count X:%d Y:%d Z:%d", mm[X], mm[Y], mm[Z], steps[X], steps[Y], steps[Z])
}

func (b *Board) reportSwitches() {
	b.say("Reporting endstop status")
	states := map[bool]string{false: "open", true: "TRIGGERED"}
	for axis, name := range "xyz" {
		b.say("%c_min: %s", name, states[b.pressed(axis)])
	}
	if b.config.Probe != nil {
		b.say("z_probe: %s", states[b.config.Probe()])
	}
}

func (b *Board) reportSoftEndstops() {
	state := "0 ; OFF"
	if b.softEndstops {
		state = "1 ; ON"
	}
	b.say("  M211 S%s\n  Min:  %s   Max:  %s", state, xyz(b.logical(b.config.MinMM), 1), xyz(b.logical(b.config.MaxMM), 1))
}

func (b *Board) reportSettings() {
	units := "  G21 ; (mm)"
	if b.unitMM != 1 {
		units = "  G20 ; (in)"
	}
	for _, entry := range [...][2]string{
		{"Linear Units", units},
		{"Temperature Units", "  M149 C ; Units in Celsius"},
		{"Filament settings (Disabled)", "  M200 S0 D1.75"},
		{"Steps per unit", b.settingLine("M92")},
		{"Max feedrates (units/s)", b.settingLine("M203")},
		{"Max Acceleration (units/s2)", b.settingLine("M201")},
		{"Acceleration (units/s2) (P<print-accel> R<retract-accel> T<travel-accel>)", b.settingLine("M204")},
		{"Advanced (B<min_segment_time_us> S<min_feedrate> T<min_travel_feedrate> J<junc_dev>)", b.settingLine("M205")},
		{"Home offset", b.settingLine("M206")},
		{"Hotend PID", "  M301 P21.73 I1.54 D76.55"},
	} {
		b.say("echo:; %s:\necho:%s", entry[0], entry[1])
	}
	if b.config.ListsProbe && b.config.Creality116 {
		b.say("echo:Z-Probe Offset (mm):\necho:  M851 Z-0.95")
	} else if b.config.ListsProbe {
		b.say("echo:; Z-Probe Offset:\necho:  M851 X0.00 Y0.00 Z-0.95 ; (mm)")
	}
}

const capabilities = `SERIAL_XON_XOFF:0 BINARY_FILE_TRANSFER:0 EEPROM:1 VOLUMETRIC:1 AUTOREPORT_POS:0
AUTOREPORT_TEMP:1 PROGRESS:0 PRINT_JOB:1 AUTOLEVEL:0 RUNOUT:0 Z_PROBE:0 LEVELING_DATA:0 BUILD_PERCENT:0
SOFTWARE_POWER:0 TOGGLE_LIGHTS:0 CASE_LIGHT_BRIGHTNESS:0 EMERGENCY_PARSER:0 HOST_ACTION_COMMANDS:0
PROMPT_SUPPORT:0 SDCARD:0 REPEAT:0 SD_WRITE:0 AUTOREPORT_SD_STATUS:0 LONG_FILENAME:0 LFN_WRITE:0
CUSTOM_FIRMWARE_UPLOAD:0 EXTENDED_M20:0 THERMAL_PROTECTION:1 MOTION_MODES:0 ARCS:1 BABYSTEPPING:0
CHAMBER_TEMPERATURE:0 COOLER_TEMPERATURE:0 MEATPACK:0 CONFIG_EXPORT:0`

func (b *Board) reportFirmware() {
	version := "2.1.2.7 (Dec 25 2026 08:15:46)"
	if b.config.Creality116 {
		version = "Creality 3D"
	}
	b.say("FIRMWARE_NAME:Marlin %s SOURCE_CODE_URL:github.com/MarlinFirmware/Marlin "+
		"PROTOCOL_VERSION:1.0 MACHINE_TYPE:Ender-3 EXTRUDER_COUNT:1 UUID:cede2a2f-41a2-4748-9b12-c55c62f367ff", version)
	built := map[string]bool{"EMERGENCY_PARSER:0": b.config.EmergencyParser, "AUTOLEVEL:0": b.config.Levels, "Z_PROBE:0": b.config.Probe != nil}
	for capability := range strings.FieldsSeq(capabilities) {
		if built[capability] {
			capability = strings.TrimSuffix(capability, "0") + "1"
		}
		b.say("Cap:%s", capability)
	}
}
