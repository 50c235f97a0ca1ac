import { h, svg } from "./dom";
import { card, figure } from "./widgets";

/** In percent, but for the counts. */
interface Group {
  attempts: number;
  passed: number;
  confidence: number;
  pass_rate: number;
  overconfidence: number;
}

export interface Stats extends Group {
  brier: number;
  bands: Group[];
}

// As in `proctor challenge stats`.
const NOTABLE_GAP = 10;

const x = (percent: number) => 52 + percent * 2.9;
const y = (percent: number) => 236 - percent * 2.2;
const percent = (number: number) => `${Math.round(number)}%`;

function point(band: Group): SVGElement {
  const [cx, cy] = [x(band.confidence), y(band.pass_rate)];
  const text = `${percent(band.confidence)} sure: ${band.passed} of ${band.attempts} passed`;
  return svg(
    "g",
    {
      class: band.overconfidence >= NOTABLE_GAP ? "point over" : "point",
      role: "img",
      "aria-label": text,
    },
    svg("title", {}, text),
    svg("line", { x1: cx, x2: cx, y1: cy, y2: y(band.confidence) }),
    svg("circle", { cx, cy, r: Math.min(8 + Math.sqrt(band.attempts), 14) }),
    svg("text", { x: cx, y: cy + 4 }, band.attempts),
  );
}

function plot(bands: Group[]): SVGElement {
  const ticks = [0, 25, 50, 75, 100].map((at) => [
    svg("line", { class: "grid", x1: x(0), x2: x(100), y1: y(at), y2: y(at) }),
    svg("text", { x: x(0) - 20, y: y(at) + 4 }, percent(at)),
    svg("text", { x: x(at), y: y(0) + 26 }, percent(at)),
  ]);
  return svg(
    "svg",
    {
      class: "plot",
      viewBox: "0 0 364 286",
      role: "group",
      "aria-label": "Pass rate against confidence",
    },
    svg("polygon", { points: [x(0), y(0), x(100), y(0), x(100), y(100)].join(" ") }),
    ticks,
    svg("line", { class: "ideal", x1: x(0), y1: y(0), x2: x(100), y2: y(100) }),
    svg("text", { x: x(74), y: y(11) }, "overconfident"),
    svg("text", { x: x(26), y: y(86) }, "underconfident"),
    svg("text", { x: x(50), y: 282 }, "How sure you were"),
    svg("text", { transform: `translate(10 ${y(50)}) rotate(-90)` }, "How often you passed"),
    bands.filter((band) => band.attempts > 0).map(point),
  );
}

export function calibrationView(stats: Stats): HTMLElement {
  if (stats.attempts === 0) {
    return card(
      "Calibration",
      plot([]),
      h("p", "dim", "Submit a challenge, and your confidence appears here."),
    );
  }
  return card(
    "Calibration",
    h(
      "div",
      "figures",
      figure(
        "confidence",
        percent(stats.confidence),
        stats.overconfidence >= NOTABLE_GAP ? "bad" : "",
      ),
      figure("passed", percent(stats.pass_rate)),
      figure("Brier score", stats.brier.toFixed(2)),
    ),
    plot(stats.bands),
    h(
      "p",
      "dim small",
      "A dot counts attempts of similar confidence. On the dashed line, you were as often right as you thought.",
    ),
  );
}
