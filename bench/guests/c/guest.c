// The follow rule as a petwright guest.

#include <math.h>
#include <stdlib.h>

#include "plugin.h"

typedef petwright_plugin_types_error_t host_error;
typedef struct { double verb, id, x, y, z, yaw, unused; } intent;

static const double IDLE_RADIUS = 3, SNAP_RADIUS = 24, BEHIND = 1.5, EYE_HEIGHT = 1.62, STRIDE = 0.35;
enum { LOOK = 2, PLACE = 3 };
enum { BATCH = 256 };

enum { ID, X, Y, Z, OWNER_X, OWNER_Y, OWNER_Z, OWNER_YAW, COLUMNS };
static const char *const COLUMN_NAMES[COLUMNS] = {
    "id", "at.x", "at.y", "at.z", "owner.at.x", "owner.at.y", "owner.at.z", "owner.yaw",
};

void exports_petwright_plugin_lifecycle_declare(plugin_string_t *manifest) {
    plugin_string_dup(manifest, "{\"name\": \"follow\", \"fuel\": {\"base\": 5000000000}}");
}

bool exports_petwright_plugin_lifecycle_start(plugin_string_t *cause, plugin_string_t *config,
                                              exports_petwright_plugin_lifecycle_start_error_t *refusal) {
    plugin_string_t pattern, names[COLUMNS];
    plugin_string_set(&pattern, "{\"driver\": \"follow\"}");
    for (int column = 0; column < COLUMNS; column++) plugin_string_set(&names[column], COLUMN_NAMES[column]);
    uint32_t table;
    host_error error;
    if (!petwright_plugin_tables_open(&pattern, &(plugin_list_string_t){names, COLUMNS}, &table, &error)) abort();
    return true;
}

static intent follow(const double *pet, size_t rows) {
    double id = pet[ID * rows], x = pet[X * rows], y = pet[Y * rows], z = pet[Z * rows];
    double owner_x = pet[OWNER_X * rows], owner_y = pet[OWNER_Y * rows], owner_z = pet[OWNER_Z * rows];
    double dx = owner_x - x, dy = owner_y - y, dz = owner_z - z;
    double gap = dx * dx + dy * dy + dz * dz;
    if (gap <= IDLE_RADIUS * IDLE_RADIUS) return (intent){LOOK, id, owner_x, owner_y + EYE_HEIGHT, owner_z};

    double yaw = pet[OWNER_YAW * rows], angle = yaw * (M_PI / 180);
    double goal_x = owner_x + sin(angle) * BEHIND, goal_z = owner_z - cos(angle) * BEHIND;
    if (gap > SNAP_RADIUS * SNAP_RADIUS) return (intent){PLACE, id, goal_x, owner_y, goal_z, yaw};

    dx = goal_x - x, dz = goal_z - z;
    double share = STRIDE / sqrt(dx * dx + dy * dy + dz * dz);
    return (intent){PLACE, id, x + dx * share, y + dy * share, z + dz * share, atan2(-dx, dz) * (180 / M_PI)};
}

bool exports_petwright_plugin_ticker_tick(uint64_t now, plugin_list_list_f64_t *tables, host_error *error) {
    static intent batch[BATCH];
    plugin_list_f64_t pets = tables->ptr[0];
    size_t rows = pets.len / COLUMNS;
    bool ok = true;
    for (size_t row = 0; ok && row < rows;) {
        size_t count = 0;
        while (count < BATCH && row < rows) batch[count++] = follow(pets.ptr + row++, rows);
        petwright_plugin_motion_list_tuple2_u32_error_t refused;
        ok = petwright_plugin_motion_steer(&(plugin_list_u8_t){(uint8_t *)batch, count * sizeof(intent)}, &refused, error);
        if (ok) petwright_plugin_motion_list_tuple2_u32_error_free(&refused);
    }
    plugin_list_list_f64_free(tables);
    return ok;
}
