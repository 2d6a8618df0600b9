// Draws a route on the map, and saves it as a VTank .nav file.

import { byId, element, fill } from "../dom.js";

const MOST_POINTS = 1000;
const STORED = "drawn route";

export class RoutePanel {
  constructor(controls, map, drawers) {
    Object.assign(this, { controls, map, drawers });
    byId("route-undo").onclick = () => this.#set(this.points.slice(0, -1));
    byId("route-clear").onclick = () => this.#set([]);
    byId("route-kind").onchange = () => this.#set(this.points);
    byId("route-save").onclick = () => this.#save().catch(({ message }) => this.#fail(message));
    this.#set(JSON.parse(sessionStorage.getItem(STORED)) ?? []);
  }

  get isDrawing() {
    return this.drawers.open === "route";
  }

  add(place) {
    if (this.points.length < MOST_POINTS) this.#set([...this.points, place]);
    else this.controls.complain(`A drawn route has at most ${MOST_POINTS} points.`);
  }

  #set(points) {
    this.points = points;
    this.map.drawnRoute = { points, isClosed: byId("route-kind").value === "circular" };
    sessionStorage.setItem(STORED, JSON.stringify(points));
    fill(byId("route-size"), points.length === 1 ? "1 point" : `${points.length} points`);
    for (const id of ["route-undo", "route-clear", "route-save"])
      byId(id).disabled = !points.length;
  }

  async #save() {
    const route = {
      key: this.controls.watched,
      kind: byId("route-kind").value,
      points: this.points,
    };
    const answer = await fetch("route.nav", { method: "POST", body: JSON.stringify(route) });
    if (!answer.ok) return this.#fail(await answer.text());
    const file = new Blob([await answer.blob()], { type: "application/octet-stream" });
    const href = URL.createObjectURL(file);
    Object.assign(element("a"), { href, download: "route.nav" }).click();
    URL.revokeObjectURL(href);
  }

  #fail(reason) {
    this.controls.complain(`The route was not saved. ${reason}`);
  }
}
