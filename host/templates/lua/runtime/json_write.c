// Lua's values as JSON text. An object's keys are sorted, so equal values give equal text.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "glue.h"

#define FIRST_CAPACITY 128

// A luaL_Buffer must stay on top of the stack, which the tables being walked need too.
typedef struct {
    lua_State *L;
    // The stack index of the userdata that holds `bytes`.
    int storage;
    char *bytes;
    size_t length, capacity;
    // For errors: the whole value's name, and the stack index of each key that leads to the part being written.
    const char *name;
    int depth, keys[JSON_MAX_DEPTH];
} Writer;

static _Noreturn void fail(Writer *writer, const char *problem) {
    lua_State *L = writer->L;
    lua_pushstring(L, writer->name);
    for (int level = 0; level < writer->depth; level++) {
        int key = writer->keys[level];
        if (lua_isinteger(L, key)) lua_pushfstring(L, "[%I]", lua_tointeger(L, key));
        else lua_pushfstring(L, ".%s", lua_tostring(L, key));
        lua_concat(L, 2);
    }
    raise_at_caller(L, "`%s` can't be JSON: %s", lua_tostring(L, -1), problem);
}

static void write_bytes(Writer *writer, const char *bytes, size_t length) {
    if (length > writer->capacity - writer->length) {
        writer->capacity = 2 * (writer->length + length) + FIRST_CAPACITY;
        char *larger = lua_newuserdatauv(writer->L, writer->capacity, 0);
        writer->bytes = memcpy(larger, writer->bytes, writer->length);
        lua_replace(writer->L, writer->storage);
    }
    memcpy(writer->bytes + writer->length, bytes, length);
    writer->length += length;
}

static void write_text(Writer *writer, const char *text) {
    write_bytes(writer, text, strlen(text));
}

static void write_string(Writer *writer, int index) {
    size_t length;
    const char *text = lua_tolstring(writer->L, index, &length);
    if (!is_utf8((const uint8_t *)text, length)) fail(writer, "it isn't valid UTF-8");

    write_text(writer, "\"");
    size_t written = 0;
    for (size_t at = 0; at < length; at++) {
        unsigned char byte = text[at];
        if (byte >= ' ' && byte != '"' && byte != '\\') continue;
        char escape[sizeof "\\u0000"] = {'\\', byte == '\n' ? 'n' : byte};
        if (byte < ' ' && byte != '\n') snprintf(escape, sizeof escape, "\\u%04x", byte);
        write_bytes(writer, text + written, at - written);
        write_text(writer, escape);
        written = at + 1;
    }
    write_bytes(writer, text + written, length - written);
    write_text(writer, "\"");
}

static void write_number(Writer *writer, int index) {
    char digits[32];
    int is_whole;
    lua_Integer whole = lua_tointegerx(writer->L, index, &is_whole);
    double number = lua_tonumber(writer->L, index);
    if (is_whole) {
        snprintf(digits, sizeof digits, LUA_INTEGER_FMT, whole);
    } else if (isfinite(number)) {
        // The first precision that reads back as the same number. 17 always does.
        int precision = 15;
        do snprintf(digits, sizeof digits, "%.*g", precision++, number);
        while (strtod(digits, NULL) != number);
    } else {
        fail(writer, "it isn't a finite number");
    }
    write_text(writer, digits);
}

static void write_value(Writer *writer, int index);

// Writes what the table holds under the key on top of the stack, and pops the key.
static void write_member(Writer *writer, int table) {
    lua_State *L = writer->L;
    int key = lua_gettop(L);
    writer->keys[writer->depth++] = key;
    lua_pushvalue(L, key);
    lua_rawget(L, table);
    write_value(writer, key + 1);
    writer->depth--;
    lua_settop(L, key - 1);
}

static void write_array(Writer *writer, int table, size_t length) {
    write_text(writer, "[");
    for (size_t item = 1; item <= length; item++) {
        if (item > 1) write_text(writer, ",");
        lua_pushinteger(writer->L, item);
        write_member(writer, table);
    }
    write_text(writer, "]");
}

typedef struct {
    const char *bytes;
    size_t length;
} Key;

static int compare_keys(const void *first, const void *second) {
    const Key *a = first, *b = second;
    int order = memcmp(a->bytes, b->bytes, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

// Adds a table's keys to a list, where they outlive whatever a `__tojson` does to the table. Returns the new length.
static size_t list_keys(lua_State *L, int table, int list, size_t length) {
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_copy(L, -2, -1);
        lua_rawseti(L, list, ++length);
    }
    return length;
}

static void write_object(Writer *writer, int table) {
    lua_State *L = writer->L;
    lua_newtable(L);
    int list = lua_gettop(L);
    size_t count = list_keys(L, table, list, 0);
    if (luaL_getmetafield(L, table, JSON_NULL_KEYS) == LUA_TTABLE) count = list_keys(L, list + 1, list, count);

    Key *keys = lua_newuserdatauv(L, count * sizeof(Key), 0);
    for (size_t key = 0; key < count; key++) {
        lua_rawgeti(L, list, key + 1);
        keys[key].bytes = lua_tolstring(L, -1, &keys[key].length);
        lua_pop(L, 1);
    }
    qsort(keys, count, sizeof(Key), compare_keys);

    write_text(writer, "{");
    for (size_t key = 0; key < count; key++) {
        // A key that was null and has been set since is listed twice.
        if (key > 0 && compare_keys(&keys[key - 1], &keys[key]) == 0) continue;
        if (key > 0) write_text(writer, ",");
        lua_pushlstring(L, keys[key].bytes, keys[key].length);
        write_string(writer, -1);
        write_text(writer, ":");
        write_member(writer, table);
    }
    write_text(writer, "}");
}

static void write_table(Writer *writer, int table) {
    lua_State *L = writer->L;
    if (writer->depth == JSON_MAX_DEPTH) {
        writer->depth = 0;
        fail(writer, "it holds itself, or is nested too deeply");
    }
    lua_Integer names = 0, items = 0, last_item = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        lua_Integer item = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (item > last_item) last_item = item;
        if (item > 0) items++;
        else if (lua_type(L, -2) == LUA_TSTRING) names++;
        else fail(writer, "it has a key that is neither a string nor a place in a list");
    }
    if (names > 0 && items > 0) fail(writer, "it has both named keys and a list");
    if (last_item > items) fail(writer, "its list has a gap: fill it with `null`, or use strings as keys");

    if (items > 0 || (names == 0 && has_class(L, table, CLASS_ARRAY))) write_array(writer, table, items);
    else write_object(writer, table);
}

static void write_value(Writer *writer, int index) {
    lua_State *L = writer->L;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    // This is how an entity becomes its label.
    if (luaL_callmeta(L, index, "__tojson")) index = lua_gettop(L);
    switch (lua_type(L, index)) {
    case LUA_TNIL:
    case LUA_TLIGHTUSERDATA: write_text(writer, "null"); break;
    case LUA_TBOOLEAN: write_text(writer, lua_toboolean(L, index) ? "true" : "false"); break;
    case LUA_TNUMBER: write_number(writer, index); break;
    case LUA_TSTRING: write_string(writer, index); break;
    case LUA_TTABLE: write_table(writer, index); break;
    case LUA_TFUNCTION: fail(writer, "it is a function. For another guest to call it, wrap it in `callback`");
    default: fail(writer, lua_pushfstring(L, "it is a %s", luaL_typename(L, index)));
    }
}

void push_json_text(lua_State *L, int index, const char *name) {
    index = lua_absindex(L, index);
    lua_pushnil(L);
    Writer writer = {.L = L, .storage = lua_gettop(L), .bytes = "", .name = name};
    write_value(&writer, index);
    lua_pushlstring(L, writer.bytes, writer.length);
    lua_replace(L, writer.storage);
    lua_settop(L, writer.storage);
}
