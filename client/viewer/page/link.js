// The socket to the viewer. Frames are pulled one at a time, so a tab that stops drawing gets none.

const RETRY_MS = 1000;
const TIMEOUT_MS = 3000;
const MESSAGE_BYTES = 4096;
const LONGEST_FRAME_MS = 500;

export class Link {
  /** "closed" or "silent" while no frames come, and otherwise null. */
  trouble = null;
  #socket;
  #mayPull = false;
  #waited = 0;
  #pulledAt = 0;

  /** `onChange` hears "opened" when the frames start afresh, and each change of `trouble`. */
  constructor(onFrame, onChange) {
    this.onFrame = onFrame;
    this.onChange = onChange;
    this.#open();
  }

  /** Returns false if the message is too long for the viewer to take. */
  send(message) {
    const text = JSON.stringify(message);
    if (new Blob([text]).size > MESSAGE_BYTES) return false;
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
    return true;
  }

  /** Asks for a frame, unless one is already on its way. */
  pull(wanted, now) {
    // Time for which the page itself was hidden or busy is not the viewer's silence.
    this.#waited += Math.min(now - this.#pulledAt, LONGEST_FRAME_MS);
    this.#pulledAt = now;
    if (this.#mayPull) {
      this.send({ do: "next", ...wanted });
      [this.#mayPull, this.#waited] = [false, 0];
    } else if (this.#waited > TIMEOUT_MS) {
      this.#report(this.trouble ?? "silent");
    }
  }

  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.onChange(trouble);
  }

  #open() {
    const address = new URL("socket", location.href);
    address.protocol = "ws:";
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () => {
      this.#mayPull = true;
      this.onChange("opened");
    };
    this.#socket.onmessage = ({ data }) => {
      this.#mayPull = true;
      this.onFrame(JSON.parse(data));
      this.#report(null);
    };
    this.#socket.onclose = () => {
      this.#report("closed");
      setTimeout(() => this.#open(), RETRY_MS);
    };
  }
}
