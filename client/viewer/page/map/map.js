// Draws the scene, from the ground up.

import { approach, Camera } from "./camera.js";
import { drawPlain, Rooms, storeyOf } from "./floor.js";
import { drawGlyph, KINDS } from "./glyphs.js";
import { Labels } from "./labels.js";
import { drawCourse, drawRing, drawShadow, Trail } from "./markers.js";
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
  remarks = new Remarks();
  /** Where the mouse is, if it is over the map. */
  pointer = null;
  #labels = new Labels();
  #rooms = new Rooms();
  #trail = new Trail();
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

  clear() {
    for (const each of [this.terrain, this.remarks, this.#rooms]) each.clear();
    this.#cuts = null;
  }

  /** The nearest thing under a point of the screen, other than the player. */
  figureAt({ x, y }) {
    let [found, nearest] = [null, Infinity];
    for (const mark of this.#marks) {
      const distance = Math.hypot(mark.x - x, mark.y - y);
      if (mark.kind === "self" || distance > mark.radius + 6 || distance >= nearest) continue;
      [found, nearest] = [mark.figure, distance];
    }
    return found;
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
      this.#trail.clear();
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
    if (ground === "indoors") {
      this.#rooms.survey(scene.figures.values(), landblock);
      this.#rooms.draw(context, camera, scene.player);
    } else if (ground === "terrain") {
      this.#drawNight();
      this.terrain.draw(context, camera);
    } else {
      drawPlain(context, camera);
    }
  }

  #drawFigures(now, elapsed) {
    const { context, camera } = this;
    const { course, selection, lift } = this.scene.state;
    const hovered = this.pointer && this.figureAt(this.pointer);
    this.canvas.classList.toggle("over-something", Boolean(hovered));
    const marks = (this.#marks = this.#locate([hovered?.guid, selection?.guid, course.target]));
    const markOf = (guid) => marks.find(({ figure }) => figure.guid === guid);
    const { player } = this.scene;
    const self = markOf(player.guid);

    this.#trail.draw(context, camera, player);
    const onScreen = ({ x, y }) => ({ x: camera.screenX(x), y: camera.screenY(y) });
    const goal = this.scene.figures.get(course.target) ?? course.goal;
    if (goal) drawCourse(context, onScreen(player), onScreen(goal), now);
    if (self) {
      this.#lift += (lift - this.#lift) * approach(elapsed, LIFT_MS);
      drawShadow(context, self, this.#lift * camera.scale);
      self.y -= this.#lift * camera.scale;
    }
    for (const mark of marks.toReversed()) {
      context.globalAlpha = mark.opacity;
      drawGlyph(context, camera, mark);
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
    const { player, figures, state } = this.scene;
    const unit = Math.max(5, Math.min(15, 3.3 * Math.sqrt(camera.scale)));
    const marks = [];
    for (const figure of figures.values()) {
      const [x, y] = [camera.screenX(figure.x), camera.screenY(figure.y)];
      if (x < -MARGIN || y < -MARGIN || x > camera.width + MARGIN || y > camera.height + MARGIN)
        continue;
      const kind = figure === player ? "self" : figure.kind;
      const { rank, size, colour } = KINDS[kind];
      const favoured = figure === player || favourites.includes(figure.guid);
      const elsewhere =
        state.camera.ground === "indoors" && storeyOf(figure.z) !== storeyOf(player.z);
      const faint = !favoured && (elsewhere || figure.fallen);
      marks.push({
        figure,
        kind,
        colour,
        x,
        y,
        favoured,
        radius: unit * size,
        opacity: faint ? 0.35 : 1,
        worthNaming: !faint && rank > (camera.scale < DETAIL_SCALE ? 3 : 0),
        weight:
          (rank + 10 * favoured - 10 * faint) * 1000 -
          Math.hypot(figure.x - player.x, figure.y - player.y),
      });
    }
    return marks.sort((a, b) => b.weight - a.weight);
  }
}
