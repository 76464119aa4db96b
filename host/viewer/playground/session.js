// This tab's connection to the server, and what it has been told.

import { Scene, parse } from "viewer/scene.js";

/** @import { FeedEvent } from "viewer/scene.js" */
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
 * @typedef {object} News
 * @property {Status} status
 * @property {Profile} profile
 * @property {FeedEvent} event Any that happens while the tab is open, and the logs and faults from before.
 * @property {{isFirst: boolean}} frame
 * @property {string} refusal
 * @property {string} announcement
 * @property {{code: number, reason: string}} close
 */

/** Session storage is a tab's own, and outlasts a reload. */
const SEAT = "petwright-seat";
/** The server closes a socket that sends it a longer message. */
const MOST_KIB = 16;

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

  /** @template {keyof News} Kind @param {Kind} kind @param {(news: News[Kind]) => void} listener */
  on(kind, listener) {
    this.#listeners.addEventListener(kind, (event) => listener(/** @type {CustomEvent} */ (event).detail));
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
