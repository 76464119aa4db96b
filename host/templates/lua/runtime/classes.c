// The metatables that mark a value as an entity, a world and so on.

#include "glue.h"

static const char *const NAMES[CLASS_COUNT] = {
    [CLASS_ENTITY] = "Entity", [CLASS_WORLD] = "World",     [CLASS_VEC3] = "Vec3",
    [CLASS_ARRAY] = "Array",   [CLASS_REFUSAL] = "Refusal", [CLASS_INTENTS] = "Intents",
};

// References into Lua's registry: to each metatable, and to the weak table of a class's values by their ids.
static int metatables[CLASS_COUNT], instances[CLASS_COUNT];

void set_class(lua_State *L, Class class) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, metatables[class]);
    lua_setmetatable(L, -2);
}

bool has_class(lua_State *L, int index, Class class) {
    if (!lua_getmetatable(L, index)) return false;
    lua_rawgeti(L, LUA_REGISTRYINDEX, metatables[class]);
    bool is_same = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_same;
}

// An id has one value at a time, so that `==` works and the value can be a key.
static void push_instance(lua_State *L, Class class, lua_Integer id) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, instances[class]);
    if (lua_rawgeti(L, -1, id) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_createtable(L, 0, 1);
        lua_pushinteger(L, id);
        lua_setfield(L, -2, "id");
        set_class(L, class);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, id);
    }
    lua_remove(L, -2);
}

// The id 0 stands for no entity.
void push_entity(lua_State *L, uint64_t id) {
    if (id) push_instance(L, CLASS_ENTITY, id);
    else lua_pushnil(L);
}

void push_world(lua_State *L, uint32_t id) {
    push_instance(L, CLASS_WORLD, id);
}

static int entity_from_id(lua_State *L) {
    push_entity(L, check_integer(L, 1, "id", 1, INT64_MAX));
    return 1;
}

static int world_from_id(lua_State *L) {
    push_world(L, check_integer(L, 1, "id", 0, UINT32_MAX));
    return 1;
}

static int make_weak_table(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    return luaL_ref(L, LUA_REGISTRYINDEX);
}

void open_classes(lua_State *L) {
    for (Class class = 0; class < CLASS_COUNT; class++) {
        lua_newtable(L);
        lua_pushstring(L, NAMES[class]);
        lua_setfield(L, -2, "__name");
        lua_pushvalue(L, -1);
        metatables[class] = luaL_ref(L, LUA_REGISTRYINDEX);
        lua_setfield(L, -2, NAMES[class]);
    }
    instances[CLASS_ENTITY] = make_weak_table(L);
    instances[CLASS_WORLD] = make_weak_table(L);
    luaL_setfuncs(L, (luaL_Reg[]){{"entity_from_id", entity_from_id}, {"world_from_id", world_from_id}, {0}}, 0);
}
