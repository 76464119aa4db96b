// A small game that embeds the host, and reads its events with cJSON. With `--game-walks`, it moves the pets itself.

#include <cjson/cJSON.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "petwright.h"

// Seen from above: `#` is a wall, and `,` is reeds.
enum { WIDTH = 24, DEPTH = 5, MAX_MOBS = 16 };
static const char *const MAP[DEPTH] = {
    "........#...............",
    "........#...............",
    "........#.....,,,.......",
    "........,.....,,,.......",
    "........,.....,,,.......",
};
// In the order of the palette that the host is sent.
enum Block { AIR, GRASS, WALL, REEDS };

// Where something is walking to, with the number of the host's intent if that is why.
typedef struct {
  bool is_set, is_intent;
  double x, z, speed, within, intent;
} Goal;

typedef struct {
  char id[64], kind[64];
  PetwrightPose pose;
  Goal goal;
} Mob;

static PetwrightHost host;
static Mob mobs[MAX_MOBS];
static int mob_count, intents_taken;

static void check(PetwrightStatus status) {
  if (status != PETWRIGHT_STATUS_OK) {
    fprintf(stderr, "error %d: %s\n", (int)status, petwright_error());
    exit(1);
  }
}

// This game's ids need no escaping, so it writes JSON with printf.
static bool apply(const char *format, ...) {
  static char action[16384];
  va_list values;
  va_start(values, format);
  vsnprintf(action, sizeof action, format, values);
  va_end(values);
  bool allowed;
  check(petwright_apply(host, action, &allowed));
  return allowed;
}

static enum Block block_at(int x, int y, int z) {
  if (y < 0) return GRASS;
  if (x < 0 || x >= WIDTH || z < 0 || z >= DEPTH || MAP[z][x] == '#') return WALL;
  return MAP[z][x] == ',' && y == 0 ? REEDS : AIR;
}

static void send_terrain(void) {
  char runs[8192], *end = runs;
  for (int y = -1; y <= 3; y++)
    for (int z = -1; z <= DEPTH; z++)
      for (int x = -1; x <= WIDTH; x++) end += sprintf(end, "%s[1,%d]", end == runs ? "" : ",", block_at(x, y, z));
  apply("{\"do\": \"declare\", \"blocks\": {\"reeds\": \"open\"}}");
  apply("{\"do\": \"terrain\", \"at\": [-1, -1, -1], \"to\": [%d, 3, %d], \"runs\": [%s],"
        " \"palette\": [\"air\", \"grass\", \"wall\", \"reeds\"]}", WIDTH, DEPTH, runs);
}

static Mob *find(const char *id) {
  for (Mob *mob = mobs; mob < mobs + mob_count; mob++)
    if (strcmp(mob->id, id) == 0) return mob;
  return NULL;
}

static void add(const char *id, const char *kind, const double at[3]) {
  Mob mob = {.pose.at = {at[0], at[1], at[2]}};
  snprintf(mob.id, sizeof mob.id, "%s", id);
  snprintf(mob.kind, sizeof mob.kind, "%s", kind);
  // It may have been removed again since the event.
  bool is_there = petwright_entity(host, id, &mob.pose.entity) == PETWRIGHT_STATUS_OK;
  if (is_there && mob_count < MAX_MOBS) mobs[mob_count++] = mob;
}

static void spawn(const char *id, const char *kind, double x, double z) {
  apply("{\"do\": \"spawn\", \"id\": \"%s\", \"kind\": \"%s\", \"at\": [%f, 0, %f]}", id, kind, x, z);
  add(id, kind, (double[]){x, 0, z});
}

static bool try_step(double at[3], double dx, double dz) {
  if (block_at((int)floor(at[0] + dx), (int)floor(at[1]), (int)floor(at[2] + dz)) == WALL) return false;
  at[0] += dx;
  at[2] += dz;
  return true;
}

// The game's own steering, which sidesteps walls.
static void walk(void) {
  PetwrightPose moved[MAX_MOBS];
  bool is_blocked[MAX_MOBS] = {false}, has_ended[MAX_MOBS] = {false};
  size_t count = 0;
  for (int i = 0; i < mob_count; i++) {
    Goal *goal = &mobs[i].goal;
    if (!goal->is_set) continue;
    double *at = mobs[i].pose.at, dx = goal->x - at[0], dz = goal->z - at[2];
    double stride = goal->speed / 20, share = fmin(stride / hypot(dx, dz), 1);
    bool has_moved = try_step(at, dx * share, dz * share) || try_step(at, 0, stride);
    bool is_there = hypot(dx, dz) <= goal->within;
    is_blocked[i] = !is_there && !has_moved;
    has_ended[i] = is_there || !has_moved;
    moved[count++] = mobs[i].pose;
  }
  check(petwright_report_poses(host, moved, count, NULL));

  for (int i = 0; i < mob_count; i++) {
    if (!has_ended[i]) continue;
    mobs[i].goal.is_set = false;
    if (mobs[i].goal.is_intent)
      apply("{\"do\": \"arrive\", \"who\": \"%s\", \"intent\": %.0f, \"blocked\": %s}", mobs[i].id,
            mobs[i].goal.intent, is_blocked[i] ? "true" : "false");
  }
}

// The game's own rule: a creeper beside Ana blows up, unless a guard refuses.
static void light_fuses(void) {
  const double *ana = find("ana")->pose.at;
  for (Mob *mob = mobs; mob < mobs + mob_count; mob++) {
    if (strcmp(mob->kind, "creeper") != 0 || hypot(mob->pose.at[0] - ana[0], mob->pose.at[2] - ana[2]) >= 3) continue;
    bool allowed = apply("{\"do\": \"attempt\", \"what\": \"explode\", \"who\": \"%s\"}", mob->id);
    printf("%s %s\n", mob->id, allowed ? "explodes" : "may not explode");
    if (allowed) apply("{\"do\": \"remove\", \"who\": \"%s\"}", mob->id);
  }
}

static const char *text(const cJSON *event, const char *key) {
  const char *value = cJSON_GetStringValue(cJSON_GetObjectItem(event, key));
  return value ? value : "";
}

static double number(const cJSON *event, const char *key) {
  return cJSON_GetNumberValue(cJSON_GetObjectItem(event, key));
}

// Leaves `point` as it is if the event has none under this key.
static bool read_point(const cJSON *event, const char *key, double point[3]) {
  const cJSON *list = cJSON_GetObjectItem(event, key);
  if (!cJSON_IsArray(list)) return false;
  for (int i = 0; i < 3; i++) point[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(list, i));
  return true;
}

static void follow(const cJSON *event) {
  const char *name = text(event, "event");
  Mob *mob = find(text(event, "id"));
  double point[3];
  if (!mob) {
    if (strcmp(name, "spawn") != 0 || !read_point(event, "at", point)) return;
    add(text(event, "id"), text(event, "kind"), point);
  } else if (strcmp(name, "remove") == 0) {
    *mob = mobs[--mob_count];
  } else if (strcmp(name, "update") == 0) {
    read_point(event, "at", mob->pose.at);
  } else if (strcmp(name, "intent") == 0) {
    mob->goal.is_set = false;
    if (!read_point(event, "to", point)) return;
    mob->goal = (Goal){.is_set = true, .is_intent = true, .x = point[0], .z = point[2], .speed = number(event, "speed"),
                       .within = number(event, "within"), .intent = number(event, "intent")};
    intents_taken++;
  }
}

static void tick(void) {
  const PetwrightPose *poses;
  size_t count;
  check(petwright_tick_poses(host, &poses, &count));

  const char *json;
  for (check(petwright_next_event(host, &json)); json; check(petwright_next_event(host, &json))) {
    cJSON *event = cJSON_Parse(json);
    follow(event);
    cJSON_Delete(event);
  }

  for (size_t i = 0; i < count; i++)
    for (Mob *mob = mobs; mob < mobs + mob_count; mob++)
      if (mob->pose.entity == poses[i].entity) mob->pose = poses[i];
}

int main(int argc, char **argv) {
  if (petwright_abi_version() < PETWRIGHT_ABI_VERSION) {
    fprintf(stderr, "error: the petwright library is too old\n");
    return 1;
  }
  const char *mirror = argc > 1 && strcmp(argv[1], "--game-walks") == 0 ? "game-walks" : "host-walks";
  char settings[128];
  snprintf(settings, sizeof settings, "{\"mirror\": \"%s\", \"guests\": [\"pets\"], \"cache\": true}", mirror);
  check(petwright_new(settings, &host));
  send_terrain();

  spawn("ana", "player", 2.5, 1.5);
  spawn("lurker", "creeper", 22.5, 2.5);
  apply("{\"do\": \"set\", \"who\": \"ana\", \"to\": {\"permissions\": [\"petwright.pet.*\"]}}");
  check(petwright_call(host, "{\"guest\": \"pets\", \"command\": \"select\","
                             " \"args\": {\"player\": \"ana\", \"pet\": \"creeper\"}}", NULL));
  find("ana")->goal = (Goal){.is_set = true, .x = 20.5, .z = 3.5, .speed = 4, .within = 0.1};

  for (int step = 1; step <= 240; step++) {
    walk();
    if (step % 80 == 0) light_fuses();
    tick();
  }
  for (Mob *mob = mobs; mob < mobs + mob_count; mob++)
    printf("%s (%s) ends at %.1f %.1f\n", mob->id, mob->kind, mob->pose.at[0], mob->pose.at[2]);
  printf("the game took %d intents\n", intents_taken);
  check(petwright_stop(host, NULL));
  return 0;
}
