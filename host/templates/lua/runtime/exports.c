// The WIT's exports. Each calls the function of its name in petwright/exports.lua.

#include <stdlib.h>

#include "glue.h"

// The stack holds the module. After a call, it also holds the two things that each of its functions returns.
enum { MODULE = 1, REFUSAL, RESULT };

bool has_started;

static lua_State *begin(const char *function) {
    lua_State *L = interpreter();
    lua_settop(L, MODULE);
    lua_getfield(L, MODULE, function);
    return L;
}

// The helper raises a script's uncaught error again as the words for the fault.
static void call(lua_State *L) {
    if (lua_pcall(L, lua_gettop(L) - MODULE - 1, RESULT - MODULE, 0) != LUA_OK) fault(L);
}

static void copy_text(lua_State *L, int index, Text *copy) {
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    // The bindings don't free an empty string.
    if (length > 0) plugin_string_dup_n(copy, text, length);
    else plugin_string_set(copy, "");
}

// Returns whether the refusal has this key.
static bool copy_from_refusal(lua_State *L, const char *key, Text *copy) {
    if (lua_getfield(L, REFUSAL, key) != LUA_TSTRING) return false;
    copy_text(L, -1, copy);
    return true;
}

// Makes the call, and returns whether it succeeded. `result` may be NULL.
static bool finish(lua_State *L, Text *result, HostError *error) {
    call(L);
    if (lua_isnil(L, REFUSAL)) {
        if (result) copy_text(L, RESULT, result);
        return true;
    }
    copy_from_refusal(L, "code", &error->code);
    copy_from_refusal(L, "message", &error->message);
    return false;
}

void exports_petwright_plugin_lifecycle_declare(Text *manifest) {
    lua_State *L = begin("declare");
    call(L);
    copy_text(L, RESULT, manifest);
}

bool exports_petwright_plugin_lifecycle_start(Text *cause, Text *config,
                                              exports_petwright_plugin_lifecycle_start_error_t *error) {
    has_started = true;
    lua_State *L = begin("start");
    take_text(L, cause);
    take_json(L, config);
    call(L);
    if (lua_isnil(L, REFUSAL)) return true;
    copy_from_refusal(L, "message", &error->message);
    error->config_path.is_some = copy_from_refusal(L, "config_path", &error->config_path.val);
    return false;
}

bool exports_petwright_plugin_lifecycle_stop(Text *cause, HostError *error) {
    lua_State *L = begin("stop");
    take_text(L, cause);
    return finish(L, NULL, error);
}

bool exports_petwright_plugin_ticker_tick(uint64_t now, plugin_list_list_f64_t *tables, HostError *error) {
    keep_tables(tables);
    lua_State *L = begin("tick");
    lua_pushinteger(L, now);
    return finish(L, NULL, error);
}

void exports_petwright_plugin_listener_handle(exports_petwright_plugin_listener_list_event_t *events) {
    for (size_t item = 0; item < events->len; item++) {
        exports_petwright_plugin_listener_event_t *event = &events->ptr[item];
        lua_State *L = begin("handle");
        lua_pushinteger(L, event->subscription);
        push_entity(L, event->subject);
        push_entity(L, event->other);
        if (event->details.len > 0) take_json(L, &event->details);
        else lua_newtable(L);
        call(L);
    }
    if (events->len > 0) free(events->ptr);
}

bool exports_petwright_plugin_commands_call(Text *command, Text *args, exports_petwright_plugin_commands_caller_t *caller,
                                            Text *result, HostError *error) {
    lua_State *L = begin("call");
    take_text(L, command);
    take_json(L, args);
    take_text(L, &caller->owner);
    lua_pushboolean(L, caller->is_guest);
    push_entity(L, caller->player.is_some ? caller->player.val : 0);
    return finish(L, result, error);
}

bool exports_petwright_plugin_callbacks_call_back(Text *provider, Text *callback, Text *message, Text *answer,
                                                  HostError *error) {
    lua_State *L = begin("call_back");
    take_text(L, provider);
    take_text(L, callback);
    take_json(L, message);
    return finish(L, answer, error);
}

void exports_petwright_plugin_callbacks_reply(uint64_t ticket,
                                              exports_petwright_plugin_callbacks_result_json_error_t *outcome) {
    lua_State *L = begin("reply");
    lua_pushinteger(L, ticket);
    lua_pushboolean(L, !outcome->is_err);
    if (outcome->is_err) push_host_error(L, &outcome->val.err);
    else take_json(L, &outcome->val.ok);
    call(L);
}
