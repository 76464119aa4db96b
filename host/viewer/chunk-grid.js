// How the cells of one chunk and its margin are laid out in a list.

export const CHUNK = 16;
/** How far a chunk looks into its neighbours: as far as `rooms.js` needs to. */
export const MARGIN = 8;
/** How many layers are shown below and above the floor that is being looked at. */
export const [BELOW, ABOVE] = [12, 16];
export const [SIDE, LAYERS] = [CHUNK + 2 * MARGIN, BELOW + ABOVE];
/** The steps to the next cell along x and z; the next one up is 1 away. */
export const [X, Z] = [SIDE * LAYERS, LAYERS];
