// Draws the scene, from the ground up.

import { approach, Camera } from "./camera.js";
import { drawPlain, GuessedRooms, storeyOf } from "./floor.js";
import { drawGlyph, KINDS } from "./glyphs.js";
import { Labels } from "./labels.js";
import { drawCourse, drawDoor, drawRing, drawRoute, drawShadow, drawTrail } from "./markers.js";
import { FloorPlans, isIndoors } from "./plans.js";
import { drawPortalSpace } from "./portal.js";
import { Remarks } from "./remarks.js";
import { Terrain } from "./terrain.js";

const MARGIN = 40;
const LONGEST_STEP = 20;
const LIFT_MS = 110;
const VEIL_MS = 600;
/** Pixels to the metre below which lesser things go unnamed. */
const DETAIL_SCALE = 7;

export class WorldMap {
  camera = new Camera();
  terrain = new Terrain();
  plans = new FloorPlans();
  remarks = new Remarks();
  /** Where the mouse is, if it is over the map. */
  pointer = null;
  /** The route that the user is drawing. */
  drawnRoute = { points: [], isClosed: false };
  #labels = new Labels();
  #rooms = new GuessedRooms();
  /** The level that the user has turned to, or null to stay with the player. */
  #chosenLevel = null;
  #marks = [];
  #cuts = null;
  #stood = { x: 0, y: 0 };
  #lift = 0;
  #veil = 0;
  #drawnAt = 0;

  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.context = canvas.getContext("2d", { alpha: false });
  }

  /** The floor plan of the player's landblock, if it has rooms. */
  get plan() {
    const { player } = this.scene;
    return player ? this.plans.roomsAround(player.cell) : null;
  }

  /** The level that is shown. */
  get level() {
    return this.#chosenLevel ?? this.plan?.levelOf(this.scene.player) ?? 0;
  }

  changeLevel(by) {
    if (!this.plan) return;
    const level = Math.max(this.plan.lowest, Math.min(this.plan.highest, this.level + by));
    this.#chosenLevel = level === this.plan.levelOf(this.scene.player) ? null : level;
  }

  follow() {
    this.#chosenLevel = null;
    this.camera.follow();
  }

  clear() {
    this.remarks.clear();
    this.#cuts = null;
  }

  /** Another session may have other geometry. */
  forgetWorld() {
    for (const each of [this.terrain, this.plans, this.#rooms]) each.clear();
  }

  /** The things under a point of the screen, nearest first, or else the one whose name is. */
  figuresAt({ x, y }) {
    const distance = (mark) => Math.round(Math.hypot(mark.x - x, mark.y - y));
    const isThing = (mark) => mark && mark.kind !== "self";
    const under = this.#marks.filter((mark) => isThing(mark) && distance(mark) <= mark.radius + 6);
    under.sort((a, b) => distance(a) - distance(b) || a.figure.guid - b.figure.guid);
    const found = under.length ? under : [this.#labels.markAt({ x, y })].filter(isThing);
    return found.map(({ figure }) => figure);
  }

  /** The place under a point of the screen. It is null in a dungeon's solid rock. */
  placeAt(point) {
    const { player, state } = this.scene;
    const { x, y } = this.camera.toWorld(point);
    const floor = this.plans.floorAt({ x, y }, this.level, player.cell);
    if (floor || (this.plan && state.camera.ground === "indoors")) return floor;
    return { x, y, z: player.z, cell: state.camera.ground === "indoors" ? player.cell : 0 };
  }

  draw(now) {
    const { context, camera, scene } = this;
    const { status } = scene.state;
    const elapsed = now - this.#drawnAt;
    this.#drawnAt = now;
    this.#fit();
    const inTransit =
      status?.portal ||
      (!scene.player && ["connecting", "connected", "in world"].includes(status?.phase));
    this.#veil = Math.max(0, Math.min(1, this.#veil + (inTransit ? elapsed : -elapsed) / VEIL_MS));
    if (scene.player && this.#veil < 1) {
      this.#aim(scene.player, elapsed);
      this.#drawGround();
      this.#drawFigures(now, elapsed);
    } else {
      this.#marks = [];
      this.#cuts = null;
      this.#drawNight();
    }
    if (this.#veil) drawPortalSpace(context, camera, this.#veil, now);
  }

  #fit() {
    const { canvas, camera } = this;
    const density = devicePixelRatio;
    Object.assign(camera, { width: innerWidth, height: innerHeight, density });
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * density));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.context.setTransform(density, 0, 0, density, 0, 0);
  }

  #aim(player, elapsed) {
    const { cuts } = this.scene.state.camera;
    if (cuts !== this.#cuts) {
      // Portal space can be over between two frames, so a long jump always comes out of it.
      const leap = Math.hypot(player.x - this.#stood.x, player.y - this.#stood.y);
      if (this.#cuts !== null && leap > LONGEST_STEP) this.#veil = 1;
      this.#cuts = cuts;
      this.camera.cutTo(player);
      this.#chosenLevel = null;
    }
    this.#stood = { x: player.x, y: player.y };
    this.camera.chase(player, elapsed);
  }

  #drawNight() {
    this.context.fillStyle = "#0e1116";
    this.context.fillRect(0, 0, this.camera.width, this.camera.height);
  }

  #drawGround() {
    const { context, camera, scene } = this;
    const { ground, landblock } = scene.state.camera;
    if (ground === "plain") drawPlain(context, camera);
    else this.#drawNight();
    if (ground === "terrain") this.terrain.draw(context, camera);
    this.plans.draw(context, camera, this.level, scene.player.cell, ground === "terrain");
    if (ground === "indoors" && !this.plan) {
      this.#rooms.survey(scene, landblock);
      this.#rooms.draw(context, camera, scene.player);
    }
  }

  /** Gives a test of whether a place is on the level that is shown. */
  #levelTest() {
    const { level, plan, plans } = this;
    const { player } = this.scene;
    if (!plan && isIndoors(player.cell)) return ({ z }) => storeyOf(z) === storeyOf(player.z);
    return (place) => (plans.roomsAround(place.cell)?.levelOf(place) ?? 0) === level;
  }

  #drawPaths(now) {
    const { context, camera, drawnRoute } = this;
    const { player, trail, figures, state } = this.scene;
    const isHere = this.#levelTest();
    const onScreen = (place) => ({
      ...place,
      x: camera.screenX(place.x),
      y: camera.screenY(place.y),
      isHere: isHere(place),
    });
    drawTrail(context, trail.map(onScreen), camera.scale);
    const { points, isClosed } = drawnRoute;
    drawRoute(context, [...points, ...points.slice(0, isClosed)].map(onScreen), "#9fd8a4");
    const goal = figures.get(state.course.target) ?? state.course.goal;
    if (state.route.length) drawRoute(context, [player, ...state.route].map(onScreen), "#ffe3a1");
    else if (goal) drawCourse(context, onScreen(player), onScreen(goal), now);
  }

  #drawFigures(now, elapsed) {
    const { context, camera } = this;
    const { course, selection, lift } = this.scene.state;
    const hovered = this.pointer && this.figuresAt(this.pointer)[0];
    this.canvas.classList.toggle("over-something", Boolean(hovered));
    const marks = (this.#marks = this.#locate([hovered?.guid, selection?.guid, course.target]));
    const markOf = (guid) => marks.find(({ figure }) => figure.guid === guid);
    const { player } = this.scene;
    const self = markOf(player.guid);

    this.#drawPaths(now);
    if (self) {
      this.#lift += (lift - this.#lift) * approach(elapsed, LIFT_MS);
      drawShadow(context, self, this.#lift * camera.scale);
      self.y -= this.#lift * camera.scale;
    }
    for (const mark of marks.toReversed()) {
      context.globalAlpha = mark.opacity;
      if (mark.figure.door) drawDoor(context, mark, camera.scale);
      else drawGlyph(context, camera, mark);
    }
    context.globalAlpha = 1;
    for (const [guid, colour] of [
      [course.target, "#ffb35c"],
      [selection?.guid, "#fff"],
    ]) {
      const mark = markOf(guid);
      if (!mark) continue;
      drawRing(context, mark, colour, now);
      mark.radius += 6;
    }
    this.#labels.draw(context, camera, marks, elapsed);
    this.remarks.draw(context, markOf, now);
  }

  /** A mark for each figure on the screen, the most important first. */
  #locate(favourites) {
    const { camera } = this;
    const { player, figures } = this.scene;
    const isHere = this.#levelTest();
    const unit = Math.max(5, Math.min(15, 3.3 * Math.sqrt(camera.scale)));
    const marks = [];
    for (const figure of figures.values()) {
      const [x, y] = [camera.screenX(figure.x), camera.screenY(figure.y)];
      if (x < -MARGIN || y < -MARGIN || x > camera.width + MARGIN || y > camera.height + MARGIN)
        continue;
      const kind = figure === player ? "self" : figure.kind;
      const { rank, size, colour } = KINDS[kind];
      const favoured = figure === player || favourites.includes(figure.guid);
      const elsewhere = !isHere(figure);
      if (elsewhere && !favoured && this.plan?.dungeon) continue;
      const faint = !favoured && (elsewhere || figure.fallen);
      marks.push({
        figure,
        kind,
        colour,
        x,
        y,
        favoured,
        radius: unit * size,
        opacity: faint || elsewhere ? 0.35 : 1,
        worthNaming: !faint && rank > (camera.scale < DETAIL_SCALE ? 3 : 0),
        weight:
          (rank + 10 * favoured - 10 * faint) * 1000 -
          Math.hypot(figure.x - player.x, figure.y - player.y),
      });
    }
    return marks.sort((a, b) => b.weight - a.weight);
  }
}
