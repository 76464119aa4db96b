// The report: chooses a scenario, and keeps its replay drawn.

import { Inspector } from "viewer/inspector.js";
import { Stage } from "viewer/stage.js";
import { chosenSpeed, showTab, wireControls } from "viewer/report/controls.js";
import { find } from "viewer/report/page.js";
import { Recording } from "viewer/report/recording.js";
import { Replay } from "viewer/report/replay.js";
import { overall, samplingNotice, tally } from "viewer/report/summary.js";

/** @import { Scenario } from "viewer/report/recording.js" */

const SIGNS = { passed: "✓", failed: "✗", unusable: "⚠" };
/** After a pause, as in a hidden tab, the replay goes on from where it was. */
const LONGEST_STEP_SECONDS = 0.25;

/** @type {Scenario[]} */
const scenarios = JSON.parse(find("data", HTMLScriptElement).text).scenarios;
const chooser = find("scenario", HTMLSelectElement);
const stage = new Stage(find("stage", HTMLCanvasElement));
const inspector = new Inspector(find("inspector", HTMLElement));
/** @type {Replay | undefined} */
let replay;

async function openChosen() {
  const scenario = scenarios[chooser.selectedIndex];
  const isUnusable = scenario.verdict === "unusable";
  replay?.close();
  replay = undefined;
  document.body.dataset.state = isUnusable ? "unusable" : "loading";
  for (const part of /** @type {const} */ (["name", "file"])) {
    Object.assign(find(part, HTMLElement), { textContent: scenario[part], title: scenario[part] });
  }
  Object.assign(find("verdict", HTMLElement), { textContent: scenario.verdict, className: scenario.verdict });
  find("tally", HTMLElement).textContent = tally(scenario);
  find("error", HTMLElement).textContent = scenario.error ?? "";
  find("notice", HTMLElement).textContent = "";
  if (isUnusable) return;

  const recording = await Recording.unpack(scenario);
  if (scenario !== scenarios[chooser.selectedIndex] || replay) return;
  find("notice", HTMLElement).textContent = samplingNotice(recording);
  showTab(recording.firstFailure ? "checks" : "events");
  document.body.dataset.state = "ready";
  replay = new Replay(recording, stage, inspector);
  replay.draw(0);
}

/** The one that was chosen before a reload, or else the first that failed, or else the first that is unusable. */
function firstToShow() {
  const chosen = scenarios.findIndex(({ file }) => location.hash === `#${encodeURIComponent(file)}`);
  const troubled = ["failed", "unusable"].map((verdict) => scenarios.findIndex((each) => each.verdict === verdict));
  return [chosen, ...troubled].find((index) => index >= 0) ?? 0;
}

/** @param {number} before When the last was drawn, in milliseconds. */
function drawNextFrame(before) {
  requestAnimationFrame((now) => {
    drawNextFrame(now);
    if (!replay) return;
    replay.playback.speed = chosenSpeed();
    replay.draw(Math.max(0, Math.min((now - before) / 1000, LONGEST_STEP_SECONDS)));
  });
}

chooser.replaceChildren(...scenarios.map(({ name, verdict }) => new Option(`${SIGNS[verdict]} ${name}`)));
chooser.selectedIndex = firstToShow();
chooser.hidden = scenarios.length === 1;
chooser.onchange = () => {
  history.replaceState(null, "", `#${encodeURIComponent(scenarios[chooser.selectedIndex].file)}`);
  return openChosen();
};
if (scenarios.length > 1) {
  const className = scenarios.every(({ verdict }) => verdict === "passed") ? "" : "bad";
  Object.assign(find("overall", HTMLElement), { textContent: overall(scenarios), className });
}

// A reload opens at the failure again, wherever the page had been scrolled to.
history.scrollRestoration = "manual";
stage.onClick = ({ entity, tagged = entity }) => tagged !== undefined && replay?.choose(tagged);
wireControls(() => replay);
drawNextFrame(performance.now());
await openChosen();
