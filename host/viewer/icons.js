// Small pictures of species, items and blocks, for menus and lists.

import { poseOf } from "viewer/actors.js";
import { propOf, sampleOf } from "viewer/art/furniture.js";
import { buildItem } from "viewer/art/items.js";
import { materialOf } from "viewer/art/materials.js";
import { modelOf } from "viewer/art/model.js";
import { paint } from "viewer/art/paint.js";
import { figureOf } from "viewer/art/species.js";
import { paintCube } from "viewer/backdrop.js";
import { Camera } from "viewer/camera.js";
import { sheet } from "viewer/dom.js";
import { fillingOf } from "viewer/fillings.js";
import { NO_LOOKS } from "viewer/looks.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Looks } from "viewer/looks.js" */
/** @import { Species, State } from "viewer/scene.js" */

/** Three quarters on, which shows both a face and a flank. */
const PORTRAIT_YAW = 0.2;
const ITEM_VIEW = { yaw: 0.6 };
const NOBODY = { id: "", world: "", at: [0, 0, 0], yaw: 0 };

/**
 * A picture of a species, an item or a block.
 * @param {"species" | "item" | "block"} sort @param {string} name @param {number} size In CSS pixels.
 * @param {Looks} [looks] @param {Species} [species]
 */
export function icon(sort, name, size, looks = NO_LOOKS, species) {
  if (sort === "species") return portrait({ ...NOBODY, kind: name }, size, looks, species);
  if (sort === "item") return framed(modelOf((model) => buildItem(model, name, looks.of(sort, name)), ITEM_VIEW), size);
  const prop = propOf(name, looks);
  if (prop) return framed(modelOf((model) => sampleOf(model, name, prop)), size);
  const { pen, density } = blank(size);
  const camera = Object.assign(new Camera(), { width: size, height: size, unit: size * 0.56, centre: [0.5, 0.5, 0.5] });
  const whole = [{ min: [0, 0, 0], max: [1, 1, 1], material: materialOf(name, looks) }];
  for (const box of fillingOf({ block: name }, looks)?.boxes?.([false, true, false, true], false) ?? whole) {
    paintCube(pen, camera, density, { ...box, cell: [0, 0, 0], faces: [true, true, true], isCut: false, shaded: [] });
  }
  return pen.canvas;
}

/**
 * A picture of one entity, in its own colours and pose.
 * @param {State} state @param {number} size @param {Looks} looks @param {Species} [species]
 */
export function portrait(state, size, looks, species) {
  const [figure, pose] = [figureOf(state.kind, species, looks), poseOf(state, looks)];
  const name = pose.isAsleep || pose.name === "sit" ? pose.name : "stand";
  const [still, yaw] = [{ ...pose, name, variant: state.id ? pose.variant : 0 }, figure.bestSide ?? PORTRAIT_YAW];
  return framed(modelOf((model) => figure.build(model, still), { yaw }), size);
}

/** @param {number} size */
function blank(size) {
  const density = Math.max(2, Math.ceil(window.devicePixelRatio));
  const pen = sheet(size * density, size * density);
  pen.scale(density, density);
  Object.assign(pen.canvas, { className: "icon", ariaHidden: "true" });
  Object.assign(pen.canvas.style, { width: `${size}px`, height: `${size}px` });
  return { pen, density };
}

/** @param {Model} model @param {number} size */
function framed(model, size) {
  const { pen } = blank(size);
  const [left, top, right, bottom] = model.bounds;
  const unit = (size * 0.94 - 2) / Math.max(right - left, bottom - top);
  pen.translate((size - (left + right) * unit) / 2, (size - (top + bottom) * unit) / 2);
  paint(pen, model, unit, {});
  return pen.canvas;
}
