// Flat shapes on the screen.

import { TURN } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */

/** The outline of the ellipsoid that has these axes on the screen. @param {Vec} centre @param {Vec[]} axes */
export function ellipse([x, y], axes) {
  let [xx, xy, yy] = [0, 0, 0];
  for (const [a, b] of axes) [xx, xy, yy] = [xx + a * a, xy + a * b, yy + b * b];
  const [mean, spread] = [(xx + yy) / 2, Math.hypot((xx - yy) / 2, xy)];
  const [long, short] = [Math.sqrt(mean + spread), Math.sqrt(Math.max(0, mean - spread))];
  const path = new Path2D();
  path.ellipse(x, y, long, short, Math.atan2(2 * xy, xx - yy) / 2, 0, TURN);
  return { path, long, short, halfWidth: Math.sqrt(xx), halfHeight: Math.sqrt(yy) };
}

/** @param {Vec[]} corners */
export function polygon(corners) {
  const path = new Path2D();
  for (const [x, y] of corners) path.lineTo(x, y);
  path.closePath();
  return path;
}

/** The convex outline of some points. @param {Vec[]} points */
export function hull(points) {
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [sorted, sorted.toReversed()].flatMap((run) => {
    /** @type {Vec[]} */
    const chain = [];
    for (const point of run) {
      while (chain.length > 1) {
        const [a, b] = chain.slice(-2);
        if ((b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0])) break;
        chain.pop();
      }
      chain.push(point);
    }
    return chain.slice(0, -1);
  });
}
