// Steps through a replayed schedule.

import { actorsOf, caption, Diagram, roleOf } from "./diagram.js";
import { byId, definitions, element, fill } from "./dom.js";

const { scenario, seed, steps, violation, race } = await (await fetch("schedule.json")).json();
const diagram = new Diagram(steps, race, go);
let current = 0;

function describe(step) {
  const facts = [
    ["time", `${step.time.toFixed(3)} s`],
    ...step.authority.map(([version, value]) => [version.replaceAll("_", " "), String(value)]),
  ];
  return [
    element("h3", `Step ${step.number} of ${steps.length}`),
    element("h2", caption(step)),
    element("p.quiet", [...new Set(actorsOf(step))].join(" → ")),
    step.rejected && element("p.reason", step.rejected),
    definitions(facts),
  ];
}

function go(index) {
  current = Math.max(0, Math.min(steps.length - 1, index));
  diagram.show(current);
  fill(byId("step"), steps.length ? describe(steps[current]) : "There are no steps.");
}

function nextNotable() {
  const isNotable = (step, index) =>
    index > current &&
    (["fault", "delay"].includes(step.kind) || step.rejected || step.failed || roleOf(step, race));
  const found = steps.findIndex(isNotable);
  return found < 0 ? steps.length : found;
}

const moves = [
  ["first", ["Home"], () => 0],
  ["back", ["ArrowUp", "ArrowLeft"], () => current - 1],
  ["forward", ["ArrowDown", "ArrowRight"], () => current + 1],
  ["notable", ["KeyN"], nextNotable],
  ["last", ["End"], () => steps.length],
];
for (const [id, keys, destination] of moves) {
  byId(id).onclick = () => go(destination());
  addEventListener("keydown", (event) => {
    if (!keys.includes(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    go(destination());
  });
}

document.title = `${scenario} · portalspace`;
fill(byId("scenario"), scenario);
fill(byId("seed"), `seed ${seed}`);
byId("verdict").classList.toggle("broken", Boolean(violation));
fill(
  byId("verdict"),
  element("h3", violation ? "Broken at the last step" : "Every invariant holds"),
  violation && [element("p", violation.invariant), element("p.quiet", violation.detail)],
);
if (race) {
  byId("race").hidden = false;
  fill(
    byId("race"),
    element("h3", `The race, at step ${race.delivered}`),
    definitions(race.rows),
    element("p.quiet", "In the other order, every invariant holds."),
  );
}
go(race ? race.delivered - 1 : 0);
