// JSON text as Lua's values. Null is nil, except in a list, where that would leave a gap.

#include <math.h>
#include <string.h>

#include "glue.h"

// The text is a Lua string, so a zero byte follows it, at which every loop here stops.
typedef struct {
    lua_State *L;
    const char *start, *next;
    int depth;
} Reader;

static _Noreturn void fail(Reader *reader, const char *expected) {
    raise_at_caller(reader->L, "this isn't JSON: expected %s at byte %d", expected, (int)(reader->next - reader->start) + 1);
}

// Not `strspn`, which in this libc first measures all of the text that is left.
static void skip_space(Reader *reader) {
    for (char byte; (byte = *reader->next) == ' ' || byte == '\n' || byte == '\t' || byte == '\r';) reader->next++;
}

static bool accept(Reader *reader, const char *word) {
    size_t length = 0;
    for (; word[length]; length++) {
        if (reader->next[length] != word[length]) return false;
    }
    reader->next += length;
    return true;
}

static bool accept_after_space(Reader *reader, const char *word) {
    skip_space(reader);
    return accept(reader, word);
}

static void skip_digits(Reader *reader, const char *expected) {
    const char *first = reader->next;
    while (*reader->next >= '0' && *reader->next <= '9') reader->next++;
    if (reader->next == first) fail(reader, expected);
}

static void read_number(Reader *reader) {
    lua_State *L = reader->L;
    const char *first = reader->next;
    accept(reader, "-");
    if (!accept(reader, "0")) skip_digits(reader, "a value");
    if (accept(reader, ".")) skip_digits(reader, "a digit");
    if (accept(reader, "e") || accept(reader, "E")) {
        if (!accept(reader, "+")) accept(reader, "-");
        skip_digits(reader, "a digit");
    }
    if (!lua_stringtonumber(L, lua_pushlstring(L, first, reader->next - first))) fail(reader, "a number");
    lua_remove(L, -2);
    if (lua_isinteger(L, -1)) return;

    double number = lua_tonumber(L, -1);
    if (!isfinite(number)) fail(reader, "a smaller number");
    lua_pop(L, 1);
    push_number(L, number);
}

static long read_hex(Reader *reader) {
    static const char DIGITS[] = "0123456789abcdef";
    long number = 0;
    for (int count = 0; count < 4; count++, reader->next++) {
        char byte = *reader->next;
        const char *digit = memchr(DIGITS, byte >= 'A' && byte <= 'F' ? byte - 'A' + 'a' : byte, 16);
        if (!digit) fail(reader, "a hexadecimal digit");
        number = number * 16 + (digit - DIGITS);
    }
    return number;
}

// Reads what follows `\u`, which may be the first half of a surrogate pair.
static long read_code_point(Reader *reader) {
    long first = read_hex(reader);
    if (first < 0xD800 || first > 0xDFFF) return first;
    long second = first < 0xDC00 && accept(reader, "\\u") ? read_hex(reader) : 0;
    if (second < 0xDC00 || second > 0xDFFF) fail(reader, "a surrogate pair");
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

static void read_escape(Reader *reader, luaL_Buffer *text) {
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    if (accept(reader, "u")) {
        lua_pushfstring(reader->L, "%U", read_code_point(reader));
        luaL_addvalue(text);
        return;
    }
    const char *letter = memchr(LETTERS, *reader->next, strlen(LETTERS));
    if (!letter) fail(reader, "an escape");
    luaL_addchar(text, MEANINGS[letter - LETTERS]);
    reader->next++;
}

// Reads what follows the opening quote. Inlined, its buffer would take stack at every level of nesting.
static __attribute__((noinline)) void read_string(Reader *reader) {
    luaL_Buffer text;
    luaL_buffinit(reader->L, &text);
    for (char byte; (byte = *reader->next) != '"';) {
        if ((unsigned char)byte < ' ') fail(reader, "a closing quote");
        reader->next++;
        if (byte == '\\') read_escape(reader, &text);
        else luaL_addchar(&text, byte);
    }
    reader->next++;
    luaL_pushresult(&text);
}

static void read_value(Reader *reader);

static void read_array(Reader *reader) {
    lua_State *L = reader->L;
    push_array(L, 0);
    if (accept_after_space(reader, "]")) return;
    lua_Integer length = 0;
    do {
        if (accept_after_space(reader, "null")) lua_pushlightuserdata(L, NULL);
        else read_value(reader);
        lua_rawseti(L, -2, ++length);
    } while (accept_after_space(reader, ","));
    if (!accept(reader, "]")) fail(reader, "`,` or `]`");
}

// A pattern or a patch means something else without its nulls, so they are kept aside for json_write.c.
static void remember_null(lua_State *L, int object, int key) {
    if (!lua_getmetatable(L, object)) lua_newtable(L);
    luaL_getsubtable(L, -1, JSON_NULL_KEYS);
    lua_pushvalue(L, key);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    lua_setmetatable(L, object);
}

static void read_object(Reader *reader) {
    lua_State *L = reader->L;
    lua_newtable(L);
    int object = lua_gettop(L);
    if (accept_after_space(reader, "}")) return;
    do {
        if (!accept_after_space(reader, "\"")) fail(reader, "a key");
        read_string(reader);
        if (!accept_after_space(reader, ":")) fail(reader, "`:`");
        read_value(reader);
        if (lua_isnil(L, -1)) remember_null(L, object, object + 1);
        lua_rawset(L, object);
    } while (accept_after_space(reader, ","));
    if (!accept(reader, "}")) fail(reader, "`,` or `}`");
}

static void read_nested(Reader *reader, void (*read)(Reader *)) {
    if (++reader->depth > JSON_MAX_DEPTH) fail(reader, "less nesting");
    luaL_checkstack(reader->L, LUA_MINSTACK, NULL);
    read(reader);
    reader->depth--;
}

static void read_value(Reader *reader) {
    skip_space(reader);
    if (accept(reader, "\"")) read_string(reader);
    else if (accept(reader, "{")) read_nested(reader, read_object);
    else if (accept(reader, "[")) read_nested(reader, read_array);
    else if (accept(reader, "true")) lua_pushboolean(reader->L, true);
    else if (accept(reader, "false")) lua_pushboolean(reader->L, false);
    else if (accept(reader, "null")) lua_pushnil(reader->L);
    else read_number(reader);
}

void push_json_value(lua_State *L, int index) {
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    Reader reader = {.L = L, .start = text, .next = text};
    read_value(&reader);
    skip_space(&reader);
    if (reader.next != text + length) fail(&reader, "the end");
}
