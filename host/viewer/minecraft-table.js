// The host's table of Minecraft's blocks. This is how Node and tsc find it: a page gets its text from `cli/page.rs`.

export { default } from "../src/world/terrain/minecraft.json" with { type: "json" };
