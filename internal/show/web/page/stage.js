// The stage: follows the server's events, and says what is going on.

import { follow } from "./api.js";
import { byID, write } from "./dom.js";
import { paint, shape } from "./paint.js";
import { Scene } from "./scene/scene.js";
import { showPanels } from "./stage-panels.js";
import { capital, lasting, moveText } from "./wording.js";

/** @import {Rig, State} from "./types.js" */

/** @type {Record<string, string>} */
const headlines = {
  waiting: "Ready to begin",
  homing: "Finding its bearings",
  solving: "On its way",
  looking: "Waiting for a clear view",
  learning: "Learning to see",
  resting: "A short rest",
  closed: "Closed for now",
  paused: "Paused",
  stopped: "Standing still",
  fault: "A short interruption",
  attention: "Waiting for a helping hand",
  ended: "The show has ended",
};

/** @type {Record<string, string>} */
const countdowns = { resting: "Next round in", closed: "Opens in", fault: "Tries again in" };

const rule = "One disc at a time, and never onto a smaller one.";

const scene = new Scene(byID("scene"));
/** @type {Rig | undefined} */
let rig;
/** @type {State | undefined} undefined while the server is out of reach */
let state;
let arrivedMS = 0;

/** @param {Rig} next */
function showRig(next) {
  rig = next;
  write("rig", [rig.name, rig.simulated ? "simulated" : "live"].filter(Boolean).join(" · "));
  // The query makes the browser fetch the code again if the server's address has changed.
  const src = `/api/v1/qr.svg?${new URLSearchParams({ for: rig.visit_url })}`;
  const invitation = [shape("img", { src, alt: `QR code for ${rig.visit_url}` }), shape("span", {}, "Scan to play")];
  paint(byID("visit"), []);
  paint(byID("visit"), rig.visit_url ? invitation : []);
}

/** @param {State} next */
function showState(next) {
  if (!rig) return;
  state = next;
  arrivedMS = performance.now();
  document.body.dataset.phase = state.phase;
  const move = state.phase === "solving" && state.round?.current;
  write("headline", move ? capital(moveText(move)) : headlines[state.phase]);
  byID("scene").setAttribute("aria-label", `The machine, with the discs at ${state.position}`);
  showNotice();
  showPanels(state, rig.simulated);
  scene.show(rig, state);
}

function showNotice() {
  if (!state) return;
  const lead = countdowns[state.phase];
  const passedS = (performance.now() - arrivedMS) / 1000;
  // The countdown is kept out of the live region's speech, which it would fill.
  const countdown = lead && state.next_s !== null ? ` ${lead} ${lasting(state.next_s - passedS)}.` : "";
  paint(byID("notice"), [shape("span", {}, state.notice || rule), shape("span", { "aria-live": "off" }, countdown)]);
}

/** @param {boolean} connected */
function showConnection(connected) {
  document.body.classList.toggle("offline", !connected);
  if (connected) return;
  state = undefined;
  scene.freeze();
  write("headline", "Back in a moment");
  paint(byID("notice"), [shape("span", {}, "This screen has lost touch with the machine, and will find it again by itself.")]);
}

follow({ rig: showRig, state: showState }, showConnection);
setInterval(showNotice, 1000);
