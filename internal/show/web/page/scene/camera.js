// Where the viewer stands, and how millimetres fall on the drawing.

/** @import {Point, Rig} from "../types.js" */

/**
 * @typedef {object} Spot a point as it is seen
 * @property {number} x
 * @property {number} y
 * @property {number} scale drawing units to a millimetre there
 * @property {number} squash a level circle's height over its width there
 * @property {number} depth along the ground, away from the viewer
 */

/** The scene's size in drawing units, whatever it is in millimetres. */
const sceneUnits = 1000;
/** How many times the scene's size the eye is away: enough for a gentle perspective. */
const eyeDistance = 4;

/**
 * A perspective with an upright picture plane, so that pegs stay upright and a
 * disc's thickness keeps its proportion to its width. The eye is above the set:
 * what is higher or nearer is painted later.
 */
export class Camera {
  /**
   * @param {Rig} rig
   * @param {number} floorMM the height of the table
   */
  constructor(rig, floorMM) {
    const pegs = rig.set.pegs_mm;
    const [low, high] = rig.bounds_mm;
    const sizeMM = Math.max(...high.map((value, i) => value - low[i]));
    const { heading, tilt } = viewpoint(rig);
    /** Level directions, as the viewer has them. */
    this.away = [Math.cos(heading), Math.sin(heading), 0];
    this.right = [Math.sin(heading), -Math.cos(heading), 0];
    this.centre = [...middle(pegs), floorMM];
    this.distanceMM = eyeDistance * sizeMM;
    this.eyeHeightMM = tilt * this.distanceMM + pegs[0][2] - floorMM;
    this.eye = raised(shifted(this.centre, this.away, -this.distanceMM), this.eyeHeightMM);
    this.unitsPerMM = sceneUnits / sizeMM;
    /** A box round everything that has been seen. */
    this.seen = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  }

  /**
   * @param {Point} point
   * @returns {Spot}
   */
  see(point) {
    const offset = shifted(point, this.centre, -1);
    const depth = dot(offset, this.away);
    const range = this.distanceMM + depth;
    const scale = (this.unitsPerMM * this.distanceMM) / range;
    const x = dot(offset, this.right) * scale;
    const y = (this.eyeHeightMM - offset[2]) * scale;
    this.keepInView(x, y);
    return { x, y, scale, depth, squash: (this.eyeHeightMM - offset[2]) / range };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  keepInView(x, y) {
    const { seen } = this;
    seen.left = Math.min(seen.left, x);
    seen.right = Math.max(seen.right, x);
    seen.top = Math.min(seen.top, y);
    seen.bottom = Math.max(seen.bottom, y);
  }

  /**
   * Whether the viewer sees the front of a face.
   * @param {Point} point on the face
   * @param {Point} normal
   */
  faces(point, normal) {
    return dot(shifted(this.eye, point, -1), normal) > 0;
  }

  /** The view only ever widens, so it settles after the machine's first few strokes. */
  viewBox() {
    const { left, right, top, bottom } = this.seen;
    const margin = 8;
    return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin].map(Math.round).join(" ");
  }
}

/**
 * Chooses the direction of view, and how steeply it looks down. A gantry is seen
 * square on, and an arm from far enough round to show its links. Either gives way
 * to a view that keeps the stacks apart.
 * @param {Rig} rig
 */
function viewpoint(rig) {
  const pegs = rig.set.pegs_mm;
  const widestMM = Math.max(...rig.set.disc_diameters_mm);
  const degree = Math.PI / 180;

  /** The least gap between two pegs from left to right, in discs. @param {number} heading */
  function spread(heading) {
    const across = pegs.map(([x, y]) => x * Math.sin(heading) - y * Math.cos(heading)).sort((a, b) => a - b);
    return Math.min(across[1] - across[0], across[2] - across[1]) / widestMM;
  }

  const squareOn = !swings(rig);
  const [x, y] = middle(pegs);
  const [axisX, axisY] = rig.machine.axis_mm;
  const front = squareOn ? 90 * degree : Math.atan2(axisY - y, axisX - x);
  const wanted = squareOn ? 0 : 50;
  let best = { heading: front, score: -Infinity };
  for (let turn = -90; turn <= 90; turn += 2) {
    const heading = front - turn * degree;
    const score = Math.min(spread(heading), 1.04) - Math.abs(turn - wanted) / 400;
    if (score > best.score) best = { heading, score };
  }
  return { heading: best.heading, tilt: spread(best.heading) < 1 ? 0.5 : 0.28 };
}

/** A machine turns about `axis_mm`, unless its joints are the pose. @param {Rig} rig */
export function swings({ machine }) {
  return !machine.joints.some(({ name }) => name === "x");
}

/** @param {Point[]} points */
function middle(points) {
  return [0, 1].map((i) => points.reduce((sum, point) => sum + point[i], 0) / points.length);
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/**
 * @param {Point} point
 * @param {Point} direction
 * @param {number} times
 */
export function shifted(point, direction, times) {
  return point.map((value, i) => value + direction[i] * times);
}

/**
 * @param {Point} point
 * @param {number} byMM
 */
export function raised([x, y, z], byMM) {
  return [x, y, z + byMM];
}

/**
 * @param {Point} point
 * @param {number} zMM
 */
export function atHeight([x, y], zMM) {
  return [x, y, zMM];
}

/**
 * The distance between two points, as seen from above.
 * @param {Point} a
 * @param {Point} b
 */
export function apart(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * The level direction from one point to another.
 * @param {Point} from
 * @param {Point} to
 */
export function towards(from, to) {
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  return [Math.cos(heading), Math.sin(heading), 0];
}

/** @param {Point} direction a level one, which is turned a quarter to the left */
export function sideways([x, y]) {
  return [-y, x, 0];
}
