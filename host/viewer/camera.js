// The isometric projection. It looks down at 30 degrees from the +x, +z side, so +x runs right and +z left.

import { add, clamp } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */

/** How far one block takes the eye on the screen: across and down for a step on the ground, and up for its height. */
export const [ACROSS, DOWN, UP] = [Math.SQRT1_2, Math.SQRT1_2 / 2, Math.sqrt(3) / 2];
/** The direction of the viewer. */
export const TO_EYE = [ACROSS * UP, 0.5, ACROSS * UP];
const [SMALLEST_UNIT, LARGEST_UNIT, LARGEST_FITTED_UNIT] = [12, 260, 84];

/** A direction as it is seen: right, down, and toward the viewer. @param {Vec} direction */
export const view = ([x, y, z]) => [(x - z) * ACROSS, (x + z) * DOWN - y * UP, (x + z) * TO_EYE[0] + y * TO_EYE[1]];

/** The corners of a box's outline on the screen, clockwise from the top. @param {Vec} min @param {Vec} max */
export const silhouette = ([x, y, z], [X, Y, Z]) => [[x, Y, z], [X, Y, z], [X, y, z], [X, y, Z], [x, y, Z], [x, Y, Z]];

export class Camera {
  /** The point in the middle of the picture. Everything is measured from it, so far-off places lose no precision. */
  centre = [0, 0, 0];
  /** Pixels to a block. */
  unit = 56;
  width = 0;
  height = 0;

  /** @param {Vec} point */
  project([x, y, z]) {
    const [right, down] = view([x - this.centre[0], y - this.centre[1], z - this.centre[2]]);
    return [this.width / 2 + right * this.unit, this.height / 2 + down * this.unit];
  }

  /** The point at height `y` that a pixel shows. @param {Vec} pixel @param {number} y */
  unproject([left, top], y) {
    const difference = (left - this.width / 2) / this.unit / ACROSS;
    const sum = ((top - this.height / 2) / this.unit + (y - this.centre[1]) * UP) / DOWN;
    return [this.centre[0] + (sum + difference) / 2, y, this.centre[2] + (sum - difference) / 2];
  }

  /** @param {Vec} pixel @param {number} margin In blocks. */
  shows([left, top], margin) {
    const slack = margin * this.unit;
    return left > -slack && left < this.width + slack && top > -slack && top < this.height + slack;
  }

  /** Drags the picture. @param {number} right @param {number} down */
  pan(right, down) {
    this.centre = this.unproject([this.width / 2 - right, this.height / 2 - down], this.centre[1]);
  }

  /** Zooms, and keeps what is under `pixel` there. @param {number} factor @param {Vec} pixel */
  zoom(factor, pixel) {
    const held = this.unproject(pixel, this.centre[1]);
    this.unit = clamp(this.unit * factor, SMALLEST_UNIT, LARGEST_UNIT);
    this.centre = add(this.centre, add(held, this.unproject(pixel, this.centre[1]), -1));
  }

  /** Shows all of these points, as large as looks well. @param {Vec[]} points */
  frame(points) {
    this.centre = points[0];
    const seen = points.map((point) => view(add(point, points[0], -1)));
    const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
      [Math.min, Math.max].map((end) => seen.reduce((most, point) => end(most, point[axis]), 0)),
    );
    const fitting = Math.min(this.width / (right - left + 1.5), this.height / (bottom - top + 1));
    this.unit = clamp(fitting, SMALLEST_UNIT, LARGEST_FITTED_UNIT);
    this.pan((-(left + right) / 2) * this.unit, (-(top + bottom) / 2) * this.unit);
  }

  /** Adds a closed shape to a path. @param {CanvasPath} path @param {Vec[]} corners */
  trace(path, corners) {
    corners.forEach((corner, index) => {
      const [left, top] = this.project(corner);
      if (index) path.lineTo(left, top);
      else path.moveTo(left, top);
    });
    path.closePath();
  }
}
