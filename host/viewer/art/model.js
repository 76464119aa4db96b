// A figure made of soft solids, which are flattened into shapes on the screen as they are added.
// In a figure's own space x is to its left, y is up and z is ahead, and a block is 1 long.

import { darker, lighter } from "viewer/art/colour.js";
import { ellipse, hull, polygon } from "viewer/art/outlines.js";
import { view } from "viewer/camera.js";
import { add, range, TURN } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Shape
 * @property {Path2D} path
 * @property {string} colour
 * @property {number} depth
 * @property {{path: Path2D, colour: string}[]} marks What is painted on it.
 * @property {string} [edge] The colour of a line round it, which sets it off from the rest of the figure.
 * @property {boolean} [isClipped] Whether a mark might run over its edge.
 */
/** @typedef {{at?: Vec, yaw?: number, pitch?: number, roll?: number, scale?: number | Vec}} Placing */
/** @typedef {(u: number, v: number, size: number | Vec, colour: string) => void} Marker */

const AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const triple = (/** @type {number | Vec} */ size) => (typeof size === "number" ? [size, size, size] : size);

export class Model {
  /** @type {Shape[]} */
  shapes = [];
  /** Its left, top, right and bottom on the screen. */
  bounds = [Infinity, Infinity, -Infinity, -Infinity];
  /** Where the present origin and axes are on the screen: right, down, and toward the viewer. */
  #origin = [0, 0, 0];
  #axes = AXES.map(view);
  #bias = 0;
  #layers = 0;
  #isFlat = false;

  /**
   * Builds a part in a space of its own. Yaw turns it left, pitch dips its nose, and roll lifts its left side.
   * @param {Placing} placing @param {() => void} build
   */
  within({ at, yaw, pitch, roll, scale }, build) {
    const [origin, axes] = [this.#origin, this.#axes];
    if (at) this.#origin = this.#place(at);
    const next = [...axes];
    /** @param {number | undefined} angle @param {number} from @param {number} to */
    const turn = (angle, from, to) => {
      if (!angle) return;
      const [cos, sin, a, b] = [Math.cos(angle), Math.sin(angle), next[from], next[to]];
      next[from] = a.map((value, axis) => value * cos + b[axis] * sin);
      next[to] = b.map((value, axis) => value * cos - a[axis] * sin);
    };
    turn(yaw, 2, 0);
    turn(pitch, 1, 2);
    turn(roll, 0, 1);
    this.#axes = scale ? next.map((axis, index) => axis.map((value) => value * triple(scale)[index])) : next;
    build();
    [this.#origin, this.#axes] = [origin, axes];
  }

  /** Builds the left and the right of something. @param {(side: number) => void} build */
  pair(build) {
    build(1);
    build(-1);
  }

  /**
   * Builds parts that count as nearer than they are, such as a head over a neck.
   * @param {number} bias @param {() => void} build
   */
  nearer(bias, build) {
    this.#bias += bias;
    build();
    this.#bias -= bias;
  }

  /** Builds parts that cover each other in the order given, as a bowl's contents do. @param {() => void} build */
  stacked(build) {
    this.#isFlat = true;
    build();
    this.#isFlat = false;
  }

  /**
   * The yaw that would turn the present space some way toward the viewer, so that a face shows better.
   * @param {number} share @param {boolean} [isOverShoulder] Whether it turns even when its back is to the viewer.
   */
  glance(share, isOverShoulder = false) {
    const away = Math.atan2(this.#axes[0][2], this.#axes[2][2]);
    return (isOverShoulder ? away : Math.sin(away)) * share;
  }

  /** A ball with a line of its own round it. @param {Vec} at @param {number | Vec} size @param {string} colour */
  head(at, size, colour) {
    const mark = this.ball(at, size, colour);
    this.shapes[this.shapes.length - 1].edge = darker(colour, 0.5);
    return mark;
  }

  /**
   * An ellipsoid.
   * @param {Vec} at @param {number | Vec} size Its radii. @param {string} colour
   * @returns {Marker} Paints a spot on it, `u` radians round from the front and `v` up.
   */
  ball(at, size, colour) {
    const centre = this.#place(at);
    const axes = triple(size).map((radius, index) => this.#axes[index].map((value) => value * radius));
    const { path, long, short, halfWidth, halfHeight } = ellipse(centre, axes);
    const isShaded = short > 0.055 && short > long * 0.3;
    const shape = this.#add(path, isShaded ? darker(colour, 0.13) : colour, centre[2]);
    this.#cover(centre, halfWidth, halfHeight);
    if (isShaded) {
      const lit = ellipse(add(centre, [-0.45, -1, 0], short * 0.115), axes.map((axis) => axis.map((v) => v * 0.88)));
      shape.marks.push({ path: lit.path, colour });
    }
    const along = (/** @type {Vec} */ direction) => direction.reduce((sum, n, i) => add(sum, axes[i], n), [0, 0, 0]);
    return (u, v, spot, paint) => {
      const [su, cu, sv, cv] = [Math.sin(u), Math.cos(u), Math.sin(v), Math.cos(v)];
      const out = along([su * cv, sv, cu * cv]);
      const [width, height] = triple(spot);
      if (out[2] < -Math.max(width, height) * long * 0.4) return;
      const tangents = [along([cu * width, 0, -su * width]), along([-su * sv, cv, -cu * sv].map((n) => n * height))];
      const bulge = out.map((value) => value * Math.min(width, height) * 0.45);
      shape.marks.push({ path: ellipse(add(centre, out, 0.95), [...tangents, bulge]).path, colour: paint });
      shape.isClipped = true;
    };
  }

  /** A limb with round ends. @param {Vec} from @param {Vec} to @param {number} radius @param {string} colour */
  rod(from, to, radius, colour, endRadius = radius) {
    const [a, b] = [this.#place(from), this.#place(to)];
    const scale = Math.hypot(...this.#axes[0]);
    const [r, s] = [radius * scale, endRadius * scale];
    const angle = Math.atan2(b[1] - a[1], b[0] - a[0]);
    const flare = Math.acos(Math.max(-1, Math.min(1, (r - s) / (Math.hypot(b[0] - a[0], b[1] - a[1]) || 1e-9))));
    const path = new Path2D();
    path.arc(a[0], a[1], r, angle + flare, angle - flare + TURN);
    path.arc(b[0], b[1], s, angle - flare, angle + flare);
    path.closePath();
    this.#add(path, colour, (a[2] + b[2]) / 2);
    this.#cover(a, r, r);
    this.#cover(b, s, s);
  }

  /** Rods end to end. @param {Vec[]} points @param {number} radius @param {string} colour */
  cord(points, radius, colour) {
    points.slice(1).forEach((point, index) => this.rod(points[index], point, radius, colour));
  }

  /** A flat piece, such as a fin. @param {Vec[]} corners @param {string} colour */
  sheet(corners, colour) {
    const points = corners.map((corner) => this.#place(corner));
    for (const point of points) this.#cover(point, 0, 0);
    return this.#add(polygon(points), colour, points.reduce((sum, point) => sum + point[2], 0) / points.length);
  }

  /** A level ellipse. @param {Vec} at @param {number} radius @param {string} colour */
  disc(at, radius, colour, depth = radius) {
    const centre = this.#place(at);
    const axes = [add([0, 0, 0], this.#axes[0], radius), add([0, 0, 0], this.#axes[2], depth)];
    const { path, halfWidth, halfHeight } = ellipse(centre, axes);
    this.#add(path, colour, centre[2]);
    this.#cover(centre, halfWidth, halfHeight);
  }

  /**
   * An upright cylinder, or a cone's stump.
   * @param {Vec} at The middle of its base. @param {number} radius @param {number} height @param {string} colour
   */
  drum(at, radius, height, colour, topRadius = radius) {
    const [base, top] = [[0, radius], [height, topRadius]].map(([y, reach]) =>
      range(28).map((step) => {
        const angle = (step * TURN) / 28;
        return this.#place(add(at, [Math.cos(angle) * reach, y, Math.sin(angle) * reach]));
      }),
    );
    const outline = hull([...base, ...top]);
    const shape = this.#add(polygon(outline), darker(colour, 0.14), this.#place(add(at, [0, height / 2, 0]))[2]);
    if (this.#axes[1][2] > 0) shape.marks.push({ path: polygon(top), colour });
    for (const point of outline) this.#cover(point, 0, 0);
  }

  /**
   * A box.
   * @param {Vec} at Its middle. @param {number | Vec} size Half of each edge. @param {string} colour
   * @returns {Marker} Paints a rectangle on its front, where `u` and `v` run from -1 to 1.
   */
  box(at, size, colour) {
    const centre = this.#place(at);
    const axes = triple(size).map((half, index) => add([0, 0, 0], this.#axes[index], half));
    /** @param {Vec} middle @param {Vec} across @param {Vec} up */
    const face = (middle, across, up) =>
      [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([u, v]) => add(add(middle, across, u), up, v));
    const faces = axes.map((axis, index) => {
      const out = add([0, 0, 0], this.#axes[index], Math.sign(axis[2]) / Math.hypot(...this.#axes[index]));
      const corners = face(add(centre, axis, Math.sign(axis[2])), axes[(index + 1) % 3], axes[(index + 2) % 3]);
      const tone = out[1] < -0.6 ? lighter(colour, 0.1) : darker(colour, Math.round(3 + out[0] * 2.6) / 25);
      return { corners, colour: tone };
    });
    const outline = hull(faces.flatMap(({ corners }) => corners));
    const shape = this.#add(polygon(outline), darker(colour, 0.1), centre[2]);
    shape.marks.push(...faces.map(({ corners, colour }) => ({ path: polygon(corners), colour })));
    for (const point of outline) this.#cover(point, 0, 0);
    return (u, v, spot, paint) => {
      if (axes[2][2] <= 0) return;
      const [across, up] = [0, 1].map((index) => add([0, 0, 0], axes[index], triple(spot)[index]));
      const middle = add(add(add(centre, axes[2]), axes[0], u), axes[1], v);
      shape.marks.push({ path: polygon(face(middle, across, up)), colour: paint });
    };
  }

  /** @param {Vec} point */
  #place([x, y, z]) {
    const [a, b, c] = this.#axes;
    return this.#origin.map((value, axis) => value + a[axis] * x + b[axis] * y + c[axis] * z);
  }

  /** @param {Path2D} path @param {string} colour @param {number} depth */
  #add(path, colour, depth) {
    /** @type {Shape} */
    const shape = { path, colour, depth: this.#bias + (this.#isFlat ? this.#layers++ * 1e-4 : depth), marks: [] };
    this.shapes.push(shape);
    return shape;
  }

  /** @param {Vec} point @param {number} halfWidth @param {number} halfHeight */
  #cover([x, y], halfWidth, halfHeight) {
    const [left, top, right, bottom] = this.bounds;
    this.bounds = [
      Math.min(left, x - halfWidth),
      Math.min(top, y - halfHeight),
      Math.max(right, x + halfWidth),
      Math.max(bottom, y + halfHeight),
    ];
  }
}

/** @param {(model: Model) => void} build @param {Placing} [placing] */
export function modelOf(build, placing = {}) {
  const model = new Model();
  model.within(placing, () => build(model));
  model.shapes.sort((a, b) => a.depth - b.depth);
  return model;
}
