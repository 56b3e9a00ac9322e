// The few solids that every machine is drawn from.

import { shape } from "../paint.js";
import { atHeight, dot, raised, shifted, sideways, towards } from "./camera.js";

/** @import {Point} from "../types.js" */
/** @import {Camera} from "./camera.js" */
/** @typedef {(light: number) => string} Material a colour, from -1 (in shadow) to 1 (lit) */

/**
 * @param {number} hue
 * @param {number} saturation
 * @param {number} lightness
 * @returns {Material}
 */
function material(hue, saturation, lightness) {
  return (light) => `hsl(${hue} ${saturation}% ${(lightness + light * (light > 0 ? 100 - lightness : lightness)).toFixed(1)}%)`;
}

export const brass = material(40, 56, 58);
export const steel = material(216, 20, 66);
export const ivory = material(42, 26, 80);
export const enamel = material(218, 32, 34);
export const slate = material(219, 42, 17);

/** @param {number} value */
const short = (value) => value.toFixed(1);

/** @param {{x: number, y: number}[]} spots */
export function line(spots) {
  return `M${spots.map(({ x, y }) => `${short(x)} ${short(y)}`).join("L")}`;
}

/**
 * @param {{x: number, y: number}[]} spots
 * @param {string} fill
 */
function polygon(spots, fill) {
  return shape("path", { d: `${line(spots)}Z`, fill, stroke: fill });
}

/**
 * A level circle.
 * @param {Camera} camera
 * @param {Point} centre
 * @param {number} diameterMM
 * @param {string} fill
 */
export function circle(camera, centre, diameterMM, fill) {
  const { x, y, scale, squash } = camera.see(centre);
  const radius = (diameterMM / 2) * scale;
  return shape("ellipse", { cx: short(x), cy: short(y), rx: short(radius), ry: short(radius * squash), fill });
}

/**
 * An upright cylinder, or with `topDiameterMM` a cone.
 * @param {Camera} camera
 * @param {Point} foot
 * @param {number} heightMM
 * @param {number} diameterMM
 * @param {Material} colour
 */
export function cylinder(camera, foot, heightMM, diameterMM, colour, topDiameterMM = diameterMM) {
  if (heightMM <= 0) return [];
  const low = camera.see(foot);
  const high = camera.see(raised(foot, heightMM));
  const radius = (diameterMM / 2) * low.scale;
  const topRadius = (topDiameterMM / 2) * low.scale;
  camera.keepInView(low.x - radius, low.y + radius * low.squash);
  camera.keepInView(low.x + radius, high.y - topRadius * high.squash);
  const d =
    line([{ x: low.x - topRadius, y: high.y }, { x: low.x - radius, y: low.y }]) +
    `A${short(radius)} ${short(radius * low.squash)} 0 0 0 ${short(low.x + radius)} ${short(low.y)}` +
    `L${short(low.x + topRadius)} ${short(high.y)}Z`;
  return [
    shape("path", { d, fill: colour(0) }),
    shape("path", { d, class: "rounded" }),
    circle(camera, raised(foot, heightMM), topDiameterMM, colour(colour === slate ? 0.05 : 0.28)),
  ];
}

/**
 * A level bar of rectangular section, lit from the viewer's left.
 * @param {Camera} camera
 * @param {Point} from the middle of one end's lower edge
 * @param {Point} to the other end; its height is not used
 * @param {number} widthMM
 * @param {number} heightMM
 * @param {Material} colour
 */
export function bar(camera, from, to, widthMM, heightMM, colour) {
  const side = sideways(towards(from, to));
  const end = atHeight(to, from[2]);
  const half = widthMM / 2;
  const corners = [shifted(from, side, half), shifted(end, side, half), shifted(end, side, -half), shifted(from, side, -half)];
  const walls = corners.flatMap((corner, i) => {
    const next = corners[(i + 1) % corners.length];
    const normal = sideways(towards(corner, next));
    if (!camera.faces(corner, normal)) return [];
    const wall = [corner, next, raised(next, heightMM), raised(corner, heightMM)];
    const across = dot(normal, camera.right);
    return polygon(wall.map((point) => camera.see(point)), colour(-0.1 - 0.12 * across - 0.18 * across * across));
  });
  const lid = corners.map((corner) => camera.see(raised(corner, heightMM)));
  return [...walls, polygon(lid, colour(colour === slate ? 0.05 : 0.16))];
}

/**
 * A square block that stands on `foot`, and is turned to `direction`.
 * @param {Camera} camera
 * @param {Point} foot
 * @param {number} widthMM
 * @param {number} heightMM
 * @param {Material} colour
 * @param {Point} [direction]
 */
export function block(camera, foot, widthMM, heightMM, colour, direction = [1, 0, 0]) {
  return bar(camera, shifted(foot, direction, -widthMM / 2), shifted(foot, direction, widthMM / 2), widthMM, heightMM, colour);
}

/**
 * A link with round ends, in an upright plane. With one end it is a wheel.
 * @param {Camera} camera
 * @param {Point} outwards the plane's level direction
 * @param {[Point, number][]} ends each a centre and a radius
 * @param {number} thicknessMM across the plane
 * @param {Material} colour
 */
export function link(camera, outwards, ends, thicknessMM, colour) {
  const steps = 20;
  const outline = ends.flatMap(([centre, radiusMM]) =>
    Array.from({ length: steps }, (_, i) => {
      const angle = (2 * Math.PI * i) / steps;
      return raised(shifted(centre, outwards, radiusMM * Math.cos(angle)), radiusMM * Math.sin(angle));
    }),
  );
  const near = nearSide(camera, ends[0][0], outwards);
  const [front, back] = [1, -1].map((sign) => outline.map((point) => camera.see(shifted(point, near, (sign * thicknessMM) / 2))));
  return [polygon(hull([...front, ...back]), colour(-0.22)), polygon(hull(front), colour(0.04))];
}

/**
 * The direction out of an upright plane, on the viewer's side of it.
 * @param {Camera} camera
 * @param {Point} point in the plane
 * @param {Point} outwards the plane's level direction
 */
export function nearSide(camera, point, outwards) {
  const side = sideways(outwards);
  return camera.faces(point, side) ? side : side.map((value) => -value);
}

/**
 * The convex hull, by Andrew's monotone chain.
 * @param {{x: number, y: number}[]} spots
 */
function hull(spots) {
  /** @param {typeof spots} sorted */
  function half(sorted) {
    /** @type {typeof spots} */
    const chain = [];
    for (const spot of sorted) {
      while (chain.length > 1) {
        const [a, b] = chain.slice(-2);
        if ((b.x - a.x) * (spot.y - a.y) > (b.y - a.y) * (spot.x - a.x)) break;
        chain.pop();
      }
      chain.push(spot);
    }
    return chain.slice(0, -1);
  }
  const sorted = [...spots].sort((a, b) => a.x - b.x || a.y - b.y);
  return [...half(sorted), ...half(sorted.reverse())];
}
