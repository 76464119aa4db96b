// The bar: what every tab shares, which is the time of day, the clock and the recording.

import { clockOf } from "viewer/account.js";
import { el } from "viewer/dom.js";
import { byId, inputById, showDialog } from "viewer/playground/widgets.js";

/** @import { Session } from "viewer/playground/session.js" */

/** A dragged slider sends no oftener than this, to stay within the server's limit. */
const SLIDE_MS = 100;

/** A word as a shell reads it back. @param {string} word */
const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {Session} session @param {string | null} species The file of the server's species table, if it has one. */
export function offerControls(session, species) {
  const [slider, cycle] = [inputById("time"), inputById("cycle")];
  let isSliding = false;
  slider.oninput = () => {
    if (isSliding) return;
    isSliding = true;
    setTimeout(() => {
      session.act({ do: "time", time: slider.valueAsNumber });
      isSliding = false;
    }, SLIDE_MS);
  };
  for (const time of ["day", "night"]) byId(time).onclick = () => session.act({ do: "time", time });
  cycle.onchange = () => session.act({ do: "time", cycle: cycle.checked });
  byId("pause").onclick = () => session.act({ control: session.status.paused ? "resume" : "pause" });
  byId("step").onclick = () => session.act({ control: "step" });
  byId("record").onclick = async () => {
    const saved = await session.act({ control: "record" });
    if (saved) showSaved(saved, species);
  };

  session.on("status", ({ paused }) => {
    Object.assign(byId("pause"), { textContent: paused ? "Resume" : "Pause", className: paused ? "primary" : "" });
  });
  let shown = { time: NaN, cycle: false };
  session.on("frame", () => {
    const { scene, me } = session;
    const [clock, sky] = [byId("clock"), me && scene.worlds.get(me.world)?.sky];
    const reading = session.status.paused ? `tick ${scene.tick}` : clockOf(scene.tick);
    if (clock.textContent !== reading) clock.textContent = reading;
    // Only a change is shown, so that a control isn't put back while the player's own request is on its way.
    if (sky && sky.time !== shown.time && !isSliding) slider.valueAsNumber = sky.time;
    if (sky && sky.cycle !== shown.cycle) cycle.checked = sky.cycle;
    shown = sky ?? shown;
  });
}

/** @param {{file: string, ticks: number, full: boolean}} saved @param {string | null} species */
function showSaved({ file, ticks, full }, species) {
  const words = ["petwright", "run", file, ...(species ? ["--species", species] : []), "--report", "replay.html"];
  const extent = `${full ? "The recording filled up, so it ends" : "The recording ends"} at ${clockOf(ticks)}.`;
  const content = [
    el("p", null, `${extent} To replay it, in the folder where the server runs:`),
    el("pre", null, words.map(quoted).join(" ")),
  ];
  showDialog(`Saved ${file}`, content, { dismiss: "Close" });
}
