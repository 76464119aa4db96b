// A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.

#include <math.h>
#include <stdio.h>

#include "plugin.h"

typedef petwright_plugin_types_error_t host_error;
typedef petwright_plugin_types_vec3_t vec3;

// In blocks.
static const double TOO_FAR = 5, CLOSE_ENOUGH = 2;
// In blocks a second.
static const double SPEED = 6;
static const double MAX_TRIPS = 1000000;

// An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
static const char MANIFEST[] =
    "{\"name\": \"heel\","
    " \"fuel\": {\"base\": 50000000, \"per_entity\": 50000},"
    " \"claims\": [{\"pattern\": {\"kind\": \"wolf\"}, \"priority\": 100}],"
    " \"attributes\": {\"heel:trips\": {\"holds\": {\"type\": \"number\", \"min\": 0, \"max\": 1000000, \"default\": 0}}}}";

enum { ID, WORLD, X, Y, Z, MOVING, TRIPS, OWNER_WORLD, OWNER_X, OWNER_Y, OWNER_Z, OWNER_SNEAKING, COLUMNS };
static const char *const COLUMN_NAMES[COLUMNS] = {
    "id", "world", "at.x", "at.y", "at.z", "moving", "heel:trips",
    "owner.world", "owner.at.x", "owner.at.y", "owner.at.z", "owner.sneaking",
};

static uint32_t wolves_table, trips_attribute;

void exports_petwright_plugin_lifecycle_declare(plugin_string_t *manifest) {
    plugin_string_dup(manifest, MANIFEST);
}

bool exports_petwright_plugin_lifecycle_start(plugin_string_t *cause, plugin_string_t *config,
                                              exports_petwright_plugin_lifecycle_start_error_t *refusal) {
    plugin_string_free(cause);
    plugin_string_free(config);

    plugin_string_t pattern, names[COLUMNS];
    plugin_string_set(&pattern, "{\"driver\": \"heel\"}");
    for (int column = 0; column < COLUMNS; column++) plugin_string_set(&names[column], COLUMN_NAMES[column]);

    host_error error;
    if (petwright_plugin_tables_open(&pattern, &(plugin_list_string_t){names, COLUMNS}, &wolves_table, &error) &&
        petwright_plugin_entity_attribute(&names[TRIPS], &trips_attribute, &error))
        return true;
    plugin_string_free(&error.code);
    *refusal = (exports_petwright_plugin_lifecycle_start_error_t){.message = error.message};
    return false;
}

static bool keep_up(const double wolf[COLUMNS], host_error *error) {
    // With no owner, the owner's columns are NaN, which equals nothing.
    if (wolf[OWNER_WORLD] != wolf[WORLD] || wolf[OWNER_SNEAKING] == 1 || wolf[MOVING] == 1) return true;
    vec3 owner = {wolf[OWNER_X], wolf[OWNER_Y], wolf[OWNER_Z]};
    if (hypot(hypot(owner.x - wolf[X], owner.z - wolf[Z]), owner.y - wolf[Y]) <= TOO_FAR) return true;

    uint64_t id = (uint64_t)wolf[ID];
    petwright_plugin_types_value_t trips = {PETWRIGHT_PLUGIN_TYPES_VALUE_NUMBER, {.number = fmin(wolf[TRIPS] + 1, MAX_TRIPS)}};
    plugin_string_t label;
    if (!petwright_plugin_motion_go(id, &owner, SPEED, CLOSE_ENOUGH, error) ||
        !petwright_plugin_entity_set(id, trips_attribute, &trips, error) ||
        !petwright_plugin_entity_label(id, &label, error))
        return false;
    printf("%.*s sets off\n", (int)label.len, label.ptr);
    plugin_string_free(&label);
    return true;
}

bool exports_petwright_plugin_ticker_tick(uint64_t now, plugin_list_list_f64_t *tables, host_error *error) {
    // A table holds whole columns, end to end.
    plugin_list_f64_t wolves = tables->ptr[wolves_table];
    size_t rows = wolves.len / COLUMNS;
    bool ok = true;
    for (size_t row = 0; ok && row < rows; row++) {
        double wolf[COLUMNS];
        for (int column = 0; column < COLUMNS; column++) wolf[column] = wolves.ptr[column * rows + row];
        ok = keep_up(wolf, error);
    }
    plugin_list_list_f64_free(tables);
    return ok;
}
