// Speech and damage, shown for a moment over whoever they concern.

const FONT = 'system-ui, "Segoe UI", "Liberation Sans", sans-serif';
const SPEECH_MS = 6000;
const BLOW_MS = 1200;
const LONGEST_SPEECH = 56;
const MOST_SHOWN = 12;

const isBlow = ({ damage }) => damage !== null;

function drawSpeech(context, { x, y, radius }, { text }) {
  const shown = text.length > LONGEST_SPEECH ? `${text.slice(0, LONGEST_SPEECH - 1)}…` : text;
  context.font = `12px ${FONT}`;
  const width = context.measureText(shown).width + 18;
  const bottom = Math.round(y - radius - 14);
  context.fillStyle = "#f4eedf";
  context.beginPath();
  context.roundRect(x - width / 2, bottom - 24, width, 24, 8);
  context.moveTo(x - 5, bottom);
  context.lineTo(x, bottom + 6);
  context.lineTo(x + 5, bottom);
  context.fill();
  context.fillStyle = "#26221a";
  context.fillText(shown, x, bottom - 8);
}

function drawBlow(context, { x, y, radius }, { damage, style }, age) {
  const height = y - radius - 8 - 26 * Math.sqrt(age);
  Object.assign(context, {
    font: `700 16px ${FONT}`,
    strokeStyle: "#000b",
    lineWidth: 3,
    lineJoin: "round",
  });
  context.fillStyle = style === "taken" ? "#ff8471" : "#ffe3a1";
  context.strokeText(`−${damage}`, x, height);
  context.fillText(`−${damage}`, x, height);
}

export class Remarks {
  #shown = [];

  clear() {
    this.#shown = [];
  }

  add(lines, now) {
    for (const line of lines.filter(({ about }) => about)) {
      const stays = (old) => isBlow(old) || isBlow(line) || old.about !== line.about;
      this.#shown = [...this.#shown.filter(stays), { ...line, since: now }].slice(-MOST_SHOWN);
    }
  }

  draw(context, markOf, now) {
    context.save();
    context.textAlign = "center";
    for (const remark of this.#shown) {
      const age = Math.max(0, now - remark.since) / (isBlow(remark) ? BLOW_MS : SPEECH_MS);
      const mark = age < 1 && markOf(remark.about);
      if (!mark) continue;
      context.globalAlpha = Math.min(0.95, (1 - age) * 6);
      (isBlow(remark) ? drawBlow : drawSpeech)(context, mark, remark, age);
    }
    context.restore();
  }
}
