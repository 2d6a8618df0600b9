import { byId, fill } from "../dom.js";
import { Bar } from "./bar.js";

const STANCES = {
  peace: "At peace",
  melee: "Melee stance",
  missile: "Missile stance",
  magic: "Casting stance",
};

const bars = Object.fromEntries(
  ["health", "stamina", "mana"].map((vital) => [vital, new Bar(vital)]),
);
fill(
  byId("vitals"),
  Object.values(bars).map((bar) => bar.element),
);

export function showCharacter(character) {
  byId("character").hidden = !character;
  document.title = character ? `${character.name} · portalspace` : "portalspace";
  if (!character) return;
  fill(byId("name"), character.name);
  fill(byId("level"), character.level || "?");
  fill(byId("stance"), character.dead ? "Dead" : STANCES[character.stance]);
  for (const [vital, bar] of Object.entries(bars)) {
    const [current, maximum] = character[vital];
    bar.show(maximum && current / maximum, maximum ? `${current} / ${maximum}` : "unknown");
  }
}
