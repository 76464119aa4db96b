// `Intents`: a batch for `motion.steer`. It is in C because a tick may add one for each of many entities.

#include <stdlib.h>

#include "glue.h"

#define INTENTS_PER_BATCH 256

enum { GO, HALT, LOOK, PLACE, SKIP };

// As `motion.steer` reads one.
typedef struct {
    double verb, who;
    Vec3 point;
    double first, second;
} Intent;

// Its user value is the list of those refused so far.
typedef struct {
    size_t count;
    Intent intents[INTENTS_PER_BATCH];
} Batch;

static Batch *check_batch(lua_State *L) {
    Batch *batch = lua_touserdata(L, 1);
    if (!batch || !has_class(L, 1, CLASS_INTENTS)) raise_wrong_type(L, 1, "self", "an Intents");
    return batch;
}

// Pushes the list of those refused so far.
static void send(lua_State *L, Batch *batch) {
    plugin_list_u8_t bytes = {(uint8_t *)batch->intents, batch->count * sizeof(Intent)};
    // Before any error, which a script may catch: `add` needs room.
    batch->count = 0;
    require_started(L);
    petwright_plugin_motion_list_tuple2_u32_error_t refused;
    HostError error;
    if (!petwright_plugin_motion_steer(&bytes, &refused, &error)) raise_refusal(L, &error);

    lua_getiuservalue(L, 1, 1);
    for (size_t item = 0; item < refused.len; item++) {
        push_host_error(L, &refused.ptr[item].f1);
        push_entity(L, (uint64_t)batch->intents[refused.ptr[item].f0].who);
        lua_setfield(L, -2, "who");
        lua_rawseti(L, -2, lua_rawlen(L, -2) + 1);
    }
    if (refused.len > 0) free(refused.ptr);
}

static Intent intent_for(lua_State *L, int verb) {
    return (Intent){.verb = verb, .who = check_entity(L, 2, "who")};
}

static int add(lua_State *L, Batch *batch, Intent intent) {
    batch->intents[batch->count++] = intent;
    if (batch->count == INTENTS_PER_BATCH) send(L, batch);
    return 0;
}

static int go(lua_State *L) {
    Batch *batch = check_batch(L);
    Intent intent = intent_for(L, GO);
    intent.point = check_vec3(L, 3, "to");
    intent.first = check_number(L, 4, "speed");
    if (!lua_isnoneornil(L, 5)) intent.second = check_number(L, 5, "within");
    return add(L, batch, intent);
}

static int halt(lua_State *L) {
    Batch *batch = check_batch(L);
    return add(L, batch, intent_for(L, HALT));
}

static int look(lua_State *L) {
    Batch *batch = check_batch(L);
    Intent intent = intent_for(L, LOOK);
    intent.point = check_vec3(L, 3, "at");
    return add(L, batch, intent);
}

static int place(lua_State *L) {
    Batch *batch = check_batch(L);
    Intent intent = intent_for(L, PLACE);
    intent.point = check_vec3(L, 3, "at");
    intent.first = check_number(L, 4, "yaw");
    return add(L, batch, intent);
}

static int skip_until(lua_State *L) {
    Batch *batch = check_batch(L);
    Intent intent = intent_for(L, SKIP);
    intent.first = check_integer(L, 3, "tick", 0, INT64_MAX);
    return add(L, batch, intent);
}

static void forget_refusals(lua_State *L) {
    push_array(L, 0);
    lua_setiuservalue(L, 1, 1);
}

static int finish(lua_State *L) {
    send(L, check_batch(L));
    forget_refusals(L);
    return 1;
}

static int new_intents(lua_State *L) {
    lua_settop(L, 0);
    Batch *batch = lua_newuserdatauv(L, sizeof(Batch), 1);
    batch->count = 0;
    set_class(L, CLASS_INTENTS);
    forget_refusals(L);
    return 1;
}

void open_intents(lua_State *L) {
    static const luaL_Reg METHODS[] = {
        {"go", go}, {"halt", halt}, {"look", look}, {"place", place}, {"skip_until", skip_until}, {"finish", finish}, {0},
    };
    lua_getfield(L, -1, "Intents");
    luaL_newlib(L, METHODS);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    lua_pushcfunction(L, new_intents);
    lua_setfield(L, -2, "new_intents");
}
