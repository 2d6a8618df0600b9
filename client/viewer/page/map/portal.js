// Portal space: a tunnel of violet light, which covers the map while the player is nowhere.

import { grain } from "./noise.js";

const STREAKS = 130;
const GLOW = ["#f3e9ff", "#d3b8fa", "#9a70e4", "#5f3dae", "#352170", "#1b1240", "#0b0819"];
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function drawPortalSpace(context, { width, height }, opacity, now) {
  const [x, y, reach] = [width / 2, height * 0.45, Math.hypot(width, height) / 2];
  const glow = context.createRadialGradient(x, y, 0, x, y, reach);
  GLOW.forEach((colour, index) => glow.addColorStop((index / (GLOW.length - 1)) ** 2.2, colour));
  context.save();
  Object.assign(context, { globalAlpha: opacity, fillStyle: glow, lineCap: "round" });
  context.fillRect(0, 0, width, height);
  const time = calm.matches ? 0 : now / 1000;
  for (let streak = 0; streak < STREAKS; streak++) {
    const nearness = (time * 0.22 + streak / STREAKS) % 1;
    const start = grain(streak, 1) * 40 + time * 0.7 + nearness * 2;
    context.globalAlpha = opacity * Math.sin(nearness * Math.PI) * 0.45;
    context.strokeStyle = `hsl(${265 + grain(streak, 2) * 80} 90% 76%)`;
    context.lineWidth = 0.6 + 5 * nearness ** 3;
    context.beginPath();
    context.arc(x, y, 14 + reach * nearness ** 3, start, start + 1 + grain(streak, 3));
    context.stroke();
  }
  context.restore();
}
