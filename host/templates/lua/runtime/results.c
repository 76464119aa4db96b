// The WIT's types as Lua's values.

#include <math.h>
#include <stdlib.h>

#include "glue.h"

// A whole number becomes an integer, so that it prints as `3` and not `3.0`.
void push_number(lua_State *L, double number) {
    if (number == floor(number) && fabs(number) <= 0x1p53) lua_pushinteger(L, (lua_Integer)number);
    else lua_pushnumber(L, number);
}

static void set_number(lua_State *L, const char *key, double number) {
    push_number(L, number);
    lua_setfield(L, -2, key);
}

void push_vec3(lua_State *L, Vec3 at) {
    lua_createtable(L, 0, 3);
    set_number(L, "x", at.x);
    set_number(L, "y", at.y);
    set_number(L, "z", at.z);
    set_class(L, CLASS_VEC3);
}

void push_array(lua_State *L, size_t length) {
    lua_createtable(L, length, 0);
    set_class(L, CLASS_ARRAY);
}

void take_text(lua_State *L, Text *text) {
    lua_pushlstring(L, (const char *)text->ptr, text->len);
    plugin_string_free(text);
}

void take_json(lua_State *L, Text *json) {
    take_text(L, json);
    push_json_value(L, -1);
    lua_remove(L, -2);
}

void take_flag(lua_State *L, bool *flag) {
    lua_pushboolean(L, *flag);
}

void take_u32(lua_State *L, uint32_t *number) {
    lua_pushinteger(L, *number);
}

void take_u64(lua_State *L, uint64_t *number) {
    lua_pushinteger(L, *number);
}

void take_entity(lua_State *L, uint64_t *id) {
    push_entity(L, *id);
}

static void take_vec3(lua_State *L, Vec3 *at) {
    push_vec3(L, *at);
}

static void take_cell(lua_State *L, Cell *cell) {
    push_vec3(L, (Vec3){cell->x, cell->y, cell->z});
}

// The value stays text. It may not be JSON, and an error here would leak the rest of the list.
static void take_row(lua_State *L, plugin_tuple2_string_string_t *row) {
    push_array(L, 2);
    take_text(L, &row->f0);
    lua_rawseti(L, -2, 1);
    take_text(L, &row->f1);
    lua_rawseti(L, -2, 2);
}

static void take_entry(lua_State *L, petwright_plugin_registry_entry_t *entry) {
    lua_createtable(L, 0, 5);
    take_u64(L, &entry->id);
    lua_setfield(L, -2, "id");
    take_text(L, &entry->owner);
    lua_setfield(L, -2, "owner");
    take_text(L, &entry->key);
    lua_setfield(L, -2, "key");
    set_number(L, "priority", entry->priority);
    take_json(L, &entry->data);
    lua_setfield(L, -2, "data");
}

#define OPTION_TAKER(function, Option, take_some)          \
    void function(lua_State *L, Option *option) {          \
        if (option->is_some) take_some(L, &option->val);   \
        else lua_pushnil(L);                               \
    }

OPTION_TAKER(take_maybe_text, plugin_option_string_t, take_text)
OPTION_TAKER(take_maybe_json, plugin_option_string_t, take_json)
OPTION_TAKER(take_maybe_answer, petwright_plugin_registry_option_json_t, take_text)
OPTION_TAKER(take_maybe_u32, plugin_option_u32_t, take_u32)
OPTION_TAKER(take_maybe_entity, petwright_plugin_entity_option_entity_id_t, take_entity)
OPTION_TAKER(take_maybe_vec3, petwright_plugin_motion_option_vec3_t, take_vec3)

// An empty list's pointer wasn't allocated.
#define LIST_TAKER(function, List, take_item)              \
    void function(lua_State *L, List *list) {              \
        push_array(L, list->len);                          \
        for (size_t item = 0; item < list->len; item++) {  \
            take_item(L, &list->ptr[item]);                \
            lua_rawseti(L, -2, item + 1);                  \
        }                                                  \
        if (list->len > 0) free(list->ptr);                \
    }

LIST_TAKER(take_texts, plugin_list_string_t, take_text)
LIST_TAKER(take_cells, petwright_plugin_world_list_cell_t, take_cell)
LIST_TAKER(take_entities, petwright_plugin_entity_list_entity_id_t, take_entity)
LIST_TAKER(take_seen, petwright_plugin_sight_list_entity_id_t, take_entity)
LIST_TAKER(take_rows, plugin_list_tuple2_string_string_t, take_row)
LIST_TAKER(take_entries, petwright_plugin_registry_list_entry_t, take_entry)

static void take_counts(lua_State *L, plugin_list_tuple2_string_u32_t *counts) {
    lua_createtable(L, 0, counts->len);
    for (size_t item = 0; item < counts->len; item++) {
        take_text(L, &counts->ptr[item].f0);
        take_u32(L, &counts->ptr[item].f1);
        lua_rawset(L, -3);
    }
    if (counts->len > 0) free(counts->ptr);
}

void take_value(lua_State *L, Value *value) {
    switch (value->tag) {
    case PETWRIGHT_PLUGIN_TYPES_VALUE_FLAG: lua_pushboolean(L, value->val.flag); break;
    case PETWRIGHT_PLUGIN_TYPES_VALUE_NUMBER: push_number(L, value->val.number); break;
    case PETWRIGHT_PLUGIN_TYPES_VALUE_TEXT: take_text(L, &value->val.text); break;
    case PETWRIGHT_PLUGIN_TYPES_VALUE_ENTITY: push_entity(L, value->val.entity); break;
    case PETWRIGHT_PLUGIN_TYPES_VALUE_POSITION: push_vec3(L, value->val.position); break;
    case PETWRIGHT_PLUGIN_TYPES_VALUE_WORDS: take_texts(L, &value->val.words); break;
    case PETWRIGHT_PLUGIN_TYPES_VALUE_COUNTS: take_counts(L, &value->val.counts); break;
    default: lua_pushnil(L);
    }
}

void take_body(lua_State *L, petwright_plugin_entity_body_t *body) {
    lua_createtable(L, 0, 5);
    push_world(L, body->world);
    lua_setfield(L, -2, "world");
    push_vec3(L, body->at);
    lua_setfield(L, -2, "at");
    set_number(L, "yaw", body->yaw);
    set_number(L, "width", body->width);
    set_number(L, "height", body->height);
}

void take_stored(lua_State *L, petwright_plugin_store_entry_t *entry) {
    lua_createtable(L, 0, 3);
    take_maybe_json(L, &entry->value);
    lua_setfield(L, -2, "value");
    take_u64(L, &entry->version);
    lua_setfield(L, -2, "version");
    take_flag(L, &entry->loading);
    lua_setfield(L, -2, "loading");
}
