// Words for the player: messages, refusals, deaths, logs, faults, builds that failed, and the end of the connection.

import { clockOf, deathIn, nameIn } from "viewer/account.js";
import { el } from "viewer/dom.js";
import { byId, showDialog } from "viewer/playground/widgets.js";
import { sentence } from "viewer/words.js";

/** @import { Session } from "viewer/playground/session.js" */
/** @import { FeedEvent, Scene } from "viewer/scene.js" */

const [MOST_LINES, MOST_TOASTS, TOAST_MS, LONGEST_TOAST] = [200, 3, 5000, 240];
/** The close codes of a server that has stopped, and of a player whom another tab has taken. */
const [STOPPED, REPLACED] = [1001, 4000];

/**
 * @param {FeedEvent} event @param {Scene} scene
 * @returns {{text: string, isBad?: boolean, isUrgent?: boolean} | undefined}
 */
function lineOf({ event, id, guest = "host", text, level, state, error }, scene) {
  switch (event) {
    case "message":
      return { text, isUrgent: true };
    case "log":
      return { text: `${guest}: ${text}`, isBad: level === "warn" || level === "error" };
    case "guest": {
      const text = `The guest ${guest} ${state === "faulted" ? "" : "is "}${state}${error ? `: ${error}` : ""}`;
      return { text, isBad: Boolean(error), isUrgent: Boolean(error) || state === "reloaded" };
    }
    case "petwright:died":
      return { text: `${nameIn(scene, id)} ${deathIn(scene, id) ?? "died"}` };
    default:
      return undefined;
  }
}

/** @param {string} text */
function toast(text, isBad = false) {
  const toasts = byId("toasts");
  const words = text.length > LONGEST_TOAST ? `${text.slice(0, LONGEST_TOAST)}…` : text;
  const others = [...toasts.children].filter((other) => other.textContent !== words).slice(1 - MOST_TOASTS);
  const latest = el("p", { class: isBad ? "bad" : "" }, words);
  toasts.replaceChildren(...others, latest);
  setTimeout(() => latest.remove(), TOAST_MS);
}

/** @param {Session} session */
export function showNotices(session) {
  const log = byId("log");
  let isAtEnd = true;
  log.onscroll = () => (isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40);
  let hasGrown = false;
  session.on("event", (event) => {
    const line = lineOf(event, session.scene);
    if (!line) return;
    log.append(el("li", { class: line.isBad ? "bad" : "" }, el("time", null, clockOf(event.tick)), line.text));
    if (log.childElementCount > MOST_LINES) log.firstElementChild?.remove();
    hasGrown = true;
    // The first frame's lines are old news.
    if (line.isUrgent && session.scene.revision > 1) toast(line.text, line.isBad);
  });
  session.on("frame", () => {
    if (hasGrown && isAtEnd) log.scrollTop = log.scrollHeight;
    hasGrown = false;
  });

  session.on("refusal", (reason) => toast(sentence(reason)));
  session.on("announcement", (text) => toast(text));
  session.on("status", ({ troubles }) => {
    const lines = Object.entries(troubles).map((trouble) => el("p", { class: "bad" }, trouble.join(": ")));
    byId("troubles").replaceChildren(...lines);
  });
  session.on("close", ({ code, reason }) => {
    if (code === REPLACED) session.forgetSeat();
    const action = code === STOPPED ? undefined : code === REPLACED ? "Join as someone else" : "Join again";
    const content = [el("p", null, `${sentence(reason || "the connection was lost")}.`)];
    showDialog("Disconnected", content, { action, onAction: () => location.reload(), dismiss: "Close" });
    byId("troubles").replaceChildren(el("p", { class: "bad" }, "Disconnected"));
  });
}
