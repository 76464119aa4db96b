//! The part of the WIT that guest.zig uses, bound by hand.

const std = @import("std");
const guest = @import("root");

/// Holds what passes between guest and host. It is emptied once the host has read the result of `tick`.
var arena: std.heap.ArenaAllocator = .init(std.heap.wasm_allocator);

/// Ignores the old block, since the host asks only for new ones.
export fn cabi_realloc(_: usize, _: usize, alignment: usize, size: usize) usize {
    if (size == 0) return alignment;
    const block = arena.allocator().rawAlloc(size, .fromByteUnits(alignment), @returnAddress());
    return @intFromPtr(block orelse @panic("out of memory"));
}

fn List(comptime T: type) type {
    return extern struct {
        ptr: [*]const T,
        len: usize,

        fn of(slice: []const T) @This() {
            return .{ .ptr = slice.ptr, .len = slice.len };
        }

        fn items(list: @This()) []const T {
            return list.ptr[0..list.len];
        }
    };
}

const String = List(u8);
const Refusal = extern struct { code: String, message: String };

/// Why the last `error.Refused` was returned, since Zig's errors carry nothing.
var last_refusal: Refusal = undefined;

fn Result(comptime T: type) type {
    return extern struct {
        failed: bool,
        payload: extern union { ok: T, refusal: Refusal },

        fn unwrap(result: @This()) error{Refused}!T {
            if (!result.failed) return result.payload.ok;
            last_refusal = result.payload.refusal;
            return error.Refused;
        }
    };
}

const imports = struct {
    extern "petwright:plugin/log@1.0.0" fn write(level: u32, text: [*]const u8, len: usize) void;
    extern "petwright:plugin/log@1.0.0" fn @"last-words"(text: [*]const u8, len: usize) void;
    extern "petwright:plugin/tables@1.0.0" fn open(
        pattern: [*]const u8,
        pattern_len: usize,
        columns: [*]const String,
        columns_len: usize,
        out: *Result(u32),
    ) void;
    extern "petwright:plugin/entity@1.0.0" fn attribute(name: [*]const u8, len: usize, out: *Result(Attribute)) void;
    extern "petwright:plugin/entity@1.0.0" fn set(Entity, Attribute, case: u32, u64, u64, f64, out: *Result(void)) void;
    extern "petwright:plugin/entity@1.0.0" fn label(Entity, out: *Result(String)) void;
    extern "petwright:plugin/motion@1.0.0" fn go(
        Entity,
        x: f64,
        y: f64,
        z: f64,
        speed: f64,
        within: f64,
        out: *Result(void),
    ) void;
};

/// Calls an import whose last parameter is where its result goes.
fn call(comptime T: type, comptime import: anytype, args: anytype) !T {
    var result: Result(T) = undefined;
    @call(.auto, import, args ++ .{&result});
    return result.unwrap();
}

pub fn log(comptime format: []const u8, args: anytype) !void {
    const info_level = 1;
    const text = try arena.allocator().print(format, args);
    imports.write(info_level, text.ptr, text.len);
}

/// Puts a panic's message in the fault's report.
pub const panic = std.debug.FullPanic(sayLastWords);

fn sayLastWords(message: []const u8, _: ?usize) noreturn {
    imports.@"last-words"(message.ptr, message.len);
    @trap();
}

pub const Vec3 = struct {
    x: f64,
    y: f64,
    z: f64,

    pub fn distance(from: Vec3, to: Vec3) f64 {
        return std.math.hypot(std.math.hypot(to.x - from.x, to.z - from.z), to.y - from.y);
    }
};

pub const Attribute = enum(u32) {
    _,

    pub fn find(name: []const u8) !Attribute {
        return call(Attribute, imports.attribute, .{ name.ptr, name.len });
    }
};

pub const Entity = enum(u64) {
    _,

    /// Sets off at `speed` blocks a second, until it is `within` that distance of `to`.
    pub fn go(entity: Entity, to: Vec3, speed: f64, within: f64) !void {
        return call(void, imports.go, .{ entity, to.x, to.y, to.z, speed, within });
    }

    pub fn setNumber(entity: Entity, attribute: Attribute, number: f64) !void {
        const number_case = 2; // of the variant `value`
        const bits: u64 = @bitCast(number);
        return call(void, imports.set, .{ entity, attribute, number_case, bits, 0, 0 });
    }

    /// The text lasts until the end of the tick.
    pub fn label(entity: Entity) ![]const u8 {
        return (try call(String, imports.label, .{entity})).items();
    }
};

pub const Tick = struct { now: u64, tables: []const List(f64) };

/// A table whose columns are named after the fields of `Row`. An optional is null if its first column is NaN.
pub fn Table(comptime Row: type) type {
    return struct {
        index: u32,

        const columns = columnNames(Row, "");

        pub fn open(pattern: []const u8) !@This() {
            return .{ .index = try call(u32, imports.open, .{ pattern.ptr, pattern.len, columns.ptr, columns.len }) };
        }

        pub fn rows(table: @This(), tick: Tick) Rows {
            return .{ .cells = tick.tables[table.index].items() };
        }

        const Rows = struct {
            /// Whole columns, end to end.
            cells: []const f64,
            row: usize = 0,

            pub fn next(self: *Rows) ?Row {
                const count = self.cells.len / columns.len;
                if (self.row == count) return null;
                defer self.row += 1;
                return read(Row, self.cells[self.row..], count);
            }
        };
    };
}

fn columnNames(comptime T: type, comptime path: []const u8) []const String {
    switch (@typeInfo(T)) {
        .optional => |optional| return columnNames(optional.child, path),
        .@"struct" => |info| {
            var names: []const String = &.{};
            for (info.field_names, info.field_types) |name, Field| {
                names = names ++ columnNames(Field, if (path.len == 0) name else path ++ "." ++ name);
            }
            return names;
        },
        else => return &.{.of(path)},
    }
}

/// Reads a `T` whose first column is `cells[0]`, and whose others follow at each `stride`.
fn read(comptime T: type, cells: []const f64, stride: usize) T {
    switch (@typeInfo(T)) {
        .float => return cells[0],
        .bool => return cells[0] == 1,
        .@"enum" => return @fromBackingInt(@intFromFloat(cells[0])),
        .optional => |optional| return if (std.math.isNan(cells[0])) null else read(optional.child, cells, stride),
        .@"struct" => |info| {
            var value: T = undefined;
            comptime var column = 0;
            inline for (info.field_names, info.field_types) |name, Field| {
                @field(value, name) = read(Field, cells[column * stride ..], stride);
                column += comptime columnNames(Field, name).len;
            }
            return value;
        },
        else => @compileError("a column can't hold " ++ @typeName(T)),
    }
}

/// Copies an export's result to where it outlasts the export.
fn reply(comptime T: type, value: T) *const T {
    const copy = arena.allocator().create(T) catch @panic("out of memory");
    copy.* = value;
    return copy;
}

fn explain(err: anyerror) Refusal {
    return if (err == error.Refused) last_refusal else .{ .code = .of("failed"), .message = .of(@errorName(err)) };
}

const ok: Result(void) = .{ .failed = false, .payload = undefined };

const StartResult = extern struct {
    failed: bool,
    message: String = undefined,
    has_config_path: bool = false,
    config_path: String = undefined,
};

export fn @"petwright:plugin/lifecycle@1.0.0#declare"() *const String {
    return comptime &.of(guest.manifest);
}

export fn @"petwright:plugin/lifecycle@1.0.0#start"(_: [*]u8, _: usize, _: [*]u8, _: usize) *const StartResult {
    guest.start() catch |err| return reply(StartResult, .{ .failed = true, .message = explain(err).message });
    return &.{ .failed = false };
}

export fn @"petwright:plugin/lifecycle@1.0.0#stop"(_: [*]u8, _: usize) *const Result(void) {
    return &ok;
}

export fn @"petwright:plugin/ticker@1.0.0#tick"(now: u64, tables: [*]const List(f64), len: usize) *const Result(void) {
    guest.tick(.{ .now = now, .tables = tables[0..len] }) catch |err| {
        return reply(Result(void), .{ .failed = true, .payload = .{ .refusal = explain(err) } });
    };
    return &ok;
}

export fn @"cabi_post_petwright:plugin/ticker@1.0.0#tick"(_: *const Result(void)) void {
    _ = arena.reset(.retain_capacity);
}
