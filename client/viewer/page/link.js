// The socket to the viewer. Frames are pulled one at a time, so a tab that stops drawing gets none.

const RETRY_MS = 1000;

export class Link {
  #socket;
  #hungry = false;

  /** `onState(true)` says that the frames start afresh, and `onState(false)` that they stopped. */
  constructor(onFrame, onState) {
    this.onFrame = onFrame;
    this.onState = onState;
    this.#open();
  }

  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Asks for a frame, and with it for these landblocks, unless one is already on its way. */
  pull(land) {
    if (this.#hungry) this.send({ do: "next", land });
    this.#hungry = false;
  }

  #open() {
    const address = new URL("socket", location.href);
    address.protocol = "ws:";
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () => {
      this.#hungry = true;
      this.onState(true);
    };
    this.#socket.onmessage = ({ data }) => {
      this.#hungry = true;
      this.onFrame(JSON.parse(data));
    };
    this.#socket.onclose = () => {
      this.onState(false);
      setTimeout(() => this.#open(), RETRY_MS);
    };
  }
}
