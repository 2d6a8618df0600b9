// The latest of everything that the viewer has sent. Positions are metres east, north and up.

// A little over the longest physics step, so that the next pose comes before a glide ends.
const GLIDE_MS = 240;
const LONGEST_GLIDE_METRES = 60;
const TRAIL_KEPT = 500;

class Figure {
  constructor(row, now) {
    this.update(row, now, true);
  }

  update({ x, y, z, heading, ...identity }, now, cut) {
    Object.assign(this, identity);
    if (cut || Math.hypot(x - this.x, y - this.y) > LONGEST_GLIDE_METRES) {
      Object.assign(this, { x, y, z, heading });
    }
    const turn = ((((heading - this.heading) % 360) + 540) % 360) - 180;
    this.from = { x: this.x, y: this.y, z: this.z, heading: this.heading };
    this.to = { x, y, z, heading: this.heading + turn };
    this.since = now;
  }

  glide(now) {
    const { from, to } = this;
    const part = Math.max(0, Math.min(1, (now - this.since) / GLIDE_MS));
    this.x = from.x + (to.x - from.x) * part;
    this.y = from.y + (to.y - from.y) * part;
    this.z = from.z + (to.z - from.z) * part;
    this.heading = from.heading + (to.heading - from.heading) * part;
  }
}

export class Scene {
  figures = new Map();
  /** The sections of the frames, such as `status` and `camera`, each as it last was. */
  state = {};
  /** Where the player has been, oldest first. */
  trail = [];

  get player() {
    return this.figures.get(this.state.camera?.subject);
  }

  apply({ fresh, moved = [], gone = [], trail = [], ...sections }, now) {
    if (fresh) {
      this.figures.clear();
      this.state = {};
      this.trail = [];
    }
    if (trail.length) this.trail = [...this.trail, ...trail].slice(-TRAIL_KEPT);
    const placed = sections.camera && sections.camera.cuts !== this.state.camera?.cuts;
    Object.assign(this.state, sections);
    for (const guid of gone) this.figures.delete(guid);
    for (const row of moved) {
      const figure = this.figures.get(row.guid);
      if (figure?.incarnation !== row.incarnation) this.figures.set(row.guid, new Figure(row, now));
      else figure.update(row, now, placed && figure === this.player);
    }
  }

  glide(now) {
    for (const figure of this.figures.values()) figure.glide(now);
  }
}
