package schema

import (
	"reflect"
	"strings"
	"testing"
)

type wiring struct {
	Driver *board `toml:"driver" want:"optional"`
}

type board struct {
	Kind string `toml:"kind" want:"oneof=serial|pins"`
	serialLine
	Motors []motor `toml:"motors" want:"kinds=pins,items=1..3"`
	Lamp   *motor  `toml:"lamp" want:"optional"`
}

type serialLine struct {
	Port string `toml:"port" want:"kinds=serial"`
	Baud int    `toml:"baud" want:"kinds=serial,300..1e6,default=9600"`
}

type motor struct {
	Pin    uint8    `toml:"pin" want:"0..27,kinds=pins"`
	Invert bool     `toml:"invert" want:"optional"`
	Trim   *float64 `toml:"trim_mm" want:"-1..1,optional"`
}

const pins = "[driver]\nkind = 'Pins'\n[[driver.motors]]\n"

func TestDecode(t *testing.T) {
	for text, want := range map[string]*board{
		"[driver]\nkind = 'serial'\nport = 'COM3'":                {Kind: "serial", serialLine: serialLine{"COM3", 9600}},
		"driver = { kind = 'serial', port = 'a', baud = 1200.0 }": {Kind: "serial", serialLine: serialLine{"a", 1200}},
		pins + "pin = 0x10\ninvert = true\n[[driver.motors]]\npin = 0\ntrim_mm = 0": {
			Kind: "pins", Motors: []motor{{Pin: 16, Invert: true}, {Trim: new(0.0)}},
		},
	} {
		var got, checked wiring
		spec := For[wiring]()
		if err := spec.Decode([]byte(text), &got).Err("f"); err != nil || !reflect.DeepEqual(got.Driver, want) {
			t.Errorf("%q: got %+v, %v", text, got.Driver, err)
		}
		if err := spec.Check(&got, &checked).Err("f"); err != nil || !reflect.DeepEqual(got, checked) {
			t.Errorf("%q: Check gives %+v, %v", text, checked.Driver, err)
		}
	}
}

func TestDecodeFindsOneFault(t *testing.T) {
	for text, want := range map[string]string{
		"[driver]\nkind = 'serial'":                           "f: driver.port: missing",
		"[driver]\nkind = 'cereal'\nbaud = 300":               "f:2: driver.kind: ",
		"[driver]\nkind = 'pins'\nport='a'\nmotors=[{pin=1}]": "f:3: driver.port: this key is for the kind serial, and not for pins",
		"[driver]\nkind = 'serial'\nport='a'\nlamp.pin=1":     "f:4: driver.lamp.pin: this key is for the kind pins",
		"port = 'a'\n[driver]\nkind = 'serial'":               "f:1: port: misplaced; move it to [driver]",
		pins:                                                  "f: driver.motors[1].pin: missing",
		pins + "pin = 1.5":                                    "f:4: driver.motors[1].pin: 1.5 has a fraction",
		pins + "pin = 28":                                     "f:4: driver.motors[1].pin: 28 is above the limit",
		pins + "pin = 1\ninvert = yes":                        `f:5: driver.motors[1].invert: "yes" cannot be read; write true or false`,
		pins + "pin = 1\n[[driver.motors]]\npinn = 2":         "f:6: driver.motors[2].pinn: unknown key; did you mean pin?",
		"[driver]\nkind = 'pins'\nmotors = [{}, {}, {}, {}]":  "f:3: driver.motors: the list has 4 values and the limit is 3",
	} {
		err := For[wiring]().Decode([]byte(text), new(wiring)).Err("f")
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestCheckRefusesAKeyOfAnotherKind(t *testing.T) {
	value := wiring{&board{Kind: "serial", serialLine: serialLine{"a", 300}, Motors: []motor{{}}}}
	err := For[wiring]().Check(&value, new(wiring)).Err("f")
	if err == nil || !strings.HasPrefix(err.Error(), "f: driver.motors: this key is for the kind pins") {
		t.Errorf("got %v", err)
	}
}

func TestANumberMustStateItsLimits(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	For[struct {
		N int `toml:"n"`
	}]()
}
