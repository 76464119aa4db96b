// The table of what each guest has cost in the last second.

import { el } from "viewer/dom.js";
import { byId } from "viewer/playground/widgets.js";

/** @import { Session } from "viewer/playground/session.js" */

/** A guest's figures go down the page, since the panel is narrow. @param {Session} session */
export function showCosts(session) {
  const table = byId("costs").querySelector("table");
  session.on("profile", ({ figures, rows }) => {
    const groups = rows.map(({ guest, cells }) => {
      const heading = el("tr", null, [guest, "mean", "worst"].map((text) => el("th", { scope: "col" }, text)));
      const lines = cells.map((pair, index) =>
        el("tr", null, el("th", { scope: "row" }, figures[index]), pair.map((text) => el("td", null, text))),
      );
      return el("tbody", null, heading, lines);
    });
    table?.replaceChildren(...groups);
  });
}
