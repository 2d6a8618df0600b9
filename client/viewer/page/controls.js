// What the user can ask for. An order names the generation on show, and dies with it.

import { byId, fill } from "./dom.js";

const identity = ({ guid, incarnation }) => ({ guid, incarnation });

export class Controls {
  /** It changes at the click, a frame or two before the panel does. */
  selected = null;
  /** An order that waits for the user to pick its target. */
  aimed = null;

  constructor(link, scene, complain) {
    Object.assign(this, { link, scene, complain });
    byId("prompt-self").onclick = () => scene.player && this.choose(scene.player);
    byId("prompt-cancel").onclick = () => this.aim(null);
  }

  /** The key of the session that this tab stays with, through reloads too. */
  get watched() {
    return sessionStorage.getItem(location.pathname);
  }

  /** The frames have started afresh. */
  clear() {
    const { status, selection } = this.scene.state;
    this.selected = selection;
    this.aim(null);
    if (status) sessionStorage.setItem(location.pathname, status.key);
  }

  watch(key) {
    sessionStorage.setItem(location.pathname, key);
    this.link.send({ do: "watch", key });
  }

  resume() {
    if (this.watched) this.watch(this.watched);
  }

  /** Returns whether it was sent. An order is never kept for a viewer that is not answering. */
  order(verb, details = {}) {
    const { status, replay } = this.scene.state;
    if (!status || replay || (this.link.trouble && verb !== "keys")) return false;
    const { session, generation } = status;
    if (this.link.send({ ...details, do: verb, session, generation })) return true;
    this.complain("That is too long to send. The limit is about 4,000 letters.");
    return false;
  }

  /** Carries out a button that the viewer has described. `subject` names what it belongs to. */
  press({ label, order }, subject, details = {}) {
    if (!label.endsWith("…")) return this.order(order.do, { ...order, ...details });
    const [verb] = label.split(/[ …]/);
    const preposition = verb === "give" ? "to" : "on";
    this.aim(
      { ...order, ...details },
      `Click what to ${verb.toLowerCase()} ${subject} ${preposition}.`,
    );
  }

  aim(order, prompt = "") {
    this.aimed = order;
    byId("prompt").hidden = !order;
    fill(byId("prompt-text"), prompt);
  }

  /** A click on a thing, on the map or in a list. Returns whether it selected the thing. */
  choose(thing) {
    const { aimed } = this;
    this.aim(null);
    if (aimed) this.order(aimed.do, { ...aimed, target: identity(thing) });
    else this.select(thing);
    return !aimed;
  }

  select(thing) {
    this.selected = thing;
    this.link.send({ do: "select", ...identity(thing ?? { guid: 0, incarnation: 0 }) });
  }

  /** Does what is most usual for the thing. */
  act(thing) {
    this.order("act", { ...identity(thing), verb: null });
  }
}
