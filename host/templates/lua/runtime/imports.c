// The WIT's imports as Lua functions, such as `host.motion_go`. A refusal is raised as an error.
// `motion.steer` is in intents.c, and `log.last-words` in interpreter.c.

#include <math.h>

#include "glue.h"

#define MAX_ARGUMENTS 8

// Arguments, each by its place and by the name that the helper's caller knows. The bindings take pointers to records.
#define POINTER(checked) (typeof(checked)[]){checked}
#define OPTIONAL(index, pointer) (lua_isnil(L, index) ? NULL : (pointer))
#define SELF check_entity(L, 1, "self")
#define ENTITY(index, name) check_entity(L, index, name)
#define WORLD(index, name) check_world(L, index, name)
#define FLAG(index, name) check_flag(L, index, name)
#define NUMBER(index, name) check_number(L, index, name)
#define S32(index, name) (int32_t)check_integer(L, index, name, INT32_MIN, INT32_MAX)
#define U32(index, name) check_integer(L, index, name, 0, UINT32_MAX)
#define U64(index, name) check_integer(L, index, name, 0, INT64_MAX)
#define CHOICE(index, name, ...) check_choice(L, index, name, (const char *[]){__VA_ARGS__, NULL})
#define TEXT(index, name) POINTER(check_text(L, index, name))
#define TEXTS(index, name) POINTER(check_texts(L, index, name))
#define JSON(index, name) POINTER(check_json(L, index, name))
#define OBJECT(index, name) POINTER(check_object(L, index, name))
#define VEC3(index, name) POINTER(check_vec3(L, index, name))
#define CELL(index, name) POINTER(check_cell(L, index, name))
#define WHOSE(index) \
    (check_flag(L, index, "for_caller") ? PETWRIGHT_PLUGIN_REGISTRY_WHOSE_CALLERS : PETWRIGHT_PLUGIN_REGISTRY_WHOSE_OWN)
#define TIES(driven, bound)                                                  \
    (check_flag(L, driven, "driven") * PETWRIGHT_PLUGIN_ENTITY_TIES_DRIVEN | \
     check_flag(L, bound, "bound") * PETWRIGHT_PLUGIN_ENTITY_TIES_BOUND)

// DO(import, arguments) returns nothing. GET(import, result, arguments) returns what `take_<result>` pushes.
#define IMPORTS(DO, GET)                                                                                               \
    GET(world_names, texts)                                                                                            \
    GET(world_sky, json, WORLD(1, "self"))                                                                             \
    GET(world_species, json)                                                                                           \
    GET(world_block, json, WORLD(1, "self"), CELL(2, "at"))                                                            \
    DO(world_set_block, WORLD(1, "self"), CELL(2, "at"), TEXT(3, "kind"), OBJECT(4, "state"))                          \
    GET(world_block_matches, flag, WORLD(1, "self"), CELL(2, "at"), TEXTS(3, "kinds"))                                 \
    GET(world_item_matches, flag, TEXT(1, "item"), TEXTS(2, "kinds"))                                                  \
    GET(world_find_blocks, cells, WORLD(1, "self"), VEC3(2, "near"), NUMBER(3, "range"), TEXTS(4, "kinds"),            \
        U32(5, "limit"))                                                                                               \
    GET(world_is_under_sky, flag, WORLD(1, "self"), CELL(2, "at"))                                                     \
    GET(world_attempt, flag, TEXT(1, "what"), OPTIONAL(2, POINTER(ENTITY(2, "who"))),                                  \
        OPTIONAL(3, POINTER(ENTITY(3, "target"))), OBJECT(4, "details"))                                               \
                                                                                                                       \
    GET(entity_attribute, u32, TEXT(1, "attribute"))                                                                   \
    GET(entity_get, value, SELF, U32(2, "attribute"))                                                                  \
    DO(entity_set, SELF, U32(2, "attribute"), POINTER(check_value(L, 3, "value")))                                     \
    GET(entity_find, maybe_entity, TEXT(1, "label"))                                                                   \
    GET(entity_label, text, SELF)                                                                                      \
    GET(entity_kind, text, SELF)                                                                                       \
    GET(entity_body_of, body, SELF)                                                                                    \
    GET(entity_matches, flag, SELF, OBJECT(2, "pattern"))                                                              \
    GET(entity_all, entities, OBJECT(1, "pattern"))                                                                    \
    GET(entity_nearest, entities, WORLD(1, "self"), VEC3(2, "near"), NUMBER(3, "range"), OBJECT(4, "pattern"),         \
        U32(5, "limit"))                                                                                               \
    GET(entity_has_permission, flag, SELF, TEXT(2, "permission"))                                                      \
    GET(entity_spawn, entity, TEXT(1, "label"), TEXT(2, "kind"), WORLD(3, "self"), VEC3(4, "at"),                      \
        POINTER(check_attributes(L, 5, "attributes")), TIES(6, 7))                                                     \
    DO(entity_remove, SELF, TEXT(2, "reason"))                                                                         \
    DO(entity_give, SELF, TEXT(2, "item"), S32(3, "count"))                                                            \
    GET(sight_in_line, seen, SELF, NUMBER(2, "range"))                                                                 \
                                                                                                                       \
    DO(motion_go, SELF, VEC3(2, "to"), NUMBER(3, "speed"), NUMBER(4, "within"))                                        \
    DO(motion_halt, SELF)                                                                                              \
    DO(motion_look, SELF, VEC3(2, "at"))                                                                               \
    DO(motion_place, SELF, VEC3(2, "at"), NUMBER(3, "yaw"))                                                            \
    DO(motion_teleport, SELF, WORLD(2, "world"), VEC3(3, "to"))                                                        \
    GET(motion_is_clear, flag, SELF, VEC3(2, "to"))                                                                    \
    GET(motion_nearest_reachable, maybe_u32, SELF, POINTER(check_vec3s(L, 2, "goals")), NUMBER(3, "within"))           \
    GET(motion_spot_beside, maybe_vec3, SELF, VEC3(2, "preferred"), POINTER(check_footprint(L, 3, "body")))            \
    GET(motion_foothold, maybe_vec3, SELF, VEC3(2, "near"))                                                            \
    GET(motion_leap, flag, SELF, VEC3(2, "to"))                                                                        \
    GET(motion_nearest_outdoors, maybe_vec3, SELF, TEXTS(2, "floors"), VEC3(3, "around"), NUMBER(4, "range"))          \
    GET(motion_hazard, maybe_text, SELF, VEC3(2, "at"))                                                                \
    GET(motion_nearest_safe, maybe_vec3, SELF, VEC3(2, "around"), NUMBER(3, "range"), FLAG(4, "may_swim"))             \
                                                                                                                       \
    GET(leases_take, flag, SELF, S32(2, "priority"), U32(3, "ticks"))                                                  \
    DO(leases_give_back, SELF)                                                                                         \
    DO(leases_insist, SELF, OPTIONAL(2, POINTER(S32(2, "priority"))))                                                  \
    DO(rules_guard, TEXT(1, "key"), TEXTS(2, "attempts"), CHOICE(3, "role", "actor", "target"), OBJECT(4, "pattern"))  \
    DO(rules_unguard, TEXT(1, "key"))                                                                                  \
    GET(tables_open, u32, OBJECT(1, "pattern"), TEXTS(2, "columns"))                                                   \
    DO(tables_skip, SELF, U64(2, "tick"))                                                                              \
                                                                                                                       \
    GET(events_listen, u32, TEXT(1, "event"), OBJECT(2, "pattern"))                                                    \
    DO(events_emit, TEXT(1, "event"), OBJECT(2, "keys"))                                                               \
    DO(events_sound, SELF, TEXT(2, "sound"))                                                                           \
    DO(events_particle, SELF, TEXT(2, "particle"))                                                                     \
    DO(events_message, SELF, TEXT(2, "key"), TEXT(3, "text"))                                                          \
    DO(events_dialog, SELF, OBJECT(2, "form"))                                                                         \
                                                                                                                       \
    GET(rows_get, maybe_json, TEXT(1, "key"))                                                                          \
    DO(rows_set, TEXT(1, "key"), OPTIONAL(2, JSON(2, "value")))                                                        \
    GET(rows_scan, rows, TEXT(1, "prefix"))                                                                            \
    GET(store_get, stored, TEXT(1, "key"))                                                                             \
    DO(store_merge, TEXT(1, "key"), OBJECT(2, "patch"))                                                                \
    DO(store_put, TEXT(1, "key"), OPTIONAL(2, JSON(2, "value")), U64(3, "expected"))                                   \
    DO(store_unwatch, TEXT(1, "key"))                                                                                  \
                                                                                                                       \
    DO(registry_put, WHOSE(1), TEXT(2, "topic"), TEXT(3, "key"), S32(4, "priority"),                                   \
       OPTIONAL(5, OBJECT(5, "condition")), JSON(6, "data"))                                                           \
    GET(registry_remove, flag, WHOSE(1), TEXT(2, "topic"), TEXT(3, "key"))                                             \
    GET(registry_clear, u32, WHOSE(1), TEXT(2, "provider"))                                                            \
    GET(registry_clear_all, u32)                                                                                       \
    GET(registry_entries, entries, TEXT(1, "topic"))                                                                   \
    GET(registry_is_loaded, flag, TEXT(1, "owner"))                                                                    \
    GET(registry_holds_for, flag, U64(1, "entry"), ENTITY(2, "entity"))                                                \
    GET(registry_holds_for_value, flag, U64(1, "entry"), JSON(2, "value"))                                             \
    GET(registry_ask, maybe_answer, U64(1, "entry"), TEXT(2, "callback"), JSON(3, "question"))                         \
    DO(registry_notify, POINTER(check_recipients(L, 1, "recipients")), JSON(2, "notice"))                              \
    GET(requests_send, u64, TEXT(1, "guest"), TEXT(2, "command"), JSON(3, "args"))                                     \
    GET(requests_send_when_loaded, u64, TEXT(1, "guest"), TEXT(2, "command"), JSON(3, "args"))                         \
    GET(requests_query, rows, TEXT(1, "guest"), TEXT(2, "prefix"))

// The type of each result.
typedef bool flag_result;
typedef uint32_t u32_result;
typedef uint64_t u64_result, entity_result;
typedef Text text_result, json_result;
typedef Value value_result;
typedef petwright_plugin_entity_body_t body_result;
typedef petwright_plugin_store_entry_t stored_result;
typedef plugin_option_string_t maybe_text_result, maybe_json_result;
typedef petwright_plugin_registry_option_json_t maybe_answer_result;
typedef plugin_option_u32_t maybe_u32_result;
typedef petwright_plugin_entity_option_entity_id_t maybe_entity_result;
typedef petwright_plugin_motion_option_vec3_t maybe_vec3_result;
typedef plugin_list_string_t texts_result;
typedef petwright_plugin_world_list_cell_t cells_result;
typedef petwright_plugin_entity_list_entity_id_t entities_result;
typedef petwright_plugin_sight_list_entity_id_t seen_result;
typedef plugin_list_tuple2_string_string_t rows_result;
typedef petwright_plugin_registry_list_entry_t entries_result;

// Missing arguments become nil, so that nothing which a checker pushes is taken for one.
static void begin(lua_State *L) {
    require_started(L);
    lua_settop(L, MAX_ARGUMENTS);
}

#define DEFINE_DO(import, ...)                                                       \
    static int import(lua_State *L) {                                                \
        HostError error;                                                             \
        begin(L);                                                                    \
        if (!petwright_plugin_##import(__VA_ARGS__, &error)) raise_refusal(L, &error); \
        return 0;                                                                    \
    }

#define DEFINE_GET(import, kind, ...)                                                                        \
    static int import(lua_State *L) {                                                                        \
        HostError error;                                                                                     \
        kind##_result result;                                                                                \
        begin(L);                                                                                            \
        if (!petwright_plugin_##import(__VA_ARGS__ __VA_OPT__(, ) &result, &error)) raise_refusal(L, &error); \
        take_##kind(L, &result);                                                                             \
        return 1;                                                                                            \
    }

IMPORTS(DEFINE_DO, DEFINE_GET)

// The host never refuses the next four.

static int log_write(lua_State *L) {
    petwright_plugin_log_write(CHOICE(1, "level", "debug", "info", "warn", "error"), TEXT(2, "text"));
    return 0;
}

static int world_now(lua_State *L) {
    begin(L);
    lua_pushinteger(L, petwright_plugin_world_now());
    return 1;
}

static int world_random(lua_State *L) {
    begin(L);
    lua_pushnumber(L, petwright_plugin_world_random());
    return 1;
}

static int events_consume(lua_State *L) {
    begin(L);
    petwright_plugin_events_consume();
    return 0;
}

// The rest need no host.

static int json_encode(lua_State *L) {
    lua_settop(L, 2);
    push_json_text(L, 1, luaL_optstring(L, 2, "value"));
    return 1;
}

static int json_decode(lua_State *L) {
    check_text(L, 1, "text");
    push_json_value(L, 1);
    return 1;
}

static int vec3(lua_State *L) {
    push_vec3(L, (Vec3){NUMBER(1, "x"), NUMBER(2, "y"), NUMBER(3, "z")});
    return 1;
}

static int distance(lua_State *L) {
    Vec3 a = check_vec3(L, 1, "a"), b = check_vec3(L, 2, "b");
    double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    lua_pushnumber(L, sqrt(x * x + y * y + z * z));
    return 1;
}

#define LIST(function, ...) {#function, function},

void open_imports(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        IMPORTS(LIST, LIST)
        LIST(log_write) LIST(world_now) LIST(world_random) LIST(events_consume)
        LIST(json_encode) LIST(json_decode) LIST(vec3) LIST(distance)
        {0},
    };
    luaL_setfuncs(L, FUNCTIONS, 0);
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "null");
}
