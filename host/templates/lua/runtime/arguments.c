// Lua's values as the WIT's types.

#include <math.h>
#include <string.h>

#include "glue.h"

bool is_utf8(const uint8_t *bytes, size_t length) {
    static const uint32_t LEAST_CODE[] = {0, 0x80, 0x800, 0x10000};
    for (const uint8_t *end = bytes + length; bytes < end;) {
        uint8_t first = *bytes++;
        if (first < 0x80) continue;
        int more = first >= 0xF0 ? 3 : first >= 0xE0 ? 2 : 1;
        if (first < 0xC0 || first > 0xF7 || end - bytes < more) return false;

        uint32_t code = first & (0x3F >> more);
        for (int read = 0; read < more; read++) {
            if ((*bytes & 0xC0) != 0x80) return false;
            code = code << 6 | (*bytes++ & 0x3F);
        }
        bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
        if (code < LEAST_CODE[more] || code > 0x10FFFF || is_surrogate) return false;
    }
    return true;
}

double check_number(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TNUMBER) raise_wrong_type(L, index, name, "a number");
    return lua_tonumber(L, index);
}

int64_t check_integer(lua_State *L, int index, const char *name, int64_t min, int64_t max) {
    int is_whole;
    lua_Integer number = lua_tointegerx(L, index, &is_whole);
    if (lua_type(L, index) != LUA_TNUMBER || !is_whole) raise_wrong_type(L, index, name, "a whole number");
    if (number < min || number > max) raise_at_caller(L, "`%s` must be from %I to %I, not %I", name, min, max, number);
    return number;
}

bool check_flag(lua_State *L, int index, const char *name) {
    if (!lua_isnil(L, index) && !lua_isboolean(L, index)) raise_wrong_type(L, index, name, "a boolean");
    return lua_toboolean(L, index);
}

Text check_text(lua_State *L, int index, const char *name) {
    if (lua_type(L, index) != LUA_TSTRING) raise_wrong_type(L, index, name, "a string");
    Text text;
    text.ptr = (uint8_t *)lua_tolstring(L, index, &text.len);
    if (!is_utf8(text.ptr, text.len)) raise_at_caller(L, "`%s` must be valid UTF-8", name);
    return text;
}

// `choices` ends with NULL.
uint8_t check_choice(lua_State *L, int index, const char *name, const char *choices[]) {
    const char *given = (const char *)check_text(L, index, name).ptr;
    const char *listed = NULL;
    for (uint8_t choice = 0; choices[choice]; choice++) {
        if (strcmp(given, choices[choice]) == 0) return choice;
    }
    for (; *choices; choices++) listed = listed ? lua_pushfstring(L, "%s, %s", listed, *choices) : *choices;
    raise_at_caller(L, "`%s` must be one of %s, not \"%s\"", name, listed, given);
}

Text check_json(lua_State *L, int index, const char *name) {
    push_json_text(L, index, name);
    Text json;
    json.ptr = (uint8_t *)lua_tolstring(L, -1, &json.len);
    return json;
}

static bool is_plain_table(lua_State *L, int index) {
    return lua_istable(L, index) && !has_class(L, index, CLASS_ENTITY) && !has_class(L, index, CLASS_WORLD);
}

Text check_object(lua_State *L, int index, const char *name) {
    if (!is_plain_table(L, index)) raise_wrong_type(L, index, name, "a table");
    return check_json(L, index, name);
}

static lua_Integer check_id(lua_State *L, int index, const char *name, Class class, const char *expected) {
    if (!has_class(L, index, class)) raise_wrong_type(L, index, name, expected);
    lua_getfield(L, index, "id");
    lua_Integer id = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return id;
}

uint64_t check_entity(lua_State *L, int index, const char *name) {
    return check_id(L, index, name, CLASS_ENTITY, "an Entity");
}

uint32_t check_world(lua_State *L, int index, const char *name) {
    return check_id(L, index, name, CLASS_WORLD, "a World");
}

static double check_number_field(lua_State *L, int index, const char *name, const char *key) {
    if (lua_getfield(L, index, key) != LUA_TNUMBER) {
        raise_wrong_type(L, -2, lua_pushfstring(L, "%s.%s", name, key), "a number");
    }
    double number = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

Vec3 check_vec3(lua_State *L, int index, const char *name) {
    if (lua_istable(L, index)) {
        bool has_x = lua_getfield(L, index, "x") == LUA_TNUMBER;
        double x = lua_tonumber(L, -1);
        lua_pop(L, 1);
        if (has_x) return (Vec3){x, check_number_field(L, index, name, "y"), check_number_field(L, index, name, "z")};
    }
    raise_wrong_type(L, index, name, "a position { x = …, y = …, z = … }");
}

static int32_t block_coordinate(lua_State *L, double coordinate, const char *name) {
    double whole = floor(coordinate);
    if (!(whole >= INT32_MIN && whole <= INT32_MAX)) raise_at_caller(L, "`%s` is in no block: it has %f", name, whole);
    return (int32_t)whole;
}

Cell check_cell(lua_State *L, int index, const char *name) {
    Vec3 at = check_vec3(L, index, name);
    return (Cell){block_coordinate(L, at.x, name), block_coordinate(L, at.y, name), block_coordinate(L, at.z, name)};
}

petwright_plugin_motion_footprint_t check_footprint(lua_State *L, int index, const char *name) {
    if (!is_plain_table(L, index)) raise_wrong_type(L, index, name, "a table");
    lua_getfield(L, index, "airborne");
    return (petwright_plugin_motion_footprint_t){
        .airborne = check_flag(L, -1, "airborne"),
        .width = check_number_field(L, index, name, "width"),
        .height = check_number_field(L, index, name, "height"),
    };
}

static size_t count_keys(lua_State *L, int index) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    return count;
}

// Lua's collector frees it, so an error leaks nothing.
static void *allocate(lua_State *L, size_t count, size_t size) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    return lua_newuserdatauv(L, count * size, 0);
}

// Pushes an item of a list, and a name for it. Returns the item's index.
static int push_item(lua_State *L, int list, const char *list_name, size_t item, const char **name) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    *name = lua_pushfstring(L, "%s[%d]", list_name, (int)item + 1);
    lua_rawgeti(L, list, item + 1);
    return lua_gettop(L);
}

#define LIST_CHECKER(function, List, check_item)                                              \
    List function(lua_State *L, int index, const char *name) {                                \
        if (!lua_istable(L, index) || count_keys(L, index) != lua_rawlen(L, index)) {         \
            raise_wrong_type(L, index, name, "a list");                                       \
        }                                                                                     \
        List list = {.len = lua_rawlen(L, index)};                                            \
        list.ptr = allocate(L, list.len, sizeof *list.ptr);                                   \
        for (size_t item = 0; item < list.len; item++) {                                      \
            const char *item_name;                                                            \
            int item_index = push_item(L, index, name, item, &item_name);                     \
            list.ptr[item] = check_item(L, item_index, item_name);                            \
        }                                                                                     \
        return list;                                                                          \
    }

static int push_field(lua_State *L, int index, const char *key) {
    lua_getfield(L, index, key);
    return lua_gettop(L);
}

// The helper makes these: `{ id =, name =, value = }`.
static petwright_plugin_entity_tuple2_attribute_id_value_t check_attribute(lua_State *L, int index, const char *name) {
    const char *attribute = lua_tostring(L, push_field(L, index, "name"));
    return (petwright_plugin_entity_tuple2_attribute_id_value_t){
        lua_tointeger(L, push_field(L, index, "id")),
        check_value(L, push_field(L, index, "value"), attribute),
    };
}

// The helper makes these: `{ entry =, callback = }` or `{ event =, keys = }`.
static petwright_plugin_registry_recipient_t check_recipient(lua_State *L, int index, const char *name) {
    petwright_plugin_registry_recipient_t recipient;
    if (lua_istable(L, index) && lua_getfield(L, index, "entry") == LUA_TNUMBER) {
        recipient.tag = PETWRIGHT_PLUGIN_REGISTRY_RECIPIENT_CALLBACK;
        recipient.val.callback.f0 = lua_tointeger(L, -1);
        recipient.val.callback.f1 = check_text(L, push_field(L, index, "callback"), "callback");
    } else if (lua_istable(L, index) && lua_getfield(L, index, "event") == LUA_TSTRING) {
        recipient.tag = PETWRIGHT_PLUGIN_REGISTRY_RECIPIENT_TRACE;
        recipient.val.trace.f0 = check_text(L, -1, "event");
        recipient.val.trace.f1 = check_object(L, push_field(L, index, "keys"), "keys");
    } else {
        raise_wrong_type(L, index, name, "what `entry:recipient` or `registry.traced` returns");
    }
    return recipient;
}

LIST_CHECKER(check_texts, plugin_list_string_t, check_text)
LIST_CHECKER(check_vec3s, petwright_plugin_motion_list_vec3_t, check_vec3)
LIST_CHECKER(check_attributes, petwright_plugin_entity_list_tuple2_attribute_id_value_t, check_attribute)
LIST_CHECKER(check_recipients, petwright_plugin_registry_list_recipient_t, check_recipient)

static plugin_list_tuple2_string_u32_t check_counts(lua_State *L, int index, const char *name) {
    plugin_list_tuple2_string_u32_t counts = {.ptr = allocate(L, count_keys(L, index), sizeof *counts.ptr)};
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 2)) {
        if (lua_type(L, -2) != LUA_TSTRING) raise_at_caller(L, "`%s` must be a list, or have strings as keys", name);
        Text item = check_text(L, -2, name);
        const char *item_name = lua_pushfstring(L, "%s.%s", name, item.ptr);
        counts.ptr[counts.len++] = (plugin_tuple2_string_u32_t){item, check_integer(L, -2, item_name, 0, UINT32_MAX)};
    }
    return counts;
}

#define VALUE(TAG, field, content) (Value){PETWRIGHT_PLUGIN_TYPES_VALUE_##TAG, {.field = content}}

static Value check_table_value(lua_State *L, int index, const char *name) {
    // It could be words or counts. With nothing written, either is empty.
    if (count_keys(L, index) == 0) return (Value){PETWRIGHT_PLUGIN_TYPES_VALUE_NONE};
    if (lua_rawlen(L, index) > 0) return VALUE(WORDS, words, check_texts(L, index, name));
    bool is_position = lua_getfield(L, index, "x") != LUA_TNIL && lua_getfield(L, index, "z") != LUA_TNIL;
    if (is_position) return VALUE(POSITION, position, check_vec3(L, index, name));
    return VALUE(COUNTS, counts, check_counts(L, index, name));
}

Value check_value(lua_State *L, int index, const char *name) {
    switch (lua_type(L, index)) {
    case LUA_TNIL:
    case LUA_TLIGHTUSERDATA: return (Value){PETWRIGHT_PLUGIN_TYPES_VALUE_NONE};
    case LUA_TBOOLEAN: return VALUE(FLAG, flag, lua_toboolean(L, index));
    case LUA_TNUMBER: return VALUE(NUMBER, number, lua_tonumber(L, index));
    case LUA_TSTRING: return VALUE(TEXT, text, check_text(L, index, name));
    }
    if (has_class(L, index, CLASS_ENTITY)) return VALUE(ENTITY, entity, check_entity(L, index, name));
    if (!is_plain_table(L, index)) raise_wrong_type(L, index, name, "something that an attribute can hold");
    return check_table_value(L, index, name);
}
