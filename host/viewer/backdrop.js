// The ground and the blocks, drawn once into a picture a little larger than the stage and then only copied.

import { modelOf } from "viewer/art/model.js";
import { spriteOf } from "viewer/art/paint.js";
import { paintTuft, textureOf, turfOf, TURF_CELLS } from "viewer/art/textures.js";
import { Camera, view } from "viewer/camera.js";
import { changedCells } from "viewer/changed-cells.js";
import { sheet } from "viewer/dom.js";
import { OVERSCAN } from "viewer/landscape.js";
import { add, areSame, noise, remember } from "viewer/maths.js";

/** @import { Ornament } from "viewer/art/boxes.js" */
/** @import { Material } from "viewer/art/materials.js" */
/** @import { Blocks } from "viewer/changed-cells.js" */
/** @import { Cube } from "viewer/cutaway.js" */
/** @import { Landscape } from "viewer/landscape.js" */
/** @import { Vec } from "viewer/maths.js" */

const VOID = "#cfe3ee";
const PIT = "#4a3a30";
/** Nothing is drawn further from the corner of its cell than this many blocks, on the screen. */
const REACH = 1.5;
/** Fainter than that of a creature, so that a pet stands out from the plants. */
const ORNAMENT_OUTLINE = "rgb(58 43 51 / 0.25)";
const ORNAMENTS_KEPT = 300;
/** Below this many pixels to a block, flowers would only be specks. */
const TUFT_UNIT = 22;
/** A picture that took longer than this many milliseconds is stretched during a zoom, and redrawn after it. */
const [SLOW, SETTLE] = [25, 150];

export class Backdrop {
  #pen = sheet(1, 1);
  #camera = new Camera();
  /** @type {unknown[]} */
  #inputs = [];
  /** What the picture shows. @type {Blocks} */
  #blocks = { cubes: [], holes: [] };
  #cost = 0;
  #zoom = { unit: 0, since: 0 };

  /**
   * @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Landscape} landscape @param {number} density
   * @returns {boolean} Whether it is sharp, or else should be drawn again soon.
   */
  draw(pen, camera, landscape, density) {
    const now = performance.now();
    if (camera.unit !== this.#zoom.unit) this.#zoom = { unit: camera.unit, since: now };
    const inputs = [landscape.earth, landscape.surface, camera.width, camera.height, density];
    const [left, top] = camera.project(this.#camera.centre);
    const drift = Math.max(Math.abs(left - camera.width / 2), Math.abs(top - camera.height / 2));
    const isStale = !areSame(inputs, this.#inputs) || drift > OVERSCAN - 1 || camera.unit !== this.#camera.unit;
    const canWait = camera.unit !== this.#camera.unit && this.#cost > SLOW && now - this.#zoom.since < SETTLE;
    if (isStale && !canWait) {
      this.#inputs = inputs;
      this.#repaint(camera, landscape, density);
      this.#cost = performance.now() - now;
    } else if (!isStale && landscape.cubes !== this.#blocks.cubes) this.#touchUp(landscape, density);

    const { canvas } = this.#pen;
    const stretch = camera.unit / this.#camera.unit;
    const [x, y] = add(camera.project(this.#camera.centre), [this.#camera.width, this.#camera.height], -stretch / 2);
    pen.save();
    pen.resetTransform();
    pen.fillStyle = landscape.ground === "none" ? VOID : landscape.earth.colour;
    if (canWait) pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    const [width, height] = [canvas.width * stretch, canvas.height * stretch];
    pen.drawImage(canvas, Math.round(x * density), Math.round(y * density), width, height);
    pen.restore();
    return !canWait;
  }

  /** @param {Camera} from @param {Landscape} landscape @param {number} density */
  #repaint(from, landscape, density) {
    const size = { width: from.width + 2 * OVERSCAN, height: from.height + 2 * OVERSCAN };
    const [pen, camera] = [this.#pen, Object.assign(this.#camera, from, size)];
    Object.assign(pen.canvas, { width: Math.ceil(size.width * density), height: Math.ceil(size.height * density) });
    pen.scale(density, density);
    const shown = landscape.cubes.filter((cube) => camera.shows(camera.project(cube.cell), REACH));
    this.#paint(landscape, shown, density);
  }

  /** Repaints only round what has changed. @param {Landscape} landscape @param {number} density */
  #touchUp(landscape, density) {
    const [pen, camera, reach] = [this.#pen, this.#camera, REACH * this.#camera.unit];
    const pixels = changedCells(this.#blocks, landscape).map((cell) => camera.project(cell));
    const changed = pixels.filter((pixel) => camera.shows(pixel, REACH));
    this.#blocks = { cubes: landscape.cubes, holes: landscape.holes };
    if (!changed.length) return;
    // On whole pixels, or the patch would have a seam.
    const snap = (/** @type {number} */ length) => Math.round(length * density) / density;
    const [left, top] = [0, 1].map((axis) => snap(changed.reduce((n, at) => Math.min(n, at[axis]), Infinity) - reach));
    const [right, bottom] = [0, 1].map((axis) => snap(changed.reduce((n, at) => Math.max(n, at[axis]), 0) + reach));
    const shown = landscape.cubes.filter(({ cell }) => {
      const [x, y] = camera.project(cell);
      return x > left - reach && x < right + reach && y > top - reach && y < bottom + reach;
    });
    pen.save();
    pen.beginPath();
    pen.rect(left, top, right - left, bottom - top);
    pen.clip();
    this.#paint(landscape, shown, density);
    pen.restore();
  }

  /** @param {Landscape} landscape @param {Cube[]} shown @param {number} density */
  #paint({ cubes, holes, ground, earth, surface }, shown, density) {
    const [pen, camera] = [this.#pen, this.#camera];
    this.#blocks = { cubes, holes };
    if (ground === "none") {
      pen.fillStyle = VOID;
      pen.fillRect(0, 0, camera.width + 1, camera.height + 1);
      return shown.forEach((cube) => paintCube(pen, camera, density, cube));
    }

    paintGround(pen, camera, density, earth, surface);
    pen.save();
    pen.beginPath();
    for (const hole of holes) camera.trace(pen, square(hole, 1, 1));
    pen.clip();
    pen.fillStyle = PIT;
    pen.fill();
    for (const cube of shown) if (cube.min[1] < surface) paintCube(pen, camera, density, cube);
    pen.restore();

    for (const cube of shown) {
      if (cube.max[1] === surface && !cube.material.alpha && !cube.ornament) {
        paintCube(pen, camera, density, cube, true);
      }
    }
    pen.beginPath();
    for (const { min, max, ornament } of shown) {
      if (min[1] !== surface || ornament) continue;
      const height = max[1] - min[1];
      camera.trace(pen, square(min, max[0] - min[0] + 0.4 * height, max[2] - min[2] + 0.12 * height));
    }
    pen.fillStyle = "rgb(55 45 55 / 0.15)";
    pen.fill();
    for (const cube of shown) if (cube.min[1] >= surface) paintCube(pen, camera, density, cube);
  }
}

/** A level rectangle. @param {Vec} corner @param {number} width @param {number} depth */
export const square = (corner, width, depth) =>
  [[0, 0, 0], [width, 0, 0], [width, 0, depth], [0, 0, depth]].map((offset) => add(corner, offset));

/**
 * Makes the pen's unit square lie on a face.
 * @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {number} density
 * @param {Vec} corner @param {Vec} along @param {Vec} down
 */
function layOn(pen, camera, density, corner, along, down) {
  const [[a, b], [c, d], [e, f]] = [view(along), view(down), camera.project(corner)];
  const unit = camera.unit * density;
  pen.setTransform(a * unit, b * unit, c * unit, d * unit, e * density, f * density);
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {number} density
 * @param {Material} material @param {number} surface
 */
function paintGround(pen, camera, density, material, surface) {
  const corners = [[0, 0], [camera.width, 0], [camera.width, camera.height], [0, camera.height]];
  const [[x0], [, , z0], [x1], [, , z1]] = corners.map((pixel) => camera.unproject(pixel, surface).map(Math.floor));
  const turf = turfOf(material, camera.unit * density);
  const [left, back] = [x0, z0].map((value) => Math.floor(value / TURF_CELLS) * TURF_CELLS);
  const step = TURF_CELLS / turf.width;
  pen.save();
  layOn(pen, camera, density, [left, surface, back], [step, 0, 0], [0, 0, step]);
  pen.fillStyle = pen.createPattern(turf, "repeat") ?? material.colour;
  pen.fillRect(0, 0, (x1 + 2 - left) / step, (z1 + 2 - back) / step);
  pen.restore();
  if (material.name !== "grass" || camera.unit < TUFT_UNIT) return;
  for (let x = x0; x <= x1; x++) {
    for (let z = z0; z <= z1; z++) {
      if (noise(x, z) > 0.24) continue;
      const pixel = camera.project([x + 0.3 + 0.5 * noise(x, z, 1), surface, z + 0.3 + 0.5 * noise(x, z, 2)]);
      if (camera.shows(pixel, 0.5)) paintTuft(pen, pixel, camera.unit, noise(x, z, 3));
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {number} density @param {Cube} cube
 * @param {boolean} [isTopOnly]
 */
export function paintCube(pen, camera, density, cube, isTopOnly = false) {
  const { cell, min, max, material, faces, isCut, shaded, ornament } = cube;
  if (ornament) return paintOrnament(pen, camera, density, cube, ornament);
  const [[x, y, z], [X, Y, Z]] = [min, max];
  const [pixels, variant] = [camera.unit * density, Math.floor(noise(cell[0], cell[1], cell[2]) * 3)];
  // Faces overlap by half a pixel, or the seams between them would show.
  const bleed = material.alpha ? 0 : 0.6 / pixels;
  /**
   * @param {"east" | "south" | "top" | "cut"} face @param {Vec} corner @param {Vec} along @param {Vec} down
   * @param {number[]} crop The part of a whole block's face that this is: left, top, width and height.
   */
  const paint = (face, corner, along, down, [left, top, width, height]) => {
    const texture = textureOf(material, face, variant, pixels);
    const size = texture.width;
    layOn(pen, camera, density, corner, along, down);
    const [wide, high] = [width + 2 * bleed, height + 2 * bleed];
    pen.drawImage(texture, left * size, top * size, width * size, height * size, -bleed, -bleed, wide, high);
  };
  // A path keeps its turf, although it is lower than its cell.
  const drop = material.grain === "lawn" && !isCut ? 0 : cell[1] + 1 - Y;
  pen.globalAlpha = material.alpha ?? 1;
  if (faces[0] && !isTopOnly) paint("east", [X, Y, Z], [0, 0, -1], [0, -1, 0], [cell[2] + 1 - Z, drop, Z - z, Y - y]);
  if (faces[2] && !isTopOnly) paint("south", [x, Y, Z], [1, 0, 0], [0, -1, 0], [x - cell[0], drop, X - x, Y - y]);
  if (faces[1]) {
    paint(isCut ? "cut" : "top", [x, Y, z], [1, 0, 0], [0, 0, 1], [x - cell[0], z - cell[2], X - x, Z - z]);
    pen.fillStyle = "rgb(50 35 40 / 0.07)";
    for (const reach of [0.14, 0.34]) {
      if (shaded[0]) pen.fillRect(0, 0, reach, 1);
      if (shaded[1]) pen.fillRect(0, 0, 1, reach);
    }
  }
  pen.globalAlpha = 1;
  pen.setTransform(density, 0, 0, density, 0, 0);
}

/** @type {Map<string, ReturnType<typeof spriteOf>>} */
const ornaments = new Map();

/**
 * @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {number} density @param {Cube} cube
 * @param {Ornament} ornament
 */
function paintOrnament(pen, camera, density, { min, max }, { key, build }) {
  const { unit } = camera;
  const make = () => spriteOf(modelOf(build), unit, density, { outline: ORNAMENT_OUTLINE });
  const { canvas, left, top, width, height } = remember(ornaments, `${unit} ${density} ${key}`, make, ORNAMENTS_KEPT);
  const [x, y] = camera.project([(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2]);
  pen.drawImage(canvas, x + left * unit, y + top * unit, width * unit, height * unit);
}
