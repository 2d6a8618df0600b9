// Repeatable noise from -0.5 to 0.5, so that neighbouring tiles agree at their edges.

export function grain(x, y) {
  let hash = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return ((hash ^ (hash >>> 13)) & 0xffff) / 0xffff - 0.5;
}

export const mix = (from, to, part) => from + (to - from) * part;

/** 0 up to `low`, 1 from `high`, and smooth in between. */
export function ramp(low, high, value) {
  const part = Math.max(0, Math.min(1, (value - low) / (high - low)));
  return part * part * (3 - 2 * part);
}

/** Smooth, with features about `size` across. The lattice is turned so that it does not show. */
export function noise(east, north, size) {
  const x = (0.8 * east + 0.6 * north) / size;
  const y = (0.8 * north - 0.6 * east) / size;
  const i = Math.floor(x);
  const j = Math.floor(y);
  const u = ramp(0, 1, x - i);
  const near = mix(grain(i, j), grain(i + 1, j), u);
  const far = mix(grain(i, j + 1), grain(i + 1, j + 1), u);
  return mix(near, far, ramp(0, 1, y - j));
}

/**
 * The rock at a point, in a field of rocks about `size` across: its `tone`, the distance to its
 * `rim`, and how far the point lies to the north-west of its middle.
 */
export function crag(east, north, size) {
  const [x, y] = [east / size, north / size];
  const found = { tone: 0, rim: 0, sunward: 0 };
  let [nearest, next] = [Infinity, Infinity];
  for (let i = Math.round(x) - 1; i <= Math.round(x) + 1; i++) {
    for (let j = Math.round(y) - 1; j <= Math.round(y) + 1; j++) {
      const dx = x - i - 0.9 * grain(i, j);
      const dy = y - j - 0.9 * grain(j, -i);
      const distance = Math.sqrt(dx * dx + dy * dy);
      next = Math.min(next, Math.max(nearest, distance));
      if (distance >= nearest) continue;
      nearest = distance;
      found.tone = grain(i + 3, j + 5);
      found.sunward = dy - dx;
    }
  }
  found.rim = (next - nearest) * size;
  return found;
}
