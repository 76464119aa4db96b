// Day and night, rain, and whatever shines.

import { faded, hex, mix } from "viewer/art/colour.js";
import { sheet } from "viewer/dom.js";
import { add, clamp, isPoint, noise, range, TURN } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */
/** @import { Sky } from "viewer/scene.js" */
/** @import { Shot } from "viewer/stage.js" */
/** @typedef {{at: Vec, radius: number, colour: string, strength: number}} Light */

const [DAY, DUSK, NIGHT, MOONLIT, OVERCAST] = ["#ffffff", "#f6c3a0", "#6b78bd", "#909cd4", "#a9b8d6"];
const FIRELIGHT = "#ff9a3c";
/** Light is soft, so it is worked out at this share of the picture's size. */
const COARSENESS = 1 / 6;
const LIGHTS_SHOWN = 150;

/** How far into the night it is: 0 by day, and 1 from 13,000 to 23,000. @param {number} time */
const darknessAt = (time) => clamp(Math.min(time - 11500, 24000 - time) / (time < 18000 ? 1500 : 1000), 0, 1);

/** @param {Sky} sky */
function ambientOf({ time, moon, rain }) {
  const darkness = Math.round(darknessAt(time) * 64) / 32;
  const clear = darkness < 1 ? mix(DAY, DUSK, darkness) : mix(DUSK, moon === "full" ? MOONLIT : NIGHT, darkness - 1);
  return rain ? mix(clear, OVERCAST, 0.45 - darkness * 0.18) : clear;
}

/** @param {Shot} shot @returns {Light[]} */
function lightsIn({ actors, landscape, camera, time }) {
  /** @type {Light[]} */
  const lights = [];
  for (const { state, at, height, pose } of actors.values()) {
    const centre = add(at, [0, height / 3, 0]);
    // Any guest's creature shines if it has the Lavae's attributes.
    if (state.light_radius > 0) {
      const colour = isPoint(state.light_colour) ? hex(state.light_colour.map((n) => clamp(n, 0, 255))) : FIRELIGHT;
      const radius = Math.min(state.light_radius, 4) * 5.5 * (1 + 0.025 * Math.sin(time * 0.5 + pose.variant));
      lights.push({ at: centre, radius, colour, strength: clamp(0.35 + (Number(state.light_intensity) || 0.5), 0, 1) });
    } else if (state.burning) lights.push({ at: centre, radius: 3, colour: FIRELIGHT, strength: 0.8 });
    else if (state.glowing) lights.push({ at: centre, radius: height + 0.5, colour: "#fff59a", strength: 0.6 });
  }
  for (const { min, prop } of landscape.pieces) {
    if (prop.isAlight) lights.push({ at: add(min, [0.5, 0.4, 0.5]), radius: 3.5, colour: FIRELIGHT, strength: 0.8 });
  }
  for (const { min, max, material } of landscape.lamps) {
    const at = [(min[0] + max[0]) / 2, max[1], (min[2] + max[2]) / 2];
    lights.push({ at, radius: 2.5, colour: material.light ?? FIRELIGHT, strength: 0.5 });
  }
  return lights.filter(({ at, radius }) => camera.shows(camera.project(at), radius)).slice(0, LIGHTS_SHOWN);
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Vec} pixel @param {number} radius
 * @param {string} colour @param {number} strength
 */
function pool(pen, [x, y], radius, colour, strength) {
  const gradient = pen.createRadialGradient(0, 0, 0, 0, 0, radius);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    gradient.addColorStop(share, faded(colour, strength * (1 - share * share) ** 2));
  }
  pen.save();
  pen.transform(1, 0, 0, 0.62, x, y);
  pen.fillStyle = gradient;
  pen.beginPath();
  pen.arc(0, 0, radius, 0, TURN);
  pen.fill();
  pen.restore();
}

export class Lighting {
  #map = sheet(1, 1);

  /** @param {Shot} shot @param {Sky} sky */
  draw(shot, sky) {
    const { pen, camera } = shot;
    const [ambient, lights] = [ambientOf(sky), lightsIn(shot)];
    if (ambient !== DAY) this.#darken(shot, ambient, lights);
    for (const { at, radius, colour, strength } of lights.slice(0, 24)) {
      pool(pen, camera.project(at), radius * camera.unit * 0.4, mix(colour, "#ffe9a8", 0.35), strength * 0.26);
    }
    if (sky.rain) drawRain(shot);
  }

  /** @param {Shot} shot @param {string} ambient @param {Light[]} lights */
  #darken({ pen, camera, visible }, ambient, lights) {
    const map = this.#map;
    const [width, height] = [camera.width, camera.height].map((length) => Math.ceil(length * COARSENESS));
    Object.assign(map.canvas, { width, height });
    map.fillStyle = ambient;
    map.fillRect(0, 0, width, height);
    map.scale(COARSENESS, COARSENESS);
    for (const { at, radius, colour, strength } of lights) {
      pool(map, camera.project(at), radius * camera.unit, mix(colour, "#fff6d8", 0.7), strength);
    }
    // The dark is lifted a little round each creature, so that it can still be made out.
    for (const { at, height, state } of visible.slice(0, LIGHTS_SHOWN)) {
      const strength = state.light_radius > 0 ? 1 : 0.5;
      pool(map, camera.project(add(at, [0, height * 0.45, 0])), (0.7 + height * 0.6) * camera.unit, DAY, strength);
    }
    pen.globalCompositeOperation = "multiply";
    pen.drawImage(map.canvas, 0, 0, width / COARSENESS, height / COARSENESS);
    pen.globalCompositeOperation = "source-over";
  }
}

/** @param {Shot} shot */
function drawRain({ pen, camera, landscape, time }) {
  const FALL_TICKS = 9;
  pen.beginPath();
  for (const drop of range(Math.round((camera.width * camera.height) / 4500))) {
    const age = time / FALL_TICKS + noise(drop);
    const [round, fallen] = [Math.floor(age), age % 1];
    const [x, y] = [noise(drop, round, 1) * camera.width, noise(drop, round, 2) * (camera.height + 60)];
    if ([0, 3].some((height) => landscape.isIndoors(camera.unproject([x, y], landscape.floor + height)))) continue;
    const above = (0.75 - fallen) * 150;
    if (above > 0) {
      pen.moveTo(x + above * 0.18, y - above);
      pen.lineTo(x + (above + 15) * 0.18, y - above - 15);
    } else {
      const radius = 2 - above / 7;
      pen.moveTo(x + radius, y);
      pen.ellipse(x, y, radius, radius / 2, 0, 0, TURN);
    }
  }
  Object.assign(pen, { strokeStyle: "rgb(228 240 255 / 0.6)", lineWidth: 1.2, lineCap: "round" });
  pen.stroke();
}
