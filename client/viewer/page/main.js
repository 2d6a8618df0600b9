import { Controls } from "./controls.js";
import { byId } from "./dom.js";
import { listenToKeys } from "./keyboard.js";
import { Link } from "./link.js";
import { WorldMap } from "./map/map.js";
import { ActorsPanel } from "./panels/actors.js";
import { ChatPanel } from "./panels/chat.js";
import { showCharacter } from "./panels/character.js";
import { showInventory } from "./panels/inventory.js";
import { Zoom } from "./panels/zoom.js";
import { SelectionPanel } from "./panels/selection.js";
import { showBanner, showPlace, showSessions } from "./panels/status.js";
import { Transport } from "./panels/transport.js";
import { listenToPointer } from "./pointer.js";
import { Scene } from "./scene.js";

export const scene = new Scene();
export const map = new WorldMap(byId("map"), scene);
const link = new Link(onFrame, onLinkState);
const controls = new Controls(link, scene);
const actors = new ActorsPanel();
const chat = new ChatPanel(controls);
const zoom = new Zoom(map.camera);
const selection = new SelectionPanel(controls);
const transport = new Transport(controls);

function onFrame({ lines = [], land = [], ...frame }) {
  const now = performance.now();
  scene.apply(frame, now);
  const { state } = scene;
  const changed = (...sections) => frame.fresh || sections.some((section) => section in frame);

  if (frame.fresh) {
    controls.selected = null;
    for (const each of [actors, chat, map]) each.clear();
  }
  map.terrain.learn(land);
  if (!frame.fresh) map.remarks.add(lines, now);
  chat.add(lines);
  if (changed("status", "camera", "replay")) showBanner(state);
  if (changed("sessions", "status")) showSessions(state, controls);
  if (changed("place")) showPlace(state.place);
  if (changed("character")) showCharacter(state.character);
  if (changed("inventory")) showInventory(state.inventory, controls);
  if (changed("selection")) selection.show(state);
  if (changed("actors")) actors.show(state.actors);
  if (changed("replay")) transport.show(state.replay);
}

function onLinkState(open) {
  if (open) controls.resume();
  else showBanner(null);
}

function draw(now) {
  requestAnimationFrame(draw);
  scene.glide(now);
  map.draw(now);
  zoom.show();
  link.pull(map.terrain.missing);
}

listenToKeys(controls, scene, map.camera);
listenToPointer(controls, map);
requestAnimationFrame(draw);
