//! A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.

const host = @import("bindings.zig");

const too_far = 5; // blocks
const close_enough = 2; // blocks
const speed = 6; // blocks a second
const max_trips = 1_000_000;

// An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
pub const manifest =
    \\{
    \\  "name": "heel",
    \\  "claims": [{"pattern": {"kind": "wolf"}, "priority": 100}],
    \\  "attributes": {"heel:trips": {"holds": {"type": "number", "min": 0, "max": 1000000, "default": 0}}}
    \\}
;

const Wolf = struct {
    id: host.Entity,
    world: f64,
    at: host.Vec3,
    moving: bool,
    @"heel:trips": f64,
    owner: ?struct { world: f64, at: host.Vec3, sneaking: bool },
};

var wolves: host.Table(Wolf) = undefined;
var trips: host.Attribute = undefined;

pub fn start() !void {
    wolves = try .open(
        \\{"driver": "heel"}
    );
    trips = try .find("heel:trips");
}

pub fn tick(this_tick: host.Tick) !void {
    var rows = wolves.rows(this_tick);
    while (rows.next()) |wolf| try keepUp(wolf);
}

fn keepUp(wolf: Wolf) !void {
    const owner = wolf.owner orelse return;
    if (owner.world != wolf.world or owner.sneaking) return;
    if (wolf.moving or wolf.at.distance(owner.at) <= too_far) return;

    try wolf.id.go(owner.at, speed, close_enough);
    try wolf.id.setNumber(trips, @min(wolf.@"heel:trips" + 1, max_trips));
    try host.log("{s} sets off", .{try wolf.id.label()});
}

pub const panic = host.panic;

comptime {
    // Zig compiles only what is referred to, and the exports are in there.
    _ = host;
}
