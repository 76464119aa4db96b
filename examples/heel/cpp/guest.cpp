// A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.

#include <algorithm>
#include <cstdio>

#include "bindings.hpp"

using namespace petwright;

namespace {

constexpr double too_far = 5;       // blocks
constexpr double close_enough = 2;  // blocks
constexpr double speed = 6;         // blocks a second
constexpr double max_trips = 1'000'000;

struct Owner {
    double world;
    Vec3 at;
    bool sneaking;
};

struct Wolf {
    Entity id;
    double world;
    Vec3 at;
    bool moving;
    double trips;
    Owner owner;

    static constexpr std::array columns{
        "id",         "world",       "at.x",       "at.y",       "at.z",       "moving",
        "heel:trips", "owner.world", "owner.at.x", "owner.at.y", "owner.at.z", "owner.sneaking",
    };

    // Takes its fields in the order of `columns`.
    static Wolf read(Row row) {
        return {
            .id = row.entity(),
            .world = row.number(),
            .at = row.position(),
            .moving = row.flag(),
            .trips = row.number(),
            .owner = {.world = row.number(), .at = row.position(), .sneaking = row.flag()},
        };
    }
};

Table<Wolf> wolves;
Attribute trips;

Result<> keep_up(const Wolf& wolf) {
    // With no owner, the owner's columns are NaN, which equals nothing.
    const Owner& owner = wolf.owner;
    if (owner.world != wolf.world || owner.sneaking) return {};
    if (wolf.moving || wolf.at.distance(owner.at) <= too_far) return {};

    return wolf.id.go(owner.at, speed, close_enough)
        .and_then([&] { return wolf.id.set(trips, std::min(wolf.trips + 1, max_trips)); })
        .and_then([&] { return wolf.id.label(); })
        .transform([](const String& label) { std::printf("%.*s sets off\n", label.size(), label.data()); });
}

}  // namespace

// An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
const char* const guest::manifest = R"({
    "name": "heel",
    "claims": [{"pattern": {"kind": "wolf"}, "priority": 100}],
    "attributes": {"heel:trips": {"holds": {"type": "number", "min": 0, "max": 1000000, "default": 0}}}
})";

Result<> guest::start() {
    return wolves.open(R"({"driver": "heel"})").and_then([] { return trips.find("heel:trips"); });
}

Result<> guest::tick(const Tick& tick) {
    for (const Wolf& wolf : wolves.rows(tick)) {
        if (auto outcome = keep_up(wolf); !outcome) return outcome;
    }
    return {};
}
