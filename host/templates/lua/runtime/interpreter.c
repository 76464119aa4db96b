// Makes the one Lua state, with its libraries and the project's scripts.

#include <string.h>

#include "glue.h"
#include "lualib.h"

// Lua's longjmp throws this tag, which nothing in libc defines.
__asm__(".globl __c_longjmp\n"
        ".tagtype __c_longjmp i32\n"
        "__c_longjmp:\n");

// The linker's name for the end of memory, which is where embed.py puts the scripts.
extern const char __heap_end[];

static const luaL_Reg LIBRARIES[] = {
    {LUA_GNAME, luaopen_base},       {LUA_LOADLIBNAME, luaopen_package}, {LUA_COLIBNAME, luaopen_coroutine},
    {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},   {LUA_MATHLIBNAME, luaopen_math},
    {LUA_UTF8LIBNAME, luaopen_utf8}, {LUA_OSLIBNAME, luaopen_os},        {LUA_DBLIBNAME, luaopen_debug},
};

// Traps, with the error on top of the stack as its last words.
_Noreturn int fault(lua_State *L) {
    const char *message = lua_isstring(L, -1) ? lua_tostring(L, -1) : "the helper raised an error";
    Text words = {(uint8_t *)message, strlen(message)};
    // The host takes only UTF-8, and a syntax error may quote any byte.
    while (!is_utf8(words.ptr, words.len)) words.len--;
    petwright_plugin_log_last_words(&words);
    __builtin_trap();
}

// Pushes a table of each script's function by its path. All are compiled now, so that no syntax error lies in wait.
static void push_scripts(lua_State *L) {
    lua_newtable(L);
    for (const char *path = __heap_end; *path;) {
        uint32_t length;
        const char *after_path = path + strlen(path) + 1;
        memcpy(&length, after_path, sizeof length);
        const char *text = after_path + sizeof length;

        const char *chunk_name = lua_pushfstring(L, "@%s", path);
        if (luaL_loadbufferx(L, text, length, chunk_name, "t") != LUA_OK) fault(L);
        lua_setfield(L, -3, path);
        lua_pop(L, 1);
        path = text + length;
    }
}

static int open_host(lua_State *L) {
    lua_newtable(L);
    open_classes(L);
    open_errors(L);
    open_imports(L);
    open_intents(L);
    open_tables(L);
    push_scripts(L);
    lua_setfield(L, -2, "scripts");
    return 1;
}

// Leaves the module `petwright.exports` alone on the stack.
static void load_helper(lua_State *L) {
    luaL_requiref(L, "petwright.host", open_host, false);
    lua_getfield(L, -1, "scripts");
    if (lua_getfield(L, -1, "petwright/stdlib.lua") == LUA_TNIL) luaL_error(L, "petwright/stdlib.lua is missing");
    lua_call(L, 0, 0);
    lua_settop(L, 0);

    lua_getglobal(L, "require");
    lua_pushliteral(L, "petwright.exports");
    lua_call(L, 1, 1);
}

lua_State *interpreter(void) {
    static lua_State *L;
    if (L) return L;
    L = luaL_newstate();
    if (!L) __builtin_trap();
    lua_atpanic(L, fault);
    for (size_t library = 0; library < sizeof LIBRARIES / sizeof *LIBRARIES; library++) {
        luaL_requiref(L, LIBRARIES[library].name, LIBRARIES[library].func, true);
        lua_pop(L, 1);
    }
    load_helper(L);
    return L;
}
