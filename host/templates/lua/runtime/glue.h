// What the files that join Lua to the host share. Lua sees them as the module `petwright.host`.

#pragma once

#include "lauxlib.h"
#include "lua.h"
#include "plugin.h"

typedef plugin_string_t Text;
typedef petwright_plugin_types_vec3_t Vec3;
typedef petwright_plugin_types_cell_t Cell;
typedef petwright_plugin_types_value_t Value;
typedef petwright_plugin_types_error_t HostError;

// The metatables that C gives to values. The helper adds their methods.
typedef enum { CLASS_ENTITY, CLASS_WORLD, CLASS_VEC3, CLASS_ARRAY, CLASS_REFUSAL, CLASS_INTENTS, CLASS_COUNT } Class;

// interpreter.c
lua_State *interpreter(void);
_Noreturn int fault(lua_State *L);

// classes.c. Each `open_` function adds its file's part to the module, which is on top of the stack.
void open_classes(lua_State *L);
void set_class(lua_State *L, Class class);
bool has_class(lua_State *L, int index, Class class);
void push_entity(lua_State *L, uint64_t id);
void push_world(lua_State *L, uint32_t id);

// errors.c
void open_errors(lua_State *L);
_Noreturn void raise_at_caller(lua_State *L, const char *format, ...);
_Noreturn void raise_wrong_type(lua_State *L, int index, const char *name, const char *expected);
_Noreturn void raise_refusal(lua_State *L, HostError *error);
void push_host_error(lua_State *L, HostError *error);
void require_started(lua_State *L);

// arguments.c. Each reads the argument at `index`, or raises an error that calls it `name`. What it returns may
// point into the stack, on which it may leave more.
bool is_utf8(const uint8_t *bytes, size_t length);
double check_number(lua_State *L, int index, const char *name);
int64_t check_integer(lua_State *L, int index, const char *name, int64_t min, int64_t max);
bool check_flag(lua_State *L, int index, const char *name);
uint8_t check_choice(lua_State *L, int index, const char *name, const char *choices[]);
Text check_text(lua_State *L, int index, const char *name);
Text check_json(lua_State *L, int index, const char *name);
Text check_object(lua_State *L, int index, const char *name);
uint64_t check_entity(lua_State *L, int index, const char *name);
uint32_t check_world(lua_State *L, int index, const char *name);
Vec3 check_vec3(lua_State *L, int index, const char *name);
Cell check_cell(lua_State *L, int index, const char *name);
Value check_value(lua_State *L, int index, const char *name);
plugin_list_string_t check_texts(lua_State *L, int index, const char *name);
petwright_plugin_motion_list_vec3_t check_vec3s(lua_State *L, int index, const char *name);
petwright_plugin_motion_footprint_t check_footprint(lua_State *L, int index, const char *name);
petwright_plugin_entity_list_tuple2_attribute_id_value_t check_attributes(lua_State *L, int index, const char *name);
petwright_plugin_registry_list_recipient_t check_recipients(lua_State *L, int index, const char *name);

// results.c. Each `take_` function pushes one value for what the host gave, and frees that.
void push_number(lua_State *L, double number);
void push_vec3(lua_State *L, Vec3 at);
void push_array(lua_State *L, size_t length);
void take_text(lua_State *L, Text *text);
void take_json(lua_State *L, Text *json);
void take_value(lua_State *L, Value *value);
void take_flag(lua_State *L, bool *flag);
void take_u32(lua_State *L, uint32_t *number);
void take_u64(lua_State *L, uint64_t *number);
void take_entity(lua_State *L, uint64_t *id);
void take_body(lua_State *L, petwright_plugin_entity_body_t *body);
void take_stored(lua_State *L, petwright_plugin_store_entry_t *entry);
void take_maybe_text(lua_State *L, plugin_option_string_t *text);
void take_maybe_json(lua_State *L, plugin_option_string_t *json);
void take_maybe_answer(lua_State *L, petwright_plugin_registry_option_json_t *json);
void take_maybe_u32(lua_State *L, plugin_option_u32_t *number);
void take_maybe_entity(lua_State *L, petwright_plugin_entity_option_entity_id_t *id);
void take_maybe_vec3(lua_State *L, petwright_plugin_motion_option_vec3_t *at);
void take_texts(lua_State *L, plugin_list_string_t *texts);
void take_cells(lua_State *L, petwright_plugin_world_list_cell_t *cells);
void take_entities(lua_State *L, petwright_plugin_entity_list_entity_id_t *ids);
void take_seen(lua_State *L, petwright_plugin_sight_list_entity_id_t *ids);
void take_rows(lua_State *L, plugin_list_tuple2_string_string_t *rows);
void take_entries(lua_State *L, petwright_plugin_registry_list_entry_t *entries);

// json_write.c and json_read.c
#define JSON_MAX_DEPTH 128
// The key, in the metatable of an object that was read, of the set of its keys that were null.
#define JSON_NULL_KEYS "null_keys"
void push_json_text(lua_State *L, int index, const char *name);
void push_json_value(lua_State *L, int index);

// imports.c, intents.c and tables.c
void open_imports(lua_State *L);
void open_intents(lua_State *L);
void open_tables(lua_State *L);
void keep_tables(plugin_list_list_f64_t *fresh);

// exports.c
extern bool has_started;
