// How the standings moved, turn by turn.

import { el, nameTag, seatColour, svg } from "./dom.js";

const [WIDTH, HEIGHT, BELOW, MARGIN, DIGIT] = [340, 180, 32, 10, 9];
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "13 4"];

function ticks(low, high, isWhole) {
  const rough = (high - low) / 4 || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max([1, 2, 5, 10].map((each) => each * power).find((each) => each >= rough), isWhole ? 1 : 0);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => +((first + at) * step).toPrecision(6));
}

/** `changes` has [turns played, a standing for each seat]. */
export function standingsChart(changes, turns, seats) {
  const values = changes.flatMap(([, standings]) => standings);
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = values.reduce((a, b) => Math.max(a, b));
  const levels = ticks(low, high, values.every(Number.isInteger));
  const left = MARGIN + DIGIT * Math.max(2, ...levels.map((each) => String(each).length));
  const x = (turn) => left + ((WIDTH - left - MARGIN) * turn) / (turns || 1);
  const y = (value) => HEIGHT - BELOW - ((HEIGHT - BELOW - MARGIN) * (value - low)) / (high - low || 1);
  const stroke = (seat) => ({ stroke: seatColour(seat), "stroke-dasharray": DASHES[seat % DASHES.length], class: "line" });
  const line = (_, seat) => {
    const apart = Math.min(2, 8 / seats.length) * (seat - (seats.length - 1) / 2); // so that level lines all show
    const steps = changes.map(([turn, standings]) => `H${x(turn)}V${y(standings[seat]) + apart}`);
    return svg("path", { d: `M${x(0)},${y(changes[0][1][seat]) + apart}${steps.join("")}H${x(turns)}`, ...stroke(seat) });
  };
  const level = (value) => [
    svg("path", { d: `M${left},${y(value)}H${WIDTH - MARGIN}`, class: "grid" }),
    svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value),
  ];
  const summary = seats.map((seat, at) => `${seat.name} from ${changes[0][1][at]} to ${changes.at(-1)[1][at]}`);
  const key = (seat, at) =>
    el("li", {}, svg("svg", { viewBox: "0 0 26 8", "aria-hidden": "true" }, svg("path", { d: "M0,4H26", ...stroke(at) })), nameTag(seat.name, at));
  return el("figure", { class: "chart" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `Standings: ${summary.join("; ")}` },
      levels.map(level),
      ticks(0, turns, true).map((turn) => svg("text", { x: x(turn), y: HEIGHT - BELOW + 17, "text-anchor": "middle" }, turn)),
      svg("text", { x: (WIDTH + left) / 2, y: HEIGHT - 2, "text-anchor": "middle" }, "Turn"),
      seats.map(line)),
    el("ul", {}, seats.map(key)));
}
