// What the user can ask for. An order names the generation on show, and dies with it.

export class Controls {
  /** It changes at the click, a frame or two before the panel does. */
  selected = null;

  constructor(link, scene) {
    this.link = link;
    this.scene = scene;
  }

  order(verb, details = {}) {
    const { status, replay } = this.scene.state;
    if (!status || replay) return;
    this.link.send({
      do: verb,
      session: status.session,
      generation: status.generation,
      ...details,
    });
  }

  watch(session) {
    sessionStorage.setItem("session", session);
    this.link.send({ do: "watch", session });
  }

  /** After a reload or a lost socket, goes back to the session that this tab had chosen. */
  resume() {
    const session = sessionStorage.getItem("session");
    if (session) this.watch(Number(session));
  }

  select(thing) {
    this.selected = thing;
    this.link.send({ do: "select", guid: thing?.guid ?? 0, incarnation: thing?.incarnation ?? 0 });
  }

  /** Without a `verb`, does what is most usual for the thing. */
  act({ guid, incarnation }, verb = null) {
    this.order("act", { guid, incarnation, verb });
  }

  steerReplay(changes) {
    const { playing, speed } = this.scene.state.replay;
    this.link.send({ do: "replay", playing, speed, ...changes });
  }
}
