// The follow rule as a petwright guest.

import { Intents, column, distance, onTick, table } from "./petwright/index.js";

const [IDLE_RADIUS, SNAP_RADIUS, BEHIND, EYE_HEIGHT, STRIDE] = [3, 24, 1.5, 1.62, 0.35];
const RADIAN = Math.PI / 180;

export const manifest = { name: "follow", fuel: { base: 5_000_000_000 } };

const PET = {
  id: column.entity(),
  at: column.position(),
  owner: column.position("owner.at"),
  ownerYaw: column.number("owner.yaw"),
};

/** @type {(start: import("./petwright/index.js").Start) => void} */
export const start = () => {
  const pets = table(PET, { driver: "follow" });
  const intents = new Intents();
  onTick(() => {
    for (const pet of pets) follow(pet, intents);
    intents.finish();
  });
};

/**
 * @param {import("./petwright/index.js").Row<typeof PET>} pet
 * @param {Intents} intents
 */
function follow({ id, at, owner, ownerYaw }, intents) {
  const gap = distance(at, owner);
  if (gap <= IDLE_RADIUS) return intents.look(id, { x: owner.x, y: owner.y + EYE_HEIGHT, z: owner.z });
  const angle = ownerYaw * RADIAN;
  const goal = { x: owner.x + Math.sin(angle) * BEHIND, y: owner.y, z: owner.z - Math.cos(angle) * BEHIND };
  if (gap > SNAP_RADIUS) return intents.place(id, goal, ownerYaw);
  const dx = goal.x - at.x, dy = goal.y - at.y, dz = goal.z - at.z;
  const share = STRIDE / Math.sqrt(dx * dx + dy * dy + dz * dz);
  const next = { x: at.x + dx * share, y: at.y + dy * share, z: at.z + dz * share };
  return intents.place(id, next, Math.atan2(-dx, dz) / RADIAN);
}
