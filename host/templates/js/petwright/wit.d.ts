// The imports of wit/, as the runtime gives them. A `u64` is a BigInt, JSON is text, and an error is thrown with a
// `payload`. The runtime aborts on an argument of the wrong type, so prefer the helper, which checks them.

declare namespace Wit {
  type EntityId = bigint;
  type WorldId = number;
  type Json = string;
  type Pattern = string;
  type Vec3 = { x: number; y: number; z: number };
  type Cell = Vec3;
  type Error = { code: string; message: string };
  type Level = "debug" | "info" | "warn" | "error";
  type Whose = "own" | "callers";
  type Entry = { id: bigint; owner: string; key: string; priority: number; data: Json };
  type Recipient = { tag: "callback"; val: [bigint, string] } | { tag: "trace"; val: [string, Json] };
  type Value =
    | { tag: "none" }
    | { tag: "flag"; val: boolean }
    | { tag: "number"; val: number }
    | { tag: "text"; val: string }
    | { tag: "entity"; val: EntityId }
    | { tag: "position"; val: Vec3 }
    | { tag: "words"; val: string[] }
    | { tag: "counts"; val: [string, number][] };
}

declare module "petwright:plugin/log@1.1.0" {
  const log: {
    write(level: Wit.Level, text: string): void;
    lastWords(text: string): void;
  };
  export default log;
}

declare module "petwright:plugin/world@1.1.0" {
  const world: {
    now(): bigint;
    random(): number;
    names(): string[];
    sky(world: Wit.WorldId): Wit.Json;
    species(): Wit.Json;
    block(world: Wit.WorldId, at: Wit.Cell): Wit.Json;
    setBlock(world: Wit.WorldId, at: Wit.Cell, kind: string, state: Wit.Json): void;
    blockMatches(world: Wit.WorldId, at: Wit.Cell, kinds: string[]): boolean;
    itemMatches(item: string, kinds: string[]): boolean;
    findBlocks(world: Wit.WorldId, near: Wit.Vec3, range: number, kinds: string[], limit: number): Wit.Cell[];
    isUnderSky(world: Wit.WorldId, at: Wit.Cell): boolean;
    attempt(what: string, who: Wit.EntityId | null, target: Wit.EntityId | null, details: Wit.Json): boolean;
  };
  export default world;
}

declare module "petwright:plugin/entity@1.1.0" {
  const entity: {
    attribute(name: string): number;
    get(id: Wit.EntityId, attribute: number): Wit.Value;
    set(id: Wit.EntityId, attribute: number, value: Wit.Value): void;
    find(label: string): Wit.EntityId | null;
    label(id: Wit.EntityId): string;
    kind(id: Wit.EntityId): string;
    bodyOf(id: Wit.EntityId): { world: Wit.WorldId; at: Wit.Vec3; yaw: number; width: number; height: number };
    matches(id: Wit.EntityId, pattern: Wit.Pattern): boolean;
    all(pattern: Wit.Pattern): Wit.EntityId[];
    nearest(world: Wit.WorldId, near: Wit.Vec3, range: number, pattern: Wit.Pattern, limit: number): Wit.EntityId[];
    hasPermission(id: Wit.EntityId, permission: string): boolean;
    spawn(
      label: string,
      kind: string,
      world: Wit.WorldId,
      at: Wit.Vec3,
      attributes: [number, Wit.Value][],
      ties: { driven: boolean; bound: boolean },
    ): Wit.EntityId;
    remove(id: Wit.EntityId, reason: string): void;
    give(id: Wit.EntityId, item: string, count: number): void;
  };
  export default entity;
}

declare module "petwright:plugin/motion@1.1.0" {
  const motion: {
    go(id: Wit.EntityId, to: Wit.Vec3, speed: number, within: number): void;
    halt(id: Wit.EntityId): void;
    look(id: Wit.EntityId, at: Wit.Vec3): void;
    place(id: Wit.EntityId, at: Wit.Vec3, yaw: number): void;
    steer(intents: Uint8Array): [number, Wit.Error][];
    teleport(id: Wit.EntityId, world: Wit.WorldId, to: Wit.Vec3): void;
    isClear(id: Wit.EntityId, to: Wit.Vec3): boolean;
    nearestReachable(id: Wit.EntityId, goals: Wit.Vec3[], within: number): number | null;
    spotBeside(
      anchor: Wit.EntityId,
      preferred: Wit.Vec3,
      needs: { width: number; height: number; airborne: boolean },
    ): Wit.Vec3 | null;
    foothold(id: Wit.EntityId, near: Wit.Vec3): Wit.Vec3 | null;
    leap(id: Wit.EntityId, to: Wit.Vec3): boolean;
    nearestOutdoors(id: Wit.EntityId, floors: string[], around: Wit.Vec3, range: number): Wit.Vec3 | null;
    hazard(id: Wit.EntityId, at: Wit.Vec3): string | null;
    nearestSafe(id: Wit.EntityId, around: Wit.Vec3, range: number, maySwim: boolean): Wit.Vec3 | null;
  };
  export default motion;
}

declare module "petwright:plugin/leases@1.1.0" {
  const leases: {
    take(id: Wit.EntityId, priority: number, ticks: number): boolean;
    giveBack(id: Wit.EntityId): void;
    insist(id: Wit.EntityId, priority: number | null): void;
  };
  export default leases;
}

declare module "petwright:plugin/rules@1.1.0" {
  const rules: {
    guard(key: string, attempts: string[], role: "actor" | "target", pattern: Wit.Pattern): void;
    unguard(key: string): void;
  };
  export default rules;
}

declare module "petwright:plugin/tables@1.1.0" {
  const tables: {
    open(pattern: Wit.Pattern, columns: string[]): number;
    skip(id: Wit.EntityId, until: bigint): void;
  };
  export default tables;
}

declare module "petwright:plugin/events@1.1.0" {
  const events: {
    listen(event: string, pattern: Wit.Pattern): number;
    consume(): void;
    emit(event: string, fields: Wit.Json): void;
    sound(id: Wit.EntityId, sound: string): void;
    particle(id: Wit.EntityId, particle: string): void;
    message(to: Wit.EntityId, key: string, text: string): void;
    dialog(to: Wit.EntityId, fields: Wit.Json): void;
  };
  export default events;
}

declare module "petwright:plugin/rows@1.1.0" {
  const rows: {
    get(key: string): string | null;
    set(key: string, value: string | null): void;
    scan(prefix: string): [string, string][];
  };
  export default rows;
}

declare module "petwright:plugin/store@1.1.0" {
  const store: {
    get(key: string): { value: string | null; version: bigint; loading: boolean };
    merge(key: string, patch: Wit.Json): void;
    put(key: string, value: string | null, expected: bigint): void;
    unwatch(key: string): void;
  };
  export default store;
}

declare module "petwright:plugin/sight@1.1.0" {
  const sight: {
    inLine(viewer: Wit.EntityId, range: number): Wit.EntityId[];
  };
  export default sight;
}

declare module "petwright:plugin/registry@1.1.0" {
  const registry: {
    put(whose: Wit.Whose, topic: string, key: string, priority: number, condition: Wit.Pattern | null, data: Wit.Json): void;
    remove(whose: Wit.Whose, topic: string, key: string): boolean;
    clear(whose: Wit.Whose, provider: string): number;
    clearAll(): number;
    entries(topic: string): Wit.Entry[];
    isLoaded(owner: string): boolean;
    holdsFor(entry: bigint, subject: Wit.EntityId): boolean;
    holdsForValue(entry: bigint, subject: Wit.Json): boolean;
    ask(entry: bigint, callback: string, question: Wit.Json): Wit.Json | null;
    notify(recipients: Wit.Recipient[], notice: Wit.Json): void;
  };
  export default registry;
}

declare module "petwright:plugin/requests@1.1.0" {
  const requests: {
    send(guest: string, command: string, args: Wit.Json): bigint;
    sendWhenLoaded(guest: string, command: string, args: Wit.Json): bigint;
    query(guest: string, prefix: string): [string, string][];
  };
  export default requests;
}
