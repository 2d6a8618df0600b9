import { byId, element } from "../dom.js";

const LINES_KEPT = 300;
const PLAIN_CHANNELS = ["say", "emote", "spell"];

function entry({ style, text, sender, channel, own }) {
  const item = element(
    `li.${style}`,
    channel && !PLAIN_CHANNELS.includes(channel) ? element("small", channel) : null,
    sender ? [element("b", sender), style === "emote" ? " " : ": "] : null,
    text,
  );
  item.classList.toggle("own", own);
  return item;
}

export class ChatPanel {
  #log = byId("lines");

  constructor(controls) {
    const input = byId("line");
    let latest = "";
    input.addEventListener("keydown", ({ key }) => {
      if (key === "ArrowUp" && !input.value) input.value = latest;
    });
    byId("speak").addEventListener("submit", (event) => {
      event.preventDefault();
      if (input.value.trim()) {
        latest = input.value;
        if (!controls.order("chat", { text: latest })) return;
      }
      input.value = "";
      input.blur();
    });
  }

  clear() {
    this.#log.replaceChildren();
  }

  /** Nothing can be typed while nothing could be sent. */
  enable(isEnabled) {
    byId("line").disabled = !isEnabled;
  }

  complain(text) {
    this.add([{ style: "error", text, own: false }]);
  }

  add(lines) {
    this.#log.append(...lines.map(entry));
    while (this.#log.childElementCount > LINES_KEPT) this.#log.firstChild.remove();
  }
}
