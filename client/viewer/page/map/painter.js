// A worker that paints tiles of ground: cover, roads, cliffs, light, contours and water.

import { LANDBLOCK, TILE_PIXELS } from "./grid.js";
import { crag, grain, mix, noise, ramp } from "./noise.js";
import { blend, distanceToRoad, Field, isCliff, roadsByCell } from "./relief.js";
import { scatter } from "./scatter.js";

// By the game's terrain type. Under water (16 to 20) it is the colour of the shore.
const COVER = [
  0x7a7466, 0x536c44, 0xb4c8d0, 0x446240, 0x4b5c42, 0x5d4c38, 0x34323c, 0x84744f,
  0x776c49, 0x6a7848, 0xb5a26c, 0x97927f, 0x9c8a66, 0x8c7458, 0x70725a, 0xd0d6da,
  0xa09468, 0xa09468, 0xa09468, 0xa09468, 0xa09468, 0x3a5438, 0x3f6c80, 0x4a6858,
  0x94684c, 0x52382f, 0x63392c, 0x8cb0cc, 0x526c3c, 0x37502f, 0x4c5238, 0x665c50,
];
const ROAD = 0x8f7f60;
const ROCK = 0x77746f;
const SHALLOWS = 0x4f8f94;
const DEPTHS = 0x1f4763;
const FOAM = 0xd7ece4;
const CRAG = 5;
const ROAD_HALF_WIDTH = 2.2;
/** The distance over which a slope is measured. */
const PROBE = 0.01;

class Paint {
  red = 0.5;
  green = 0.5;
  blue = 0.5;

  cover(colour, part) {
    this.red = mix(this.red, colour >> 16, part);
    this.green = mix(this.green, (colour >> 8) & 255, part);
    this.blue = mix(this.blue, colour & 255, part);
  }

  /** Light is a little warm, and shade a little cool. */
  light(amount) {
    this.red *= 1 + amount * 1.1;
    this.green *= 1 + amount;
    this.blue *= 1 + amount * 0.7;
  }
}

class Tile {
  paint = new Paint();

  constructor({ ground, level, column, row }) {
    const size = LANDBLOCK / 2 ** level;
    this.pixel = size / TILE_PIXELS;
    [this.west, this.north] = [column * size, (row + 1) * size];
    [this.blockWest, this.blockSouth] = [(column >> level) * LANDBLOCK, (row >> level) * LANDBLOCK];
    this.height = new Field(ground.heights);
    this.heightAhead = new Field(ground.heights);
    this.wetness = new Field(ground.types.map((type) => Number(type >= 16 && type <= 20)));
    this.channels = [16, 8, 0].map((shift) =>
      ground.types.map((type) => (COVER[type] >> shift) & 255),
    );
    this.roads = roadsByCell(ground.roads);
    this.cliffs = ground.cliffs;
    this.contourStep = level < 2 ? 4 : 2;
  }

  image() {
    const image = new ImageData(TILE_PIXELS, TILE_PIXELS);
    const { data } = image;
    for (let down = 0, at = 0; down < TILE_PIXELS; down++) {
      const north = this.north - (down + 0.5) * this.pixel;
      this.#seekRow(north);
      for (let across = 0; across < TILE_PIXELS; across++) {
        const east = this.west + (across + 0.5) * this.pixel;
        this.#paintPoint(east, north);
        data[at++] = this.paint.red;
        data[at++] = this.paint.green;
        data[at++] = this.paint.blue;
        data[at++] = 255;
      }
    }
    return image;
  }

  /** The colour of the ground at a point in or near the tile. */
  colourAt(east, north) {
    this.#seekRow(north);
    this.#paintPoint(east, north);
    return this.paint;
  }

  #seekRow(north) {
    this.height.seekRow(north - this.blockSouth);
    this.heightAhead.seekRow(north - this.blockSouth + PROBE);
    this.wetness.seekRow(north - this.blockSouth);
  }

  #paintPoint(east, north) {
    const { paint, pixel, channels } = this;
    const x = east - this.blockWest;
    const y = north - this.blockSouth;
    const broad = noise(east, north, 13);
    const patchy = noise(north, east, 3.7);
    const fine = pixel < 0.3 ? noise(east, north, 0.6) : 0;
    const speck = grain(Math.floor(east / pixel), Math.floor(north / pixel));

    const strayX = x + broad * 14 + patchy * 5 + fine * 2;
    const strayY = y + patchy * 7 - broad * 9 - fine * 2;
    paint.red = blend(channels[0], strayX, strayY);
    paint.green = blend(channels[1], strayX, strayY);
    paint.blue = blend(channels[2], strayX, strayY);
    paint.light(broad * 0.1 + patchy * 0.06 + fine * 0.06);

    const verge = distanceToRoad(this.roads, x, y) + patchy * 0.9 + fine * 0.5 - ROAD_HALF_WIDTH;
    if (verge < 2) {
      paint.light(-0.1 * ramp(1.2, 0, verge));
      paint.cover(ROAD, ramp(pixel + 0.15, -pixel - 0.15, verge) * (0.8 + fine * 0.2));
    }
    this.#shade(east, north, x, isCliff(this.cliffs, x + patchy * 3 + fine, y + broad * 4 + fine));
    paint.light(speck * 0.05);
    this.#flood(
      east,
      north,
      this.wetness.at(x) + noise(east, north, 34) * 0.4 + broad * 0.16 + patchy * 0.03,
    );
  }

  #shade(east, north, x, cliff) {
    const { paint, height } = this;
    const z = height.at(x);
    const riseEast = (height.at(x + PROBE) - z) / PROBE;
    const riseNorth = (this.heightAhead.at(x) - z) / PROBE;
    const steepness = Math.sqrt(riseEast ** 2 + riseNorth ** 2);
    // The sun is in the north-west.
    const sun = (0.7 + 0.5 * riseEast - 0.5 * riseNorth) / Math.sqrt(1 + steepness ** 2) - 0.7;
    if (cliff) {
      const { tone, rim, sunward } = crag(
        east + noise(east, north, 2),
        north + noise(north, east, 2),
        CRAG,
      );
      paint.cover(ROCK, 0.95);
      paint.light(sun * 0.5 + tone * 0.22 + sunward * 0.3 + noise(east, north, 0.9) * 0.1 - 0.08);
      paint.light(-0.4 * ramp(0.25 + this.pixel * 2, 0, rim));
      return;
    }
    paint.cover(ROCK, ramp(0.5, 1.3, steepness) * 0.55);
    paint.light(Math.max(-0.55, sun * 1.25));
    // Level ground at a round height would be one wide contour, hence the odd offset.
    const band = (z + 0.77) / this.contourStep;
    const pixelsAway =
      (Math.abs(band - Math.round(band)) * this.contourStep) / (steepness * this.pixel + 1e-6);
    paint.light(-ramp(1.2, 0.2, pixelsAway) * (Math.round(band) % 5 ? 0.09 : 0.19));
  }

  #flood(east, north, wetness) {
    if (wetness < 0.4) return;
    const { paint } = this;
    const edge = this.pixel * 0.04;
    const water = ramp(0.5 - edge, 0.5 + edge, wetness);
    paint.light(-0.15 * ramp(0.4, 0.5, wetness));
    paint.cover(SHALLOWS, water * mix(0.65, 1, ramp(0.5, 0.65, wetness)));
    paint.cover(DEPTHS, ramp(0.55, 1.1, wetness));
    paint.cover(FOAM, water * ramp(0.515 + edge, 0.5, wetness) * 0.55);
    paint.cover(FOAM, water * ramp(0.3, 0.5, noise(east * 0.3, north * 1.6, 1.6)) * 0.07);
  }
}

onmessage = ({ data }) => {
  const tile = new Tile(data);
  const canvas = new OffscreenCanvas(TILE_PIXELS, TILE_PIXELS);
  const context = canvas.getContext("2d", { alpha: false });
  context.putImageData(tile.image(), 0, 0);
  scatter(context, tile);
  const image = canvas.transferToImageBitmap();
  postMessage({ key: data.key, image }, [image]);
};
