// The faces of plain blocks, each painted in a unit square.

import { darker, lighter, mix, WHITE } from "viewer/art/colour.js";
import { sheet } from "viewer/dom.js";
import { clamp, noise, range, remember, TURN } from "viewer/maths.js";

/** @import { Material } from "viewer/art/materials.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {(pen: Pen, colour: string, random: () => number, isTop: boolean) => void} Grain */

/** The ground's pattern repeats after this many cells. */
export const TURF_CELLS = 6;
const SHADOW = "#63382f";
const SPINES = ["#b8504a", "#4f72b0", "#5d8f56", "#d9b75a", "#e6dcc8"];
const SHADE = { top: 0, cut: 0.34, south: 0.07, east: 0.19 };

/** @param {Pen} pen @param {string} colour @param {number[]} box @param {number} [corner] */
function slab(pen, colour, [x, y, width, height], corner = 0) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x, y, width, height, corner);
  pen.fill();
}

/** @param {string} colour @param {number} chance @param {number} most */
const varied = (colour, chance, most) => (chance < 0.4 ? lighter : darker)(colour, (most * Math.round(chance * 4)) / 4);

/** @param {number} count @param {number} width @param {number} height @param {number} contrast @returns {Grain} */
const flecks = (count, width, height, contrast) => (pen, colour, random) => {
  for (const index of range(count)) {
    const box = [random() * (1 - width), random() * (1 - height), width, height];
    slab(pen, index % 2 ? lighter(colour, contrast * 1.6) : darker(colour, contrast), box, Math.min(width, height) / 2);
  }
};

/**
 * Rows of stones, each row half a stone along from the last.
 * @param {number} rows @param {number} perRow @param {number} corner @param {(colour: string) => string} mortarFor
 * @returns {Grain}
 */
const courses = (rows, perRow, corner, mortarFor) => (pen, colour, random) => {
  slab(pen, mortarFor(colour), [0, 0, 1, 1]);
  for (const row of range(rows)) {
    for (const index of range(perRow + 1)) {
      const [x, y] = [(index - (row % 2) / 2) / perRow, row / rows];
      slab(pen, varied(colour, random(), 0.1), [x + 0.015, y + 0.015, 1 / perRow - 0.03, 1 / rows - 0.03], corner);
    }
  }
};

/** Four insets in a frame, as on a door. @param {(colour: string) => string} insetFor @returns {Grain} */
const quartered = (insetFor) => (pen, colour) => {
  slab(pen, darker(colour, 0.3), [0, 0, 1, 1]);
  slab(pen, colour, [0.03, 0.015, 0.94, 0.97]);
  for (const x of [0.2, 0.54]) for (const y of [0.2, 0.54]) slab(pen, insetFor(colour), [x, y, 0.26, 0.26], 0.03);
};

/** @type {Record<Material["grain"], Grain>} */
const GRAINS = {
  plain() {},
  specks: flecks(8, 0.09, 0.06, 0.1),
  foliage: flecks(14, 0.24, 0.18, 0.11),
  bark: flecks(10, 0.045, 0.5, 0.13),
  ripples: flecks(2, 0.36, 0.05, 0.16),
  lawn: flecks(4, 0.07, 0.07, 0.035),
  masonry(pen, colour, random, isTop) {
    slab(pen, darker(colour, isTop ? 0.07 : 0.1), [0, 0, 1, 1]);
    const stones = isTop
      ? [[0, 0, 1, 1]]
      : [[0, 0, 1, 0.5], [-0.5, 0.5, 1, 0.5], [0.5, 0.5, 1, 0.5]];
    for (const [x, y, width, height] of stones) {
      const tone = Math.abs(x) === 0.5 ? lighter(colour, 0.06) : varied(colour, random(), 0.045);
      slab(pen, tone, [x + 0.018, y + 0.018, width - 0.036, height - 0.036], 0.06);
    }
  },
  bricks: courses(4, 2, 0.02, (colour) => lighter(colour, 0.3)),
  cobbles: courses(3, 3, 0.11, (colour) => darker(colour, 0.2)),
  books(pen, colour, random, isTop) {
    if (isTop) return GRAINS.boards(pen, colour, random, isTop);
    for (const y of [0.09, 0.55]) {
      slab(pen, darker(colour, 0.6), [0.06, y, 0.88, 0.37]);
      for (const index of range(6)) {
        const [spine, gap] = [SPINES[Math.floor(random() * SPINES.length)], random() * 0.1];
        slab(pen, spine, [0.08 + index * 0.142, y + gap, 0.125, 0.37 - gap]);
      }
    }
  },
  panel: quartered((colour) => darker(colour, 0.18)),
  lattice: quartered(() => "#bfe0ee"),
  writing(pen, colour) {
    for (const row of range(8)) slab(pen, darker(colour, 0.4), [0.2, 0.05 + row / 8, 0.6 - (row % 2) * 0.15, 0.025]);
  },
  boards(pen, colour, random) {
    slab(pen, darker(colour, 0.16), [0, 0, 1, 1]);
    for (const row of range(3)) {
      slab(pen, varied(colour, row / 3, 0.05), [0, row / 3 + 0.01, 1, 1 / 3 - 0.02]);
      if (random() < 0.45) slab(pen, darker(colour, 0.16), [0.1 + random() * 0.8, row / 3, 0.02, 1 / 3]);
    }
  },
  pane(pen, colour) {
    slab(pen, WHITE, [0, 0, 1, 1]);
    slab(pen, colour, [0.05, 0.05, 0.9, 0.9], 0.04);
    pen.transform(1, 0, -0.6, 1, 0, 0);
    slab(pen, WHITE, [0.55, 0.18, 0.1, 0.4]);
    slab(pen, WHITE, [0.72, 0.18, 0.04, 0.4]);
  },
  weave(pen, colour) {
    slab(pen, darker(colour, 0.07), [0, 0, 1, 1]);
    slab(pen, colour, [0.025, 0.025, 0.95, 0.95], 0.08);
  },
};

/** @type {Map<string, HTMLCanvasElement>} */
const painted = new Map();

/** A power of two, so that few sizes are ever painted. @param {number} pixels */
const sizeFor = (pixels) => 2 ** clamp(Math.ceil(Math.log2(pixels)), 3, 8);

/**
 * @param {Material} material @param {keyof typeof SHADE} face @param {number} variant
 * @param {number} pixels To a block.
 */
export function textureOf(material, face, variant, pixels) {
  const size = sizeFor(pixels);
  const paint = () => {
    const pen = sheet(size, size);
    const isSide = face === "east" || face === "south";
    const isEnd = face === (material.end ?? "top");
    const colour = mix((!isEnd && material.side) || material.colour, SHADOW, SHADE[face]);
    let draws = 0;
    pen.scale(size, size);
    slab(pen, colour, [0, 0, 1, 1]);
    // The grain of what lies on its side runs along it.
    if (material.end && !isEnd && (isSide || material.end === "east")) pen.transform(0, 1, 1, 0, 0, 0);
    if (face !== "cut") GRAINS[material.grain](pen, colour, () => noise(variant, draws++), !isSide);
    if (isSide && material.grain === "lawn") slab(pen, darker(material.colour, SHADE[face]), [0, 0, 1, 0.2]);
    return pen.canvas;
  };
  return remember(painted, `${face} ${variant} ${size} ${material.name}`, paint, 1500);
}

/**
 * A patch of endless ground, faintly chequered so that cells can be counted.
 * @param {Material} material @param {number} pixels
 */
export function turfOf(material, pixels) {
  const size = sizeFor(pixels);
  const paint = () => {
    const pen = sheet(size * TURF_CELLS, size * TURF_CELLS);
    pen.fillStyle = "rgb(255 255 220 / 0.075)";
    for (const x of range(TURF_CELLS)) {
      for (const z of range(TURF_CELLS)) {
        pen.drawImage(textureOf(material, "top", Math.floor(noise(x, z) * 6), pixels), x * size, z * size);
        if ((x + z) % 2) pen.fillRect(x * size, z * size, size, size);
      }
    }
    return pen.canvas;
  };
  return remember(painted, `turf ${size} ${material.name}`, paint);
}

const PETALS = [WHITE, "#fbe07a", "#f7b3c6", WHITE];

/**
 * A few blades of grass, or now and then a flower.
 * @param {Pen} pen @param {Vec} pixel @param {number} unit @param {number} chance
 */
export function paintTuft(pen, [x, y], unit, chance) {
  const petals = PETALS[Math.floor(chance * 16)];
  Object.assign(pen, { strokeStyle: mix("#9bcb72", "#3f8a4c", 0.45), lineWidth: unit * 0.028, lineCap: "round" });
  pen.beginPath();
  for (const lean of [-1, 0, 1]) {
    pen.moveTo(x + lean * unit * 0.035, y);
    pen.lineTo(x + lean * unit * 0.08, y - unit * (lean ? 0.08 : 0.13));
  }
  pen.stroke();
  if (!petals) return;
  for (const index of range(6)) {
    const [angle, reach] = [(index * TURN) / 5, index < 5 ? unit * 0.042 : 0];
    pen.fillStyle = reach ? petals : "#f0a93c";
    pen.beginPath();
    pen.arc(x + Math.sin(angle) * reach, y - unit * 0.17 - Math.cos(angle) * reach * 0.8, unit * 0.029, 0, TURN);
    pen.fill();
  }
}
