// What the top of the page says about a scenario: how it went, and what its recording lacks.

import { count } from "viewer/report/page.js";
import { TICKS_A_SECOND } from "viewer/scene.js";

/** @import { Recording, Scenario } from "viewer/report/recording.js" */

export const MOMENT_MISSING = "This replay is sampled, and can't show that moment.";

/** @param {Scenario} scenario */
export function tally({ verdict, held, failed, faults, unsaved }) {
  if (verdict === "unusable") return "";
  const parts = [
    `${count(held, "expectation")} held`,
    failed && `${failed.toLocaleString("en")} failed`,
    faults.length && count(faults.length, "unexpected fault"),
    unsaved && `${count(unsaved, "write")} left unsaved`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Scenario[]} scenarios */
export function overall(scenarios) {
  const [passed, failed, unusable] = ["passed", "failed", "unusable"].map(
    (verdict) => scenarios.filter((scenario) => scenario.verdict === verdict).length,
  );
  const others = [failed && `${failed} failed`, unusable && `${unusable} unusable`].filter(Boolean);
  return [`${passed} of ${scenarios.length} passed`, ...others].join(", ");
}

/**
 * Empty, if the recording is whole.
 * @param {Recording} recording
 */
export function samplingNotice({ scenario, tracks }) {
  const { gap, entities, events, marks, blocks, terrain } = scenario.sampling;
  const lacking = [
    entities && count(entities, "entity", "entities"),
    events && count(events, "event"),
    marks && count(marks, "expectation"),
    blocks && count(blocks, "change to a block", "changes to blocks"),
    terrain && "part of the terrain",
    tracks.isCutShort && "the later pets' lanes",
  ].filter((words) => typeof words === "string");
  const apart = gap < TICKS_A_SECOND ? count(gap, "tick") : count(Math.ceil(gap / TICKS_A_SECOND), "second");
  const sentences = [
    gap && `Frames are up to ${apart} apart.`,
    lacking.length && `It leaves out ${new Intl.ListFormat("en-GB").format(lacking)}.`,
  ].filter(Boolean);
  if (!sentences.length) return "";
  return `This run is large, so its replay is sampled. ${sentences.join(" ")} The verdict covers the whole run.`;
}
