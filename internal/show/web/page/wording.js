// Numbers, moves and times in words.

/** @import { Move } from "./types.js" */

/**
 * Groups a whole number's digits, without ever making a float of them.
 * @param {string | bigint | number} number
 */
export function grouped(number) {
  const digits = String(number);
  const lead = digits.length % 3 || 3;
  return digits.slice(0, lead) + digits.slice(lead).replace(/.../g, ",$&");
}

/**
 * @param {string | bigint | number} number
 * @param {string} thing
 */
export const plural = (number, thing) => `${grouped(number)} ${thing}${String(number) === "1" ? "" : "s"}`;

/** @param {Move} move */
export const moveText = ({ disc, from, to }) => `disc ${disc} from ${from} to ${to}`;

/** @param {string[]} checkedBy at least one */
export const checkers = (checkedBy) => checkedBy.map((name) => `the ${name}`).join(" and ");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} seconds */
export function lasting(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  const minutes = Math.round(whole / 60);
  if (whole < 100) return `${whole} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return plural(Math.round(minutes / (24 * 60)), "day");
}
