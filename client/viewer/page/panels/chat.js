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
    input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());
    byId("speak").addEventListener("submit", (event) => {
      event.preventDefault();
      if (input.value.trim()) controls.order("chat", { text: input.value });
      input.value = "";
      input.blur();
    });
  }

  clear() {
    this.#log.replaceChildren();
  }

  add(lines) {
    if (!lines.length) return;
    const log = this.#log;
    const readingBack = log.scrollTop + log.clientHeight < log.scrollHeight - 20;
    log.append(...lines.map(entry));
    while (log.childElementCount > LINES_KEPT) log.firstChild.remove();
    if (!readingBack) log.scrollTop = log.scrollHeight;
  }
}
