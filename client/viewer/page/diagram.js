// Steps as a sequence diagram. Only the rows in sight exist, so a long schedule is no slower.

import { byId, element, fill, svg } from "./dom.js";

const ROW = 34;
const MARGIN = 52;
const WIDEST_LANE = 220;
// In a narrower lane than this, the actor's name is written upright.
const ROOMY_LANE = 92;
const EDGE = 12;

export function caption({ kind, sender, message: type, text, time, rejected, failed }) {
  const message = text || type;
  const what = {
    timer: `timer ${message}`,
    fault: `fault: ${sender}${message && `, ${message}`}`,
    delay: `messages are held up until ${time.toFixed(3)} s`,
    resume: "runs on",
    wait: `time passes to ${time.toFixed(3)} s`,
    end: "all is quiet, and faults stop",
  };
  return (
    (what[kind] ?? message) +
    (rejected ? " · rejected" : "") +
    (failed ? ` · raised ${failed}` : "")
  );
}

export const actorsOf = ({ kind, sender, receiver }) =>
  (kind === "fault" || !receiver ? [receiver] : [sender, receiver]).filter(Boolean);

export const roleOf = ({ number }, race) =>
  race && { [race.overtaken]: "overtaken", [race.delivered]: "too soon" }[number];

/** Moves a caption left, and then shortens it, until it ends within `right`. */
function fit(label, right) {
  const room = right - MARGIN;
  let width = label.getComputedTextLength();
  if (width > room) {
    const kept = Math.floor((label.textContent.length * room) / width) - 4;
    label.textContent = `${label.textContent.slice(0, Math.max(kept, 0))}…`;
    width = label.getComputedTextLength();
  }
  label.setAttribute("x", Math.min(Number(label.getAttribute("x")), right - width));
}

export class Diagram {
  #sheet = byId("sheet");
  #current = 0;

  constructor(steps, race, onPick) {
    this.race = race;
    this.steps = steps;
    this.onPick = onPick;
    this.lanes = [...new Set(steps.flatMap(actorsOf))];
    this.#sheet.addEventListener("scroll", () => this.#draw());
    addEventListener("resize", () => this.#draw());
  }

  show(index) {
    this.#current = index;
    this.#draw();
    const sheet = this.#sheet;
    const lowest = (index + 3) * ROW + byId("lanes").offsetHeight - sheet.clientHeight;
    sheet.scrollTop = Math.max(lowest, Math.min((index - 2) * ROW, sheet.scrollTop));
  }

  #draw() {
    const { lanes, steps } = this;
    const sheet = this.#sheet;
    const height = (steps.length + 1) * ROW;
    // The height comes first, since a scroll bar takes some of the width.
    byId("diagram").style.height = `${height}px`;
    this.width = sheet.clientWidth - EDGE;
    this.lane = Math.min(WIDEST_LANE, (this.width - MARGIN) / lanes.length);
    byId("lanes").classList.toggle("upright", this.lane < ROOMY_LANE);
    const busy = steps.length ? actorsOf(steps[this.#current]) : [];
    fill(
      byId("lanes"),
      lanes.map((name) => this.#heading(name, busy.includes(name))),
    );
    byId("lanes").style.paddingLeft = `${MARGIN}px`;

    const first = Math.floor(sheet.scrollTop / ROW);
    const rows = steps.slice(first, first + Math.ceil(sheet.clientHeight / ROW) + 1);
    fill(
      byId("diagram"),
      lanes.map((name) =>
        svg("line", { class: "lifeline", x1: this.#x(name), x2: this.#x(name), y2: height }),
      ),
      rows.map((step, offset) => this.#row(step, first + offset)),
    );
    for (const label of byId("diagram").querySelectorAll(".caption")) fit(label, this.width);
  }

  #x(name) {
    return MARGIN + (this.lanes.indexOf(name) + 0.5) * this.lane;
  }

  #heading(name, busy) {
    const heading = element(busy ? "span.busy" : "span", element("b.panel", name));
    heading.style.width = `${this.lane}px`;
    heading.title = name;
    return heading;
  }

  #row(step, index) {
    const refused = step.rejected || step.failed;
    const when = index === this.#current ? "current" : index > this.#current ? "future" : "past";
    const [path, labelX, labelY] = this.#mark(step, refused);
    const role = roleOf(step, this.race);
    const row = svg(
      "g",
      {
        class: `${step.kind} ${when} ${refused ? "refused" : ""} ${role ? "racing" : ""}`,
        transform: `translate(0 ${index * ROW})`,
      },
      svg("rect", { width: "100%", height: ROW }),
      svg("text", { class: "number", x: MARGIN - 12, y: 21 }, String(step.number)),
      svg("path", { d: path }),
      svg(
        "text",
        { class: "caption", x: labelX, y: labelY },
        (role ? `${role}: ` : "") + caption(step),
      ),
    );
    row.addEventListener("click", () => this.onPick(index));
    return row;
  }

  /** The step's SVG path, and where its caption starts. */
  #mark({ kind, sender, receiver }, refused) {
    if (!receiver) return [`M${MARGIN} 24H${this.width}`, MARGIN + 8, 18];
    const to = this.#x(receiver);
    if (kind === "fault") return [`M${to + 3} 6l-9 13h6l-3 10l9-13h-6z`, to + 14, 21];
    if (kind === "resume") return [`M${to - 4} 17a4 4 0 1 0 8 0a4 4 0 1 0-8 0`, to + 14, 21];
    const from = this.#x(sender);
    const back = from < to ? -7 : 7;
    const head = refused ? `m${back / 2 - 4} -4l8 8m0-8l-8 8` : `m${back} -4l${-back} 4l${back} 4`;
    if (from === to) return [`M${to} 10h20v14H${to}${head}`, to + 27, 21];
    return [`M${from} 24H${to}${head}`, Math.min(from, to) + 14, 17];
  }
}
