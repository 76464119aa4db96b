// Keeps the last tick's tables, and makes their rows one at a time. petwright/table.lua plans each row.

#include <math.h>

#include "glue.h"

// As petwright/table.lua numbers them.
enum { NUMBER = 1, FLAG, ENTITY, WORLD, POSITION, LINKED };
// A plan is a list of fields, end to end. Only a linked field has a plan of its own.
enum { FIELD_KEY = 1, FIELD_KIND, FIELD_COLUMN, FIELD_PLAN, FIELD_LENGTH = FIELD_PLAN };
// The upvalues of an iterator.
enum { TABLE_INDEX = 1, COLUMN_COUNT, PLAN, NEXT_ROW };

// A table holds whole columns, so a row's numbers are `stride` apart.
typedef struct {
    const double *first;
    size_t stride;
} Row;

static plugin_list_list_f64_t tables;

void keep_tables(plugin_list_list_f64_t *fresh) {
    plugin_list_list_f64_free(&tables);
    tables = *fresh;
}

static int plan_number(lua_State *L, int plan, int place) {
    lua_rawgeti(L, plan, place);
    int number = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return number;
}

static void push_row(lua_State *L, int plan, Row row);

static void push_field(lua_State *L, int plan, int field, Row row) {
    int kind = plan_number(L, plan, field + FIELD_KIND);
    const double *number = row.first + plan_number(L, plan, field + FIELD_COLUMN) * row.stride;
    if (kind == NUMBER) {
        push_number(L, *number);
    } else if (kind == FLAG) {
        lua_pushboolean(L, *number == 1);
    } else if (kind == POSITION) {
        push_vec3(L, (Vec3){number[0], number[row.stride], number[2 * row.stride]});
    } else if (isnan(*number)) {
        lua_pushnil(L);
    } else if (kind == ENTITY) {
        push_entity(L, (uint64_t)*number);
    } else if (kind == WORLD) {
        push_world(L, (uint32_t)*number);
    } else {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        lua_rawgeti(L, plan, field + FIELD_PLAN);
        push_row(L, lua_gettop(L), row);
        lua_remove(L, -2);
    }
}

static void push_row(lua_State *L, int plan, Row row) {
    int length = lua_rawlen(L, plan);
    lua_createtable(L, 0, length / FIELD_LENGTH);
    for (int field = 0; field < length; field += FIELD_LENGTH) {
        lua_rawgeti(L, plan, field + FIELD_KEY);
        push_field(L, plan, field, row);
        lua_rawset(L, -3);
    }
}

static size_t upvalue(lua_State *L, int which) {
    return lua_tointeger(L, lua_upvalueindex(which));
}

// It looks the table up for each row, since a coroutine may carry the iterator into a later tick.
static int next_row(lua_State *L) {
    size_t index = upvalue(L, TABLE_INDEX), row = upvalue(L, NEXT_ROW);
    size_t rows = index < tables.len ? tables.ptr[index].len / upvalue(L, COLUMN_COUNT) : 0;
    if (row >= rows) return 0;
    lua_pushinteger(L, row + 1);
    lua_replace(L, lua_upvalueindex(NEXT_ROW));
    push_row(L, lua_upvalueindex(PLAN), (Row){tables.ptr[index].ptr + row, rows});
    return 1;
}

// Takes the first three upvalues, and returns an iterator.
static int table_rows(lua_State *L) {
    lua_settop(L, PLAN);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_row, NEXT_ROW);
    return 1;
}

void open_tables(lua_State *L) {
    lua_pushcfunction(L, table_rows);
    lua_setfield(L, -2, "table_rows");
}
