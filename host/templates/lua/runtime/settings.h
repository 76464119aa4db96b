// Settings for Lua's own source. build.sh includes this before each file.

#define LUA_LIB
#include "luaconf.h"

// So that endless recursion is a stack overflow, with its line, before it has used up a guest's fuel.
#undef LUAI_MAXSTACK
#define LUAI_MAXSTACK 30000

// Fixed seeds for string hashes and for `table.sort` keep every run alike.
#define luai_makeseed(L) 0
#define l_randomizePivot() (~0u)

// Wasm has no computed goto.
#define LUA_USE_JUMPTABLE 0
