// Errors and refusals that point at the script's line, however deep in the helper they begin.

#include <string.h>

#include "glue.h"

static const char HELPER_PREFIX[] = "@petwright/";

// Pushes the innermost place outside the helper, such as `guest.lua:12`, or else nil.
static int push_location(lua_State *L) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.source[0] == '@' && strncmp(frame.source, HELPER_PREFIX, strlen(HELPER_PREFIX)) != 0) {
            lua_pushfstring(L, "%s:%d", frame.source + 1, frame.currentline);
            return 1;
        }
    }
    lua_pushnil(L);
    return 1;
}

_Noreturn void raise_at_caller(lua_State *L, const char *format, ...) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    va_list values;
    va_start(values, format);
    const char *message = lua_pushvfstring(L, format, values);
    va_end(values);

    push_location(L);
    lua_pushfstring(L, lua_isnil(L, -1) ? "%s%s" : "%s: %s", luaL_optstring(L, -1, ""), message);
    lua_error(L);
    __builtin_unreachable();
}

static const char *describe(lua_State *L, int index) {
    if (luaL_getmetafield(L, index, "__name") == LUA_TSTRING) return lua_tostring(L, -1);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN:
    case LUA_TNUMBER: return luaL_tolstring(L, index, NULL);
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
    }
}

_Noreturn void raise_wrong_type(lua_State *L, int index, const char *name, const char *expected) {
    const char *hint = strcmp(name, "self") == 0 ? ": call a method with `:`, not `.`" : "";
    raise_at_caller(L, "`%s` must be %s, not %s%s", name, expected, describe(L, lua_absindex(L, index)), hint);
}

// In `declare`, the host would trap with no word of the line.
void require_started(lua_State *L) {
    if (!has_started) raise_at_caller(L, "there is no host at a file's top level: call it from `start` onwards");
}

void push_host_error(lua_State *L, HostError *error) {
    lua_createtable(L, 0, 3);
    take_text(L, &error->code);
    lua_setfield(L, -2, "code");
    take_text(L, &error->message);
    lua_setfield(L, -2, "message");
}

_Noreturn void raise_refusal(lua_State *L, HostError *error) {
    push_host_error(L, error);
    push_location(L);
    lua_setfield(L, -2, "where");
    set_class(L, CLASS_REFUSAL);
    lua_error(L);
    __builtin_unreachable();
}

static int finish_call(lua_State *L, int status, lua_KContext context) {
    return lua_gettop(L);
}

static int call_wrapped(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, finish_call);
    return lua_gettop(L);
}

// `return pet:label()` is a tail call, which drops the script's frame and its line, unless it calls a C function.
// So this wraps one of the helper's functions in one.
static int keep_caller(lua_State *L) {
    if (!lua_iscfunction(L, 1)) lua_pushcclosure(L, call_wrapped, 1);
    return 1;
}

static int raise_message(lua_State *L) {
    raise_at_caller(L, "%s", luaL_checkstring(L, 1));
}

static int wrong_type(lua_State *L) {
    raise_wrong_type(L, 1, luaL_checkstring(L, 2), luaL_checkstring(L, 3));
}

void open_errors(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"location", push_location}, {"keep_caller", keep_caller}, {"raise", raise_message}, {"wrong_type", wrong_type}, {0},
    };
    luaL_setfuncs(L, FUNCTIONS, 0);
}
