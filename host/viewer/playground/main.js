// The playground: one player's view of a live world.

import { releaseFocusAfterMouse } from "viewer/dom.js";
import { portrait } from "viewer/icons.js";
import { Inspector } from "viewer/inspector.js";
import { Belt } from "viewer/playground/belt.js";
import { showCommands } from "viewer/playground/commands.js";
import { offerCompanion } from "viewer/playground/companion.js";
import { offerControls } from "viewer/playground/controls.js";
import { showCosts } from "viewer/playground/costs.js";
import { offerForms } from "viewer/playground/forms.js";
import { Hands } from "viewer/playground/hands.js";
import { giveHints } from "viewer/playground/hints.js";
import { explainIdleClicks } from "viewer/playground/idle-clicks.js";
import { watchKeys } from "viewer/playground/keys.js";
import { watchLeads } from "viewer/playground/leads.js";
import { Legs } from "viewer/playground/legs.js";
import { showNotices } from "viewer/playground/notices.js";
import { showRoster } from "viewer/playground/roster.js";
import { Session } from "viewer/playground/session.js";
import { byId } from "viewer/playground/widgets.js";
import { TICKS_A_SECOND } from "viewer/scene.js";
import { Stage } from "viewer/stage.js";

/** @type {{name: string, species: string | null}} */
const data = JSON.parse(byId("data").textContent);
const canvas = /** @type {HTMLCanvasElement} */ (byId("stage"));

export const session = new Session();
export const stage = new Stage(canvas);
const [inspector, legs, belt] = [new Inspector(byId("inspector")), new Legs(session), new Belt(session)];

new Hands(session, stage, canvas, legs, belt);
watchKeys(session, stage, legs, belt);
offerCompanion(session, stage);
offerForms(session);
offerControls(session, data.species);
showNotices(session);
showCosts(session);
giveHints(session);
explainIdleClicks(session);
watchLeads(session);
releaseFocusAfterMouse(byId("bar"));
const markChosen = showRoster(session, stage);

byId("title").textContent = data.name;
byId("you").onclick = () => (stage.selected = session.you);
byId("commands").onclick = () => showCommands(session, stage);
byId("roofs").onclick = () => {
  stage.hasRoofs = !stage.hasRoofs;
  byId("roofs").ariaPressed = String(stage.hasRoofs);
};
byId("respawn").onclick = () => session.act({ do: "respawn" });
session.on("frame", ({ isFirst }) => {
  const { me, you, scene } = session;
  byId("respawn").hidden = !me || me.health > 0;
  if (!isFirst || !me) return;
  document.title = `${you}: ${data.name}`;
  byId("you").append(portrait(me, 22, scene.looks, scene.species.get(me.kind)), `You are ${you}`);
  stage.follow = stage.viewer = you;
  stage.fit(scene);
});

requestAnimationFrame(function draw() {
  requestAnimationFrame(draw);
  stage.draw(session.scene, Math.min(1, ((performance.now() - session.tickedAt) * TICKS_A_SECOND) / 1000));
  inspector.show(session.scene, stage.selected);
  markChosen();
});
