// The canvas that shows a scene, and takes pans, zooms and clicks.

import { actorsIn, timeIn } from "viewer/actors.js";
import { Backdrop } from "viewer/backdrop.js";
import { isInvisible } from "viewer/block-forms.js";
import { Camera, silhouette } from "viewer/camera.js";
import { Cast } from "viewer/cast.js";
import { penOf } from "viewer/dom.js";
import { drawEffects } from "viewer/effects.js";
import { fillingOf } from "viewer/fillings.js";
import { watchGestures } from "viewer/gestures.js";
import { drawCursor, drawLeads, drawUnderfoot } from "viewer/guides.js";
import { drawBubbles, drawTags, isOnTag } from "viewer/labels.js";
import { Landscape } from "viewer/landscape.js";
import { Lighting } from "viewer/lighting.js";
import { add, areSame, clamp, distance } from "viewer/maths.js";
import { pick } from "viewer/picking.js";

/** @import { Actor } from "viewer/actors.js" */
/** @import { Tag } from "viewer/labels.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Hit } from "viewer/picking.js" */
/** @import { Scene, Spot } from "viewer/scene.js" */
/**
 * @typedef {object} Shot All that goes into one picture.
 * @property {CanvasRenderingContext2D} pen It draws in CSS pixels.
 * @property {number} density Device pixels to a CSS pixel.
 * @property {Camera} camera
 * @property {Landscape} landscape
 * @property {Scene} scene
 * @property {string} world
 * @property {number} time In ticks.
 * @property {Map<string, Actor>} actors
 * @property {Actor[]} visible Those of them that are in the picture.
 * @property {string | null} selected
 * @property {string | null} hovered
 * @property {string | null} viewer
 */

/** `fit` takes in what is this near the main character, in blocks. */
const FIT_RANGE = 24;
/** Whoever is followed roams this share of the picture, either side of its middle, before the camera moves. */
const LEEWAY = 0.22;
/** The same, for what counts as in view already. */
const PLAIN_VIEW = 0.35;

export class Stage {
  /** The name of the world shown. It is the scene's first until it is set. @type {string | null} */
  world = null;
  /** @type {string | null} */
  selected = null;
  /** A block that is chosen, in place of an entity. @type {Spot | null} */
  selectedBlock = null;
  /** The player who is looking. Clicks pass through their own body. @type {string | null} */
  viewer = null;
  /** Whom the camera keeps in view, from world to world. A drag lets go of them. @type {string | null} */
  follow = null;
  /** Whether buildings are drawn whole, instead of cut away. */
  hasRoofs = false;
  /** A cell to outline. @type {Vec | null} */
  cursor = null;
  /** @type {((hit: Hit, event: MouseEvent) => void) | null} */
  onClick = null;
  /** @type {(() => void) | null} */
  onDrag = null;
  /** The hit is null when the pointer leaves. @type {((hit: Hit | null, event: MouseEvent) => void) | null} */
  onHover = null;

  #pen;
  #camera = new Camera();
  #landscape = new Landscape();
  #backdrop = new Backdrop();
  #cast = new Cast();
  #lighting = new Lighting();
  /** @type {Shot | undefined} */
  #shot;
  /** @type {Tag[]} */
  #tags = [];
  /** @type {string | null} */
  #hovered = null;
  /** What `fit` took in. It is framed afresh on a resize, until the camera moves. @type {Vec[] | null} */
  #fitted = null;
  /** @type {string | null} */
  #fittedWorld = null;
  /** What the picture was drawn from. While that stays the same, drawing costs nothing. @type {unknown[]} */
  #drawn = [];

  /** @param {HTMLCanvasElement} canvas Its size comes from CSS; by default it fills its parent. */
  constructor(canvas) {
    this.#pen = penOf(canvas);
    canvas.classList.add("stage-canvas");
    // Resizing wipes a canvas, so it is drawn again before the browser shows it.
    new ResizeObserver(() => this.#shot && this.draw(this.#shot.scene, 1)).observe(canvas);
    watchGestures(canvas, {
      pan: (right, down) => {
        this.follow = this.#fitted = null;
        this.#camera.pan(right, down);
        this.onDrag?.();
      },
      zoom: (factor, pixel) => this.zoom(factor, pixel),
      click: (pixel, event) => {
        const hit = this.hitAt(pixel);
        if (hit) this.onClick?.(hit, event);
      },
      hover: (pixel, event) => {
        const hit = pixel && this.hitAt(pixel);
        this.#hovered = hit?.entity ?? null;
        canvas.classList.toggle("over-entity", this.#hovered !== null);
        this.onHover?.(hit, event);
      },
    });
  }

  /** Where a point is in the canvas, in CSS pixels. @param {Vec} point @returns {Vec} */
  project(point) {
    return this.#camera.project(point);
  }

  /** What the last picture shows at a pixel. @param {Vec} pixel */
  hitAt(pixel) {
    if (!this.#shot) return null;
    const { scene, world, visible } = this.#shot;
    const others = visible.filter(({ id }) => id !== this.viewer);
    const drawn = this.#cast.drawnAt(pixel, this.#shot).filter(({ part }) => part.entity !== this.viewer);
    const isEmpty = (/** @type {Vec} */ cell) => isInvisible(scene.blockAt(world, cell));
    const hit = pick(pixel, this.#camera, this.#landscape, others, isEmpty, drawn);
    const tag = drawn.length ? undefined : this.#tags.find((tag) => tag.id !== this.viewer && isOnTag(tag, pixel));
    return tag ? { ...hit, tagged: tag.id } : hit;
  }

  /** Moves the camera to a place, unless that is in view already. @param {Scene} scene @param {Spot} spot */
  reveal(scene, { world, at }) {
    this.world = world;
    if (this.#fittedWorld !== world) this.fit(scene);
    const camera = this.#camera;
    const [x, y] = camera.project(at);
    if (Math.abs(x / camera.width - 0.5) < PLAIN_VIEW && Math.abs(y / camera.height - 0.5) < PLAIN_VIEW) return;
    this.#fitted = null;
    camera.centre = add(at, [0, 0.5, 0]);
  }

  /** @param {number} factor @param {Vec} pixel What stays put. */
  zoom(factor, pixel = [this.#camera.width / 2, this.#camera.height / 2]) {
    this.#fitted = null;
    this.#camera.zoom(factor, pixel);
  }

  /** Frames the main character, and the creatures and buildings near it. @param {Scene} scene */
  fit(scene) {
    const world = this.#chooseWorld(scene);
    if (world === null) return;
    const blocks = scene.worlds.get(world)?.blocks;
    const centre = this.#protagonist(scene)?.at ?? blocks?.latest?.min ?? [0, 0, 0];
    const isNear = (/** @type {Vec} */ point) => distance(point, centre) < FIT_RANGE;
    const bodies = [...scene.entities.values()].filter((state) => state.world === world && isNear(state.at));
    const edits = blocks?.within(add(centre, [1, 1, 1], -FIT_RANGE), add(centre, [1, 1, 1], FIT_RANGE)) ?? [];
    const built = edits.filter(({ min, max, block }) => !isInvisible(block) && isNear(min) && isNear(max));
    /** @param {Vec} point */
    const trimmed = ([x, y, z]) => [x, clamp(y, centre[1], centre[1] + 3), z];
    this.#fittedWorld = world;
    this.#fitted = [
      centre,
      ...bodies.flatMap(({ at }) => silhouette(add(at, [-1, 0, -1]), add(at, [1, 2, 1]))),
      ...built.flatMap(({ min, max }) => silhouette(trimmed(min), trimmed(add(max, [1, 1, 1])))),
    ];
    this.#measure();
    this.#camera.frame(this.#fitted);
  }

  /** @param {Scene} scene @param {number} fraction How far from the previous frame to this one, from 0 to 1. */
  draw(scene, fraction = 1) {
    const name = this.#chooseWorld(scene);
    const world = name === null ? undefined : scene.worlds.get(name);
    const [pen, camera, landscape, density] = [this.#pen, this.#camera, this.#landscape, this.#measure()];
    if (name === null || !world || !camera.width || !camera.height) return;
    if (this.#fittedWorld !== name) this.fit(scene);

    const { selected, follow, viewer } = this;
    const cursor = this.selectedBlock?.world === name ? this.selectedBlock.at : this.cursor;
    const view = [...camera.centre, camera.unit, camera.width, camera.height, density, this.hasRoofs];
    const inputs = [scene, scene.revision, fraction, name, selected, follow, this.#hovered, cursor?.join(), ...view];
    if (areSame(inputs, this.#drawn)) return;

    const share = clamp(fraction, 0, 1);
    const actors = actorsIn(scene, name, share, ({ id, at }, reach) => {
      return id === follow || id === selected || camera.shows(camera.project(at), reach);
    });
    const followed = follow === null ? undefined : actors.get(follow);
    if (followed) this.#keepInView(followed);
    landscape.hasRoofs = this.hasRoofs;
    landscape.update(world, camera, this.#floorIn(scene), scene.looks);
    const visible = [...actors.values()].filter(({ at, width, height }) =>
      camera.shows(camera.project(at), height + 2 * width),
    );
    const [time, hovered] = [timeIn(scene, share), this.#hovered];
    const people = { actors, visible, selected, hovered, viewer };
    const shot = { pen, density, camera, landscape, scene, world: name, time, ...people };
    this.#shot = shot;

    pen.save();
    pen.scale(density, density);
    const isSharp = this.#backdrop.draw(pen, camera, landscape, density);
    drawUnderfoot(shot);
    if (cursor) drawCursor(shot, cursor);
    drawLeads(shot);
    const isCurrent = this.#cast.draw(shot);
    this.#lighting.draw(shot, world.sky);
    drawEffects(shot);
    this.#tags = drawTags(shot);
    drawBubbles(shot);
    pen.restore();
    this.#drawn = isSharp && isCurrent ? inputs : [];
  }

  /** Matches the canvas's pixels to its size on the screen, and returns their density. */
  #measure() {
    const [{ canvas }, camera, density] = [this.#pen, this.#camera, window.devicePixelRatio || 1];
    const { width, height } = canvas.getBoundingClientRect();
    const pixels = { width: Math.round(width * density), height: Math.round(height * density) };
    if (pixels.width !== canvas.width || pixels.height !== canvas.height) Object.assign(canvas, pixels);
    if (width !== camera.width || height !== camera.height) {
      Object.assign(camera, { width, height });
      if (this.#fitted) camera.frame(this.#fitted);
    }
    return density;
  }

  /** @param {Scene} scene */
  #chooseWorld(scene) {
    const wanted = (this.follow === null ? undefined : scene.entities.get(this.follow)?.world) ?? this.world;
    this.world = wanted !== null && scene.worlds.has(wanted) ? wanted : (scene.worlds.keys().next().value ?? wanted);
    return this.world;
  }

  /** Whose storey is shown: what is followed or chosen, or else a player, or anyone. @param {Scene} scene */
  #protagonist(scene) {
    const isHere = (/** @type {Spot | null | undefined} */ spot) => spot?.world === this.world;
    const named = [this.follow, this.selected].map((id) => (id === null ? null : scene.lastSeen(id)));
    const chosen = [...named, this.selectedBlock].find(isHere);
    if (chosen) return chosen;
    const present = [...scene.entities.values()].filter(isHere);
    return present.find((state) => state.kind === "player") ?? present.at(0);
  }

  /** The height of the floor under the main character. A single step up isn't a new storey. @param {Scene} scene */
  #floorIn(scene) {
    const [{ floor }, state] = [this.#landscape, this.#protagonist(scene)];
    if (!state) return floor;
    // A path is a little lower than the ground beside it, but is on the same storey.
    const [x, feet, z] = add(state.at, [0, 0.25, 0]).map(Math.floor);
    for (let y = feet; y > feet - FIT_RANGE; y--) {
      const under = fillingOf(scene.blockAt(state.world, [x, y - 1, z]), scene.looks);
      const isFloor = under?.material || (under?.isWall && !under.isDoor) || under?.block.block === "stairs";
      if (isFloor) return y === floor + 1 ? floor : y;
    }
    return floor;
  }

  /** @param {Actor} actor */
  #keepInView({ at, height }) {
    const camera = this.#camera;
    const [x, y] = camera.project(add(at, [0, Math.min(height / 2, 1), 0]));
    const [right, down] = [[x, camera.width], [y, camera.height]].map(([pixel, size]) => {
      const excess = clamp(pixel, size * (0.5 - LEEWAY), size * (0.5 + LEEWAY)) - pixel;
      // It glides after someone who walks, and cuts to someone who is out of the picture.
      return Math.abs(excess) > size * (0.5 - LEEWAY) ? size / 2 - pixel : Math.abs(excess) < 1 ? 0 : excess * 0.25;
    });
    if (!right && !down) return;
    this.#fitted = null;
    camera.pan(right, down);
    camera.centre = camera.unproject([camera.width / 2, camera.height / 2], at[1]);
  }
}
