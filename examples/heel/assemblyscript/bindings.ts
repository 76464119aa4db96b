// The part of the WIT that guest.ts uses, bound by hand.

import * as guest from "./guest";

@external("petwright:plugin/log@1.0.0", "write")
declare function logWrite(level: u32, text: usize, length: u32): void;

@external("petwright:plugin/log@1.0.0", "last-words")
declare function logLastWords(text: usize, length: u32): void;

@external("petwright:plugin/tables@1.0.0", "open")
declare function tablesOpen(pattern: usize, length: u32, columns: usize, count: u32, out: usize): void;

@external("petwright:plugin/entity@1.0.0", "attribute")
declare function entityAttribute(name: usize, length: u32, out: usize): void;

@external("petwright:plugin/entity@1.0.0", "set")
declare function entitySet(id: u64, attribute: u32, valueCase: u32, a: u64, b: u64, c: f64, out: usize): void;

@external("petwright:plugin/entity@1.0.0", "label")
declare function entityLabel(id: u64, out: usize): void;

@external("petwright:plugin/motion@1.0.0", "go")
declare function motionGo(id: u64, x: f64, y: f64, z: f64, speed: f64, within: f64, out: usize): void;

/** What passes between guest and host. The collector can't see addresses, so this keeps it until the tick is over. */
@lazy
const shared: ArrayBuffer[] = [];

function share(buffer: ArrayBuffer): usize {
  shared.push(buffer);
  return changetype<usize>(buffer);
}

/** Ignores the old block, since the host asks only for new ones. Every buffer is aligned to 16 bytes. */
export function cabi_realloc(_old: usize, _oldSize: u32, _align: u32, size: u32): usize {
  return share(new ArrayBuffer(size));
}

/** A WIT list or string in memory. */
@unmanaged
class List {
  address: usize;
  length: u32;

  static at(address: usize): List {
    return changetype<List>(address);
  }

  static ofText(text: string): List {
    return List.at(share(new ArrayBuffer(offsetof<List>()))).setText(text);
  }

  setText(text: string): List {
    const bytes = String.UTF8.encode(text);
    this.address = share(bytes);
    this.length = bytes.byteLength;
    return this;
  }

  text(): string {
    return String.UTF8.decodeUnsafe(this.address, this.length);
  }
}

/** Where imports and exports put a result: a byte that says whether it failed, and then the value or the error. */
const RESULT = memory.data(24, 4);
const PAYLOAD = RESULT + 4;
const AFTER_FIRST_STRING = PAYLOAD + offsetof<List>();

/** Why the host didn't do something. */
export class Refusal {
  constructor(
    readonly code: string,
    readonly message: string,
  ) {}
}

export class Result<T> {
  constructor(
    readonly value: T,
    readonly refusal: Refusal | null,
  ) {}
}

function readRefusal(): Refusal | null {
  return load<bool>(RESULT) ? new Refusal(List.at(PAYLOAD).text(), List.at(AFTER_FIRST_STRING).text()) : null;
}

export function log(line: string): void {
  const INFO_LEVEL = 1;
  const text = List.ofText(line);
  logWrite(INFO_LEVEL, text.address, text.length);
}

/** Puts the message of a `throw` or a failed check in the fault's report. asconfig.json names it as `abort`. */
function sayLastWords(message: string | null, file: string | null, line: u32, column: u32): void {
  const text = List.ofText(`${message ? message : "aborted"} at ${file ? file : "?"}:${line}:${column}`);
  logLastWords(text.address, text.length);
  unreachable();
}

export class Vec3 {
  constructor(
    readonly x: f64,
    readonly y: f64,
    readonly z: f64,
  ) {}

  distance(to: Vec3): f64 {
    return Math.hypot(Math.hypot(to.x - this.x, to.z - this.z), to.y - this.y);
  }
}

export class Attribute {
  id: u32 = 0;

  constructor(readonly name: string) {}

  find(): Refusal | null {
    const name = List.ofText(this.name);
    entityAttribute(name.address, name.length, RESULT);
    const refusal = readRefusal();
    if (!refusal) this.id = load<u32>(PAYLOAD);
    return refusal;
  }
}

export class Entity {
  constructor(readonly id: u64) {}

  /** Sets off at `speed` blocks a second, until it is `within` that distance of `to`. */
  go(to: Vec3, speed: f64, within: f64): Refusal | null {
    motionGo(this.id, to.x, to.y, to.z, speed, within, RESULT);
    return readRefusal();
  }

  setNumber(attribute: Attribute, value: f64): Refusal | null {
    const NUMBER_CASE = 2; // of the variant `value`
    entitySet(this.id, attribute.id, NUMBER_CASE, reinterpret<u64>(value), 0, 0, RESULT);
    return readRefusal();
  }

  label(): Result<string> {
    entityLabel(this.id, RESULT);
    const refusal = readRefusal();
    return new Result(refusal ? "" : List.at(PAYLOAD).text(), refusal);
  }
}

/** It is valid, as are its rows, until `tick` returns. */
export class Tick {
  constructor(
    readonly now: u64,
    readonly tables: usize,
  ) {}
}

export class Table {
  private index: u32 = 0;

  constructor(
    readonly pattern: string,
    readonly columns: string[],
  ) {}

  open(): Refusal | null {
    const names = share(new ArrayBuffer(this.columns.length * <i32>offsetof<List>()));
    for (let column = 0; column < this.columns.length; column++) {
      List.at(names + column * offsetof<List>()).setText(this.columns[column]);
    }
    const pattern = List.ofText(this.pattern);
    tablesOpen(pattern.address, pattern.length, names, this.columns.length, RESULT);
    const refusal = readRefusal();
    if (!refusal) this.index = load<u32>(PAYLOAD);
    return refusal;
  }

  rows(tick: Tick): Rows {
    const cells = List.at(tick.tables + this.index * offsetof<List>());
    return new Rows(cells.address, cells.length / this.columns.length);
  }
}

/** Whole columns, end to end. */
export class Rows {
  constructor(
    private cells: usize,
    readonly length: i32,
  ) {}

  at(index: i32): Row {
    return new Row(this.cells + index * sizeof<f64>(), this.length * sizeof<f64>());
  }
}

/** Gives a row's columns in order. What isn't there is NaN. */
export class Row {
  constructor(
    private next: usize,
    private stride: usize,
  ) {}

  number(): f64 {
    const value = load<f64>(this.next);
    this.next += this.stride;
    return value;
  }

  flag(): bool {
    return this.number() == 1;
  }

  entity(): Entity {
    return new Entity(<u64>this.number());
  }

  position(): Vec3 {
    return new Vec3(this.number(), this.number(), this.number());
  }
}

// rename-exports.js gives these their canonical names.

export function lifecycle_declare(): usize {
  return changetype<usize>(List.ofText(guest.MANIFEST));
}

export function lifecycle_start(_cause: usize, _causeLength: u32, _config: usize, _configLength: u32): usize {
  const refusal = guest.start();
  store<bool>(RESULT, refusal != null);
  if (refusal) {
    List.at(PAYLOAD).setText(refusal.message);
    store<bool>(AFTER_FIRST_STRING, false); // It has no `config-path`.
  }
  return RESULT;
}

export function lifecycle_stop(_cause: usize, _causeLength: u32): usize {
  store<bool>(RESULT, false);
  return RESULT;
}

export function ticker_tick(now: u64, tables: usize, _count: u32): usize {
  const refusal = guest.tick(new Tick(now, tables));
  store<bool>(RESULT, refusal != null);
  if (refusal) {
    List.at(PAYLOAD).setText(refusal.code);
    List.at(AFTER_FIRST_STRING).setText(refusal.message);
  }
  // The collector runs only when the guest allocates, and the host reads the result before then.
  shared.length = 0;
  return RESULT;
}
