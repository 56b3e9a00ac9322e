#!/usr/bin/env bash
# Has the hanoi on the PATH write rigs and state folders into a new folder; see README.md.
# It needs Linux, for a pseudo-terminal, and curl.
set -euo pipefail
mkdir "${1:?name the new folder, such as 1.1}"
cd "$1"
mkdir rigs
trap 'jobs -p | xargs -r kill' EXIT

for preset in $(hanoi rigs | awk 'NR > 1 { print $1 }'); do
	hanoi rigs "$preset" >"rigs/$preset.toml"
done

init() { hanoi init "rigs/init-$1.toml" --sim --yes "${@:2}" >/dev/null; }
init vacuum --machine grbl --tool vacuum --set printed-6 --port usb:2341:0043 --name 'Café "Hanoi"'
init claw --machine stepdir --tool claw --set printed-8
init pads --machine ender3 --tool claw -n 3 --smallest-disc 30 --largest-disc 44 --disc-thickness 5 --peg-height 0
init address --machine motorhat --tool vacuum --address 0x61

# These add the keys that no preset has, and that init does not write.
edit() { sed -E "${@:3}" "rigs/$1.toml" >"rigs/edited-$2.toml"; }
edit stepdir safety \
	-e 's/^\[driver\]/&\nstop_pin = 16\nstart_pin = 9\nretries = 3\nrehome_moves = 500\nmagnet_max_s = 45\nenable_high = true\nmax_steps_s = 30000/' \
	-e 's/^grip = .*/grip = { kind = "gpio", pin = 7, active_low = true }\nsensor = { kind = "gpio", pin = 10, normally_closed = true }/' \
	-e 's/^\[motion\]/&\npark_mm = [130, 0, 88]/'
edit stepdir corexy \
	-e 's/^\[machine\]/&\ny = { min_mm = -20, max_mm = 200, speed_mm_s = 250, accel_mm_s2 = 2500 }/' \
	-e 's/^\[driver\]/&\ncorexy = true\ny = { step_pin = 24, dir_pin = 25, microsteps = 4, mm_per_turn = 40, reversed = true, switch = { pin = 13, at = "min" } }/'
edit motorhat chip -e 's/^grip = .*/grip = { kind = "pca9685", address = 0x41, channel = 15 }\ni2c_bus = 3/' -e 's/^stepper = 1.*/&\nfull_steps = true/'
edit grbl marked -e 's/^grip = .*/grip = { kind = "spindle" }\nmarked = true/'
edit ender3 fan -e 's/^grip = .*/grip = { kind = "fan", fan = 1 }/'
edit mearm claw -e 's/^\[driver.claw\].*/&\naddress = 0x41/'
edit so101 load -e 's/^\[driver\]/&\nsensor = { kind = "load" }/'

ends() {
	local status=0
	hanoi "${@:2}" >/dev/null 2>&1 || status=$?
	[[ $status == "$1" ]] || { echo "hanoi ${*:2}: exit status $status" >&2 && exit 1; }
}
ends 1 run -c rigs/stepdir.toml --sim -n 4 --to B --fault power-cut@6 --state interrupted
ends 1 run -c rigs/pocket.toml -n 3 --fault stop@4 --state stopped
ends 0 run -c rigs/mearm.toml --sim --from 'A:3 B:2,1' --to 'B:3,2 C:1' --state finished

# As far as run can tell, this is hardware.
exec {board}< <(exec hanoi emulate -c rigs/grbl.toml -n 2 2>/dev/null)
board_id=$!
read -ru "$board" port
sed "s|^port = .*|port = \"$port\"|" rigs/grbl.toml >on-pty.toml
ends 0 run -c on-pty.toml -n 2 --to 'A:2 B:1' --yes --state hardware
kill "$board_id"
rm on-pty.toml

# The show makes one round of two discs, and is stopped in its rest.
exec {show}< <(exec hanoi serve -c rigs/desk.toml --listen 127.0.0.1:0 --state serve 2>/dev/null)
show_id=$!
read -ru "$show" url
operator() {
	curl -fsS -X "$1" -H "Authorization: Bearer $(cat serve/token)" -H 'Content-Type: application/json' \
		${3:+-d "$3"} "${url}api/v1/operator$2" >/dev/null
}
operator POST /stop
until operator POST /position '{"position": "A:2,1"}' 2>/dev/null; do sleep 0.1; done
operator POST /clear
operator PATCH /settings '{"speed": 4, "rest_s": 1800, "carry_on": true, "challenges": true, "max_challenge_moves": 31}'
sleep 1
operator POST /start
until curl -fsS "${url}api/v1/state" | grep -q '"rounds":"1"'; do sleep 0.1; done
operator PATCH /settings '{"opens": "09:30", "closes": "17:15"}'
operator POST /clock "{\"now\": \"$(date -d '+1 hour' +%FT%T)\"}"
operator POST /stop
sleep 1
kill "$show_id"
wait "$show_id"
