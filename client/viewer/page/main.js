import { Controls } from "./controls.js";
import { byId, fill } from "./dom.js";
import { listenToKeys } from "./keyboard.js";
import { Link } from "./link.js";
import { WorldMap } from "./map/map.js";
import { ActorsPanel } from "./panels/actors.js";
import { ChatPanel } from "./panels/chat.js";
import { showCharacter } from "./panels/character.js";
import { Drawers } from "./panels/drawers.js";
import { Lists } from "./panels/lists.js";
import { ReplayBar } from "./panels/replay.js";
import { RoutePanel } from "./panels/route.js";
import { SelectionPanel } from "./panels/selection.js";
import { SessionMenu, showBanner, showPlace } from "./panels/status.js";
import { Zoom } from "./panels/zoom.js";
import { listenToPointer } from "./pointer.js";
import { Scene } from "./scene.js";

export const scene = new Scene();
export const map = new WorldMap(byId("map"), scene);
const link = new Link(onFrame, onLinkChange);
const controls = new Controls(link, scene, (text) => chat.complain(text));
const actors = new ActorsPanel();
const chat = new ChatPanel(controls);
const dealings = new Lists(byId("dealings"), controls);
const drawers = new Drawers(controls);
const menu = new SessionMenu(controls);
const replay = new ReplayBar(controls);
const route = new RoutePanel(controls, map, drawers);
const selection = new SelectionPanel(controls);
const zoom = new Zoom(map);

function onFrame({ lines = [], land = [], plans = [], ...frame }) {
  const now = performance.now();
  const keyBefore = scene.state.status?.key;
  scene.apply(frame, now);
  const { state } = scene;
  const changed = (...sections) => frame.fresh || sections.some((section) => section in frame);

  if (frame.fresh) {
    if (state.status?.key !== keyBefore) map.forgetWorld();
    for (const each of [controls, actors, chat, map]) each.clear();
  }
  map.terrain.learn(land);
  map.plans.learn(plans);
  if (!frame.fresh) map.remarks.add(lines, now);
  chat.add(lines);
  if (changed("sessions", "status")) menu.show(state);
  if (changed("status", "camera", "replay")) showStatus();
  if (changed("place")) showPlace(state.place);
  if (changed("character")) showCharacter(state.character);
  if (changed("doing")) fill(byId("doing"), state.doing);
  if (changed("dealings")) dealings.show(state.dealings ?? []);
  if (changed("drawer")) drawers.show(state.drawer);
  if (changed("selection")) selection.show(state);
  if (changed("actors")) actors.show(state.actors);
  if (changed("replay", "recording")) replay.show(state);
}

function onLinkChange(change) {
  if (change === "opened") controls.resume();
  else showStatus();
}

function showStatus() {
  showBanner(scene.state, link.trouble, controls.watched);
  chat.enable(!link.trouble && Boolean(scene.state.status));
}

function draw(now) {
  requestAnimationFrame(draw);
  scene.glide(now);
  if (!link.trouble) map.draw(now);
  zoom.show();
  link.pull({ land: map.terrain.missing, plans: map.plans.missing, drawer: drawers.open }, now);
}

listenToKeys(controls, map, drawers, replay);
listenToPointer(controls, map, route);
requestAnimationFrame(draw);
