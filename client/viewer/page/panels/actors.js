// The session's actors at work: their mailboxes, their versions and what they turned down.

import { byId, definitions, element, fill, svg } from "../dom.js";

const SAMPLES = 30;

function sparkline(rates) {
  const top = Math.max(10, ...rates);
  const start = SAMPLES - rates.length;
  const points = rates.map((rate, index) => `${(start + index) * 2},${14 - (13 * rate) / top}`);
  return svg(
    "svg",
    { viewBox: `0 0 ${SAMPLES * 2} 15` },
    svg("polyline", { points: points.join(" ") }),
  );
}

function rejection({ actor, message, reason }) {
  return element("li", element("p", `${actor} rejected ${message}`), element("p.quiet", reason));
}

export class ActorsPanel {
  #history = new Map();

  clear() {
    this.#history.clear();
  }

  show(actors) {
    if (!actors) return fill(byId("actors"), element("p.quiet", "No session."));
    const { mailboxes, versions, rejections } = actors;
    const head = element(
      "tr",
      ["Actor", "Waiting", "Rate", ""].map((title) => element("th", title)),
    );
    fill(
      byId("actors"),
      element("h3", "Mailboxes"),
      element(
        "table",
        head,
        mailboxes.map((mailbox) => this.#row(mailbox)),
      ),
      element("h3", "Versions"),
      definitions(versions),
      element("h3", "Latest rejections"),
      rejections.length
        ? element("ul", rejections.map(rejection))
        : element("p.quiet", "None so far"),
    );
  }

  #row({ name, depth, rate, failure }) {
    const rates = [...(this.#history.get(name) ?? []), rate].slice(-SAMPLES);
    this.#history.set(name, rates);
    const cells = [name, depth, `${rate}/s`, sparkline(rates)].map((cell) => element("td", cell));
    const row = element(failure ? "tr.failed" : "tr", cells);
    row.title = failure ?? "";
    return row;
  }
}
