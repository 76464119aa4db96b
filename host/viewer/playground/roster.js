// A row of portraits: the player's own pets, and then whoever else is here.

import { doingOf } from "viewer/account.js";
import { nameOf } from "viewer/actors.js";
import { figureOf } from "viewer/art/species.js";
import { portrait } from "viewer/icons.js";
import { byId, tile } from "viewer/playground/widgets.js";

/** @import { Session } from "viewer/playground/session.js" */
/** @import { State } from "viewer/scene.js" */
/** @import { Stage } from "viewer/stage.js" */

const MOST = 15;

/** @param {Session} session @param {Stage} stage */
export function showRoster(session, stage) {
  const { scene } = session;
  /** @param {State} state */
  const rankOf = ({ owner, kind }) => (owner === session.you ? 0 : kind === "player" ? 2 : 1);
  /** @param {string} kind */
  const figureFor = (kind) => figureOf(kind, scene.speciesOf(kind), scene.looks);
  /** @param {State} state */
  const isCompany = ({ id, kind, world, online }) => {
    const isHere = world === session.me?.world && online !== false;
    return isHere && id !== session.you && !figureFor(kind).isThing;
  };
  /** @param {State} state */
  const tileOf = (state) => {
    const { id, kind, world, at, yaw } = state;
    const picture = portrait({ id, kind, world, at, yaw }, 36, scene.looks, scene.species.get(kind));
    return tile(picture, nameOf(state, scene.looks), { value: id, onclick: () => (stage.selected = id) });
  };

  let shown = "";
  session.on("frame", ({ isFirst }) => {
    const company = [...scene.entities.values()].filter(isCompany).sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST);
    if (isFirst) stage.selected = company.at(0)?.id ?? null;
    const names = JSON.stringify(company.map((state) => [state.id, figureFor(state.kind).name, state.name]));
    if (names !== shown) byId("roster").replaceChildren(...company.map(tileOf));
    shown = names;
    byId("roster").querySelectorAll("button").forEach((button, index) => {
      const title = `${button.ariaLabel}: ${doingOf(scene, company[index])}`;
      if (button.title !== title) button.title = title;
    });
  });
  return () => {
    for (const button of byId("roster").querySelectorAll("button")) {
      const isChosen = String(button.value === stage.selected);
      if (button.ariaPressed !== isChosen) button.ariaPressed = isChosen;
    }
  };
}
