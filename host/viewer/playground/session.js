// This tab's connection to the server, and what it has been told.

import { Scene, parse } from "viewer/scene.js";

/** @import { Vec } from "viewer/maths.js" */
/** @import { FeedEvent, State } from "viewer/scene.js" */
/**
 * @typedef {object} Status What every tab shares, beside the world.
 * @property {boolean} paused
 * @property {string[]} guests
 * @property {string[]} items
 * @property {string[]} blocks
 * @property {Record<string, string>} troubles
 */
/**
 * @typedef {object} Profile What each guest costs in a tick, the slowest first.
 * @property {string[]} figures
 * @property {{guest: string, cells: string[][]}[]} rows The cells are the mean and the worst of each figure.
 */
/**
 * @typedef {object} Command One that this player has the permission for.
 * @property {string} guest
 * @property {string} command
 * @property {string | null} description
 * @property {unknown} args Its JSON Schema, or null.
 */
/**
 * @typedef {object} Click A use of the hand or an item, once the server has dealt with it.
 * @property {string | Vec} on An entity or a block.
 * @property {string} [item]
 * @property {boolean} isTaken Whether a guest kept it to itself.
 * @property {State} [before] The entity, as it was.
 * @property {FeedEvent[]} events All that happened meanwhile.
 * @property {FeedEvent[]} changes Those of them that changed the block.
 */
/**
 * @typedef {object} News
 * @property {Status} status
 * @property {Profile} profile
 * @property {FeedEvent} event Any that happens while the tab is open, and the logs, faults and reasons from before.
 * @property {{isFirst: boolean}} frame
 * @property {Click} click
 * @property {string} refusal
 * @property {string} announcement
 * @property {{code: number, reason: string}} close
 */

/** Session storage is a tab's own, and outlasts a reload. */
const [SEAT, MEMORY] = ["petwright-seat", "petwright-memory"];
/** The server closes a socket that sends it a longer message. */
const MOST_KIB = 16;

/** @param {FeedEvent} event @param {Vec} cell */
const changesCell = ({ event, at, to = at }, cell) =>
  event === "block" && cell.every((value, axis) => value >= at[axis] && value <= to[axis]);

export class Session {
  scene = new Scene();
  /** The id of this tab's player. */
  you = "";
  /** @type {Status} */
  status = { paused: false, guests: [], items: [], blocks: [], troubles: {} };
  /** @type {Command[]} */
  commands = [];
  /** When the clock last moved, by `performance.now()`. */
  tickedAt = 0;

  #socket;
  #asked = 0;
  /** What was last taken in hand, though it may be used up. @type {string | undefined} */
  #inHand;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #listeners = new EventTarget();

  constructor() {
    const query = new URLSearchParams(location.search);
    query.set("seat", sessionStorage.getItem(SEAT) ?? "");
    this.#socket = new WebSocket(`ws://${location.host}/socket?${query}`);
    this.#socket.onmessage = ({ data }) => this.#hear(parse(data));
    this.#socket.onclose = ({ code, reason }) => this.#tell("close", { code, reason });
  }

  /** The state of this tab's player. */
  get me() {
    return this.scene.entities.get(this.you);
  }

  /**
   * @template {keyof News} Kind
   * @param {Kind} kind @param {(news: News[Kind]) => void} listener @param {AbortSignal} [signal]
   */
  on(kind, listener, signal) {
    this.#listeners.addEventListener(kind, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /** Rejects with the server's reason if it refuses. @param {object} request @returns {Promise<any>} */
  ask(request) {
    if (this.#socket.readyState !== WebSocket.OPEN) return Promise.reject(new Error("there is no connection"));
    const id = ++this.#asked;
    const message = JSON.stringify({ id, ...request });
    if (new TextEncoder().encode(message).length > MOST_KIB * 1024) {
      return Promise.reject(new Error(`that is too much to send: the limit is ${MOST_KIB} KiB`));
    }
    this.#socket.send(message);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** As `ask`, but the player is told of a refusal, and the result is then undefined. @param {object} request */
  act(request) {
    return this.ask(request).catch((error) => this.refuse(error.message));
  }

  /** The server answers after the frame that shows what came of it. @param {Click["on"]} on @param {true} [hold] */
  async use(on, hold) {
    /** @type {FeedEvent[]} */
    const events = [];
    const before = typeof on === "string" ? this.scene.entities.get(on) : undefined;
    const listening = new AbortController();
    this.on("event", (event) => events.push(event), listening.signal);
    const wentOn = await this.act({ do: "use", on, hold });
    listening.abort();
    if (wentOn === undefined) return;
    const changes = typeof on === "string" ? [] : events.filter((event) => changesCell(event, on));
    this.#tell("click", { on, item: this.#inHand, isTaken: !wentOn, before, events, changes });
  }

  /** @param {string | undefined} item */
  hold(item) {
    this.#inHand = item;
    this.act({ do: "hold", item });
  }

  /** Whether the server does it. @param {object} request */
  manages(request) {
    return this.ask(request).then(() => true, () => false);
  }

  /** @param {string} reason */
  refuse(reason) {
    this.#tell("refusal", reason);
  }

  /** @param {string} text */
  announce(text) {
    this.#tell("announcement", text);
  }

  /** Keeps something over reloads, while this tab is this player. @param {string} key @param {unknown} value */
  keep(key, value) {
    sessionStorage.setItem(MEMORY, JSON.stringify({ ...this.#memory(), [key]: value }));
  }

  /** It can be trusted from the first frame on. @param {string} key @returns {any} */
  recall(key) {
    return this.#memory()[key];
  }

  #memory() {
    return JSON.parse(sessionStorage.getItem(MEMORY) ?? "{}");
  }

  /** The next connection will be as a new player. */
  forgetSeat() {
    sessionStorage.removeItem(SEAT);
  }

  /** @template {keyof News} Kind @param {Kind} kind @param {News[Kind]} detail */
  #tell(kind, detail) {
    this.#listeners.dispatchEvent(new CustomEvent(kind, { detail }));
  }

  /** @param {any} report */
  #hear(report) {
    switch (report.type) {
      case "welcome":
        this.you = report.you;
        if (!report.returning) sessionStorage.removeItem(MEMORY);
        return sessionStorage.setItem(SEAT, report.seat);
      case "status":
        return this.#tell("status", (this.status = report));
      case "profile":
        return this.#tell("profile", report);
      case "frame": {
        const isFirst = this.scene.revision === 0;
        if (report.tick !== this.scene.tick) this.tickedAt = performance.now();
        this.scene.applyFrame(report);
        for (const event of report.events) {
          if (event.event === "petwright:commands") this.commands = event.commands;
          // What has no tick of its own only says how things stand.
          else if ("tick" in event) this.#tell("event", event);
        }
        return this.#tell("frame", { isFirst });
      }
      case "reply":
        this.#waiting.get(report.id)?.resolve(report.result);
        break;
      default:
        this.#waiting.get(report.id)?.reject(new Error(report.error));
    }
    this.#waiting.delete(report.id);
  }
}
