// Looks straight down, north up. `scale` is CSS pixels to the metre, `density` device pixels to each.

const WIDEST = 1;
const CLOSEST = 64;
const CHASE_MS = 140;
const ZOOM_MS = 80;

/** The part of a gap that is closed in `elapsed`, by something that trails by `lag`. */
export const approach = (elapsed, lag) => 1 - Math.exp(-elapsed / lag);

export class Camera {
  x = 0;
  y = 0;
  width = 0;
  height = 0;
  density = 1;
  scale = 12;
  following = true;
  #wantedScale = this.scale;

  get zooming() {
    return this.scale !== this.#wantedScale;
  }

  cutTo({ x, y }) {
    Object.assign(this, { x, y, following: true });
  }

  chase(subject, elapsed) {
    if (this.following) {
      this.x += (subject.x - this.x) * approach(elapsed, CHASE_MS);
      this.y += (subject.y - this.y) * approach(elapsed, CHASE_MS);
    }
    const ratio = this.#wantedScale / this.scale;
    if (Math.abs(ratio - 1) < 0.002) this.scale = this.#wantedScale;
    else this.scale *= ratio ** approach(elapsed, ZOOM_MS);
  }

  follow() {
    this.following = true;
  }

  pan(right, down) {
    this.following = false;
    this.x -= right / this.scale;
    this.y += down / this.scale;
  }

  zoom(factor) {
    this.#wantedScale = Math.max(WIDEST, Math.min(CLOSEST, this.#wantedScale * factor));
  }

  /** The nearest edge of a device pixel. An image put there is copied, and not resampled. */
  snap(pixels) {
    return Math.round(pixels * this.density) / this.density;
  }

  screenX(east) {
    return this.snap(this.width / 2 - this.x * this.scale) + east * this.scale;
  }

  screenY(north) {
    return this.snap(this.height / 2 + this.y * this.scale) - north * this.scale;
  }

  toWorld({ x, y }) {
    return {
      x: this.x + (x - this.width / 2) / this.scale,
      y: this.y - (y - this.height / 2) / this.scale,
    };
  }

  /** The columns and rows of the squares of `size` metres that are on the screen. */
  squaresInView(size) {
    const southWest = this.toWorld({ x: 0, y: this.height });
    const northEast = this.toWorld({ x: this.width, y: 0 });
    const squares = [];
    for (let column = Math.floor(southWest.x / size); column * size < northEast.x; column++) {
      for (let row = Math.floor(southWest.y / size); row * size < northEast.y; row++) {
        squares.push([column, row]);
      }
    }
    const fromCentre = ([column, row]) =>
      Math.hypot((column + 0.5) * size - this.x, (row + 0.5) * size - this.y);
    return squares.sort((a, b) => fromCentre(a) - fromCentre(b));
  }
}
