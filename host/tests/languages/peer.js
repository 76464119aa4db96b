// The second guest of conformance.json: a guest can't ask itself, nor borrow from itself. Whatever the probe's
// language, this one is JavaScript. It uses the raw imports, so that it can't share a helper's mistake.

import entity from "petwright:plugin/entity@1.1.0";
import leases from "petwright:plugin/leases@1.1.0";
import registry from "petwright:plugin/registry@1.1.0";
import rows from "petwright:plugin/rows@1.1.0";

import { callback, emit, onCommand, onEvent, refusal } from "./petwright/index.js";

export const manifest = {
  name: "peer",
  grants: ["entities"],
  claims: [{ pattern: { kind: "pig" }, priority: 100 }],
  publishes: ["menu/"],
  events: { heard: { keys: ["what"] } },
  commands: { echo: {}, refuse: {}, borrow: {} },
};

export function start() {
  rows.set("menu/lunch", '{"dish":"hay"}');
  rows.set("menu/supper", "not JSON");
  registry.put("own", "probe/news", "sub", 7, '{"kind":"cow"}', '{"paper":"daily"}');
  callback("probe", "double", (number) => 2 * number);
  callback("probe", "hear", (notice) => emit("heard", { what: notice }));
  onEvent("used", {}, () => emit("heard", { what: "click" }));
  onCommand("echo", ({ args }) => args);
  onCommand("refuse", () => {
    throw refusal("not now", "conflict");
  });
  onCommand("borrow", ({ args: [label, priority] }) => leases.take(entity.find(label) ?? 0n, priority, 100));
}
