// Checks the library's rules, and gives each function what it must refuse. It runs in the host's fixtures folder.

#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "petwright.h"

#define JSON(...) #__VA_ARGS__
#define NOT_UTF8 "{\"\xff\": 1}"
#define SMALL_GUEST "mods-v1/mods/off.wasm"
#define EXPECT(fact) expect(fact, __LINE__)
#define OK(call) EXPECT((call) == PETWRIGHT_STATUS_OK)
#define FAILS(call, status, words) EXPECT((call) == PETWRIGHT_STATUS_##status && strstr(petwright_error(), words))

static _Atomic int failures;

static void expect(bool fact, int line) {
  if (fact) return;
  fprintf(stderr, "rules.c:%d failed; the last error was: %s\n", line, petwright_error());
  failures++;
}

static PetwrightHost host_with_ana(const char *settings) {
  PetwrightHost host;
  OK(petwright_new(settings, &host));
  OK(petwright_apply(host, JSON({"do": "spawn", "id": "ana", "kind": "player", "at": [1, 0, 1]}), NULL));
  return host;
}

static PetwrightHost mirror_with_ana(void) { return host_with_ana(JSON({"mirror": "host-walks", "guests": []})); }

static bool state_has(PetwrightHost host, const char *id, const char *words) {
  const char *state;
  return petwright_state(host, id, &state) == PETWRIGHT_STATUS_OK && strstr(state, words);
}

static bool has_event(PetwrightHost host, const char *words) {
  const char *event;
  while (petwright_next_event(host, &event) == PETWRIGHT_STATUS_OK && event)
    if (strstr(event, words)) return true;
  return false;
}

static void bad_settings(void) {
  PetwrightHost host = 99;
  FAILS(petwright_new(NULL, &host), INVALID, "`settings` is null");
  EXPECT(host == 0);
  FAILS(petwright_new("{}", NULL), INVALID, "`host` is null");
  FAILS(petwright_new(NOT_UTF8, &host), INVALID, "UTF-8");
  FAILS(petwright_new("", &host), INVALID, "JSON object");
  FAILS(petwright_new("[]", &host), INVALID, "JSON object");
  FAILS(petwright_new("{", &host), INVALID, "line 1");
  FAILS(petwright_new(JSON({"sead": 1}), &host), INVALID, "sead");
  FAILS(petwright_new(JSON({"seed": -1}), &host), INVALID, "-1");
  FAILS(petwright_new(JSON({"mirror": "dances"}), &host), INVALID, "game-walks");
  FAILS(petwright_new(JSON({"cache": 3}), &host), INVALID, "`cache`");
  FAILS(petwright_new(JSON({"cache": "README.md/cache"}), &host), UNAVAILABLE, "README.md");
  FAILS(petwright_new(JSON({"guests": ["pest"]}), &host), INVALID, "pets");
  FAILS(petwright_new(JSON({"guests": ["nowhere.wasm"]}), &host), INVALID, "nowhere.wasm");
  FAILS(petwright_new("{\"guests\": [\"a\\u0000.wasm\"]}", &host), INVALID, ".wasm");
  FAILS(petwright_new("{\"guests\": [\"" SMALL_GUEST "\", \"" SMALL_GUEST "\"]}", &host), CONFLICT, "off");
  FAILS(petwright_new(JSON({"guests": [], "config": {"pest": {}}}), &host), INVALID, "`config` names `pest`");
  FAILS(petwright_new(JSON({"guests": [], "limits": {"pest": {}}}), &host), INVALID, "`limits` names `pest`");
  FAILS(petwright_new(JSON({"limits": {"pets": {"feul": 1}}}), &host), INVALID, "feul");
  FAILS(petwright_new(JSON({"guests": ["pets"], "cache": true, "config": {"pets": {"dialog": 1}}}), &host), INVALID,
        "dialog");
  FAILS(petwright_new(JSON({"guests": [], "store": "no-such-folder/pets.db"}), &host), INVALID, "no-such-folder");
  EXPECT(host == 0);
}

static void bad_guests(void) {
  PetwrightHost host = mirror_with_ana();
  FAILS(petwright_load(host, NULL, NULL), INVALID, "`guest` is null");
  FAILS(petwright_load(host, NOT_UTF8, NULL), INVALID, "`guest` isn't UTF-8");
  FAILS(petwright_load(host, "README.md", NULL), INVALID, "not a WebAssembly file");
  FAILS(petwright_load(host, SMALL_GUEST, NOT_UTF8), INVALID, "`options` isn't UTF-8");
  FAILS(petwright_load(host, SMALL_GUEST, "{"), INVALID, "`options`");
  FAILS(petwright_load(host, SMALL_GUEST, JSON({"limit": {}})), INVALID, "`limit`");
  OK(petwright_load(host, SMALL_GUEST, NULL));
  FAILS(petwright_load(host, SMALL_GUEST, NULL), CONFLICT, "off");

  const uint8_t cut_short[] = {0, 'a', 's', 'm', 1, 0, 0, 0, 1, 9};
  FAILS(petwright_load_bytes(host, NULL, 8, NULL), INVALID, "`wasm` is null");
  FAILS(petwright_load_bytes(host, NULL, 0, NULL), INVALID, "not a WebAssembly file");
  FAILS(petwright_load_bytes(host, cut_short, SIZE_MAX, NULL), INVALID, "can't have");
  FAILS(petwright_load_bytes(host, cut_short, sizeof cut_short, NULL), INVALID, "end");
  FAILS(petwright_load_bytes(host, cut_short, sizeof cut_short, NOT_UTF8), INVALID, "UTF-8");
  FAILS(petwright_load_bytes(host, cut_short, sizeof cut_short, "7"), INVALID, "JSON object");
  OK(petwright_stop(host, NULL));
}

static void guests_get_their_config_and_limits(void) {
  PetwrightHost host = host_with_ana(JSON({"guests": ["pets"], "cache": true, "limits": {"pets": {"fuel": 10}}}));
  EXPECT(has_event(host, "\"faulted\""));
  FAILS(petwright_call(host, JSON({"guest": "pets", "command": "purge"}), NULL), UNAVAILABLE, "pets");
  OK(petwright_stop(host, NULL));

  host = host_with_ana(JSON({"guests": [], "cache": true}));
  FAILS(petwright_load(host, "pets", JSON({"config": {"dialog": 1}})), INVALID, "dialog");
  OK(petwright_load(host, "pets", JSON({"limits": {"fuel": 10}})));
  EXPECT(has_event(host, "\"faulted\""));
  OK(petwright_stop(host, NULL));
}

static void give_ana_a_fox(PetwrightHost host) {
  OK(petwright_apply(host, JSON({"do": "set", "who": "ana", "to": {"permissions": ["petwright.pet.*"]}}), NULL));
  OK(petwright_call(host, JSON({"guest": "pets", "command": "select", "args": {"pet": "fox"}, "by": "ana"}), NULL));
}

static char *fox_after_strolling(const char *settings) {
  PetwrightHost host = host_with_ana(settings);
  give_ana_a_fox(host);
  for (int tick = 0; tick < 2000; tick++) OK(petwright_tick(host));
  const char *state;
  OK(petwright_state(host, "ana/pet", &state));
  OK(petwright_stop(host, NULL));
  return strdup(state);
}

static void a_run_follows_its_seed(void) {
  char *first = fox_after_strolling(JSON({"guests": ["pets"], "cache": true, "seed": 1}));
  char *again = fox_after_strolling(JSON({"guests": ["pets"], "cache": true, "seed": 1}));
  char *other = fox_after_strolling(JSON({"guests": ["pets"], "cache": true, "seed": 2}));
  EXPECT(strcmp(first, again) == 0 && strcmp(first, other) != 0);
  free(first);
  free(again);
  free(other);
}

static void a_guest_hears_who_calls(void) {
  PetwrightHost host = host_with_ana(JSON({"guests": ["v1/guests/partner.wasm"]}));
  const char *caller;
  OK(petwright_call(host, JSON({"guest": "partner", "command": "caller", "as": "my-game"}), &caller));
  EXPECT(caller && strstr(caller, "my-game"));
  OK(petwright_stop(host, NULL));
}

static void bad_actions_and_calls(void) {
  PetwrightHost host = host_with_ana(JSON({"guests": ["pets"], "cache": true}));
  bool allowed = true;
  FAILS(petwright_apply(host, NULL, &allowed), INVALID, "`action` is null");
  EXPECT(!allowed);
  FAILS(petwright_apply(host, NOT_UTF8, NULL), INVALID, "UTF-8");
  FAILS(petwright_apply(host, "{} {}", NULL), INVALID, "not valid JSON");
  FAILS(petwright_apply(host, JSON({"do": "dance"}), NULL), INVALID, "dance");
  FAILS(petwright_apply(host, JSON({"do": "remove", "who": "rex"}), NULL), GONE, "rex");
  FAILS(petwright_apply(host, JSON({"do": "teleport", "who": "ana", "to": [NaN, 0, 0]}), NULL), INVALID, "JSON");
  FAILS(petwright_apply(host, JSON({"do": "teleport", "who": "ana", "to": [1e999, 0, 0]}), NULL), INVALID, "too large");
  FAILS(petwright_apply(host, JSON({"do": "spawn", "id": "ana", "kind": "cat", "at": [0, 0, 0]}), NULL), CONFLICT,
        "ana");

  static char deep[100000] = "{\"do\": ";
  memset(deep + 7, '[', sizeof deep - 8);
  FAILS(petwright_apply(host, deep, NULL), INVALID, "deep");

  const char *result = "stale";
  FAILS(petwright_call(host, NULL, &result), INVALID, "`call` is null");
  EXPECT(result == NULL);
  FAILS(petwright_call(host, NOT_UTF8, NULL), INVALID, "UTF-8");
  FAILS(petwright_call(host, "{", NULL), INVALID, "`call`");
  FAILS(petwright_call(host, JSON({"guest": "pets"}), NULL), INVALID, "`command`");
  FAILS(petwright_call(host, JSON({"guest": "pets", "command": "purge", "player": "ana"}), NULL), INVALID, "`player`");
  FAILS(petwright_call(host, JSON({"guest": "life", "command": "adopt"}), NULL), UNAVAILABLE, "life");
  FAILS(petwright_call(host, JSON({"guest": "pets", "command": "purge", "by": "ana"}), NULL), DENIED, "admin");
  OK(petwright_stop(host, NULL));
}

static void bad_questions(void) {
  PetwrightHost host = mirror_with_ana();
  PetwrightEntity ana, entity;
  const char *text;
  OK(petwright_entity(host, "ana", &ana));
  FAILS(petwright_entity(host, NULL, &entity), INVALID, "`id` is null");
  FAILS(petwright_entity(host, NOT_UTF8, &entity), INVALID, "UTF-8");
  FAILS(petwright_entity(host, "ana", NULL), INVALID, "`entity` is null");
  FAILS(petwright_entity(host, "rex", &entity), GONE, "rex");
  FAILS(petwright_state(host, NULL, &text), INVALID, "`id` is null");
  FAILS(petwright_state(host, NOT_UTF8, &text), INVALID, "UTF-8");
  FAILS(petwright_state(host, "ana", NULL), INVALID, "`state` is null");
  FAILS(petwright_state(host, "rex", &text), GONE, "rex");
  FAILS(petwright_catalogue(host, NULL), INVALID, "`catalogue` is null");
  FAILS(petwright_next_event(host, NULL), INVALID, "`event` is null");
  EXPECT(has_event(host, "\"spawn\""));
  FAILS(petwright_id(host, ana, NULL), INVALID, "`id` is null");
  FAILS(petwright_id(host, 0, &text), INVALID, "is 0");
  FAILS(petwright_id(host, UINT64_MAX, &text), GONE, "handle");

  // A new entity of the same id is another entity.
  OK(petwright_apply(host, JSON({"do": "remove", "who": "ana"}), NULL));
  OK(petwright_apply(host, JSON({"do": "spawn", "id": "ana", "kind": "player", "at": [1, 0, 1]}), NULL));
  FAILS(petwright_id(host, ana, &text), GONE, "handle");
  bool took_all = true;
  PetwrightPose stale[] = {{ana, {5, 0, 5}, 0}, {UINT64_MAX, {5, 0, 5}, 0}};
  OK(petwright_report_poses(host, stale, 2, &took_all));
  EXPECT(!took_all && state_has(host, "ana", "[1,0,1]"));
  OK(petwright_stop(host, NULL));
}

static void a_handle_from_another_host(void) {
  PetwrightHost first = mirror_with_ana(), second = mirror_with_ana();
  PetwrightEntity ana;
  const char *text;
  OK(petwright_entity(first, "ana", &ana));
  FAILS(petwright_id(second, ana, &text), GONE, "handle");
  bool took_all = true;
  PetwrightPose pose = {ana, {5, 0, 5}, 0};
  OK(petwright_report_poses(second, &pose, 1, &took_all));
  EXPECT(!took_all && !state_has(second, "ana", "[5,0,5]"));
  OK(petwright_stop(first, NULL));
  OK(petwright_stop(second, NULL));
}

static void bad_poses(void) {
  PetwrightHost host = mirror_with_ana();
  PetwrightEntity ana;
  OK(petwright_entity(host, "ana", &ana));
  const PetwrightPose good = {ana, {5, 0, 5}, 0};
  const PetwrightPose bad[] = {
      {ana, {NAN, 0, 0}, 0}, {ana, {0, INFINITY, 0}, 0}, {ana, {0, 0, 1e300}, 0},
      {ana, {0, 0, 0}, NAN}, {0, {0, 0, 0}, 0},
  };
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    EXPECT(petwright_report_poses(host, (PetwrightPose[]){good, bad[i]}, 2, NULL) == PETWRIGHT_STATUS_INVALID);
    EXPECT(state_has(host, "ana", "[1,0,1]"));
  }
  FAILS(petwright_report_poses(host, NULL, 1, NULL), INVALID, "`poses` is null");
  FAILS(petwright_report_poses(host, (const void *)((const char *)bad + 1), 1, NULL), INVALID, "aligned");
  FAILS(petwright_report_poses(host, &good, SIZE_MAX / 8, NULL), INVALID, "can't have");
  OK(petwright_report_poses(host, NULL, 0, NULL));

  const PetwrightPose *poses = &good;
  size_t count = 9;
  FAILS(petwright_tick_poses(host, NULL, &count), INVALID, "`poses` is null");
  FAILS(petwright_tick_poses(host, &poses, NULL), INVALID, "`count` is null");
  EXPECT(poses == NULL && count == 0 && !has_event(host, "\"update\""));
  OK(petwright_stop(host, NULL));

  host = host_with_ana(JSON({"guests": []}));
  OK(petwright_entity(host, "ana", &ana));
  FAILS(petwright_report_poses(host, &(PetwrightPose){ana, {5, 0, 5}, 0}, 1, NULL), INVALID, "mirror");
  FAILS(petwright_tick_poses(host, &poses, &count), INVALID, "mirror");
  OK(petwright_stop(host, NULL));
}

static void every_function_refuses(PetwrightHost host, const char *words) {
  const char *text;
  const PetwrightPose *poses;
  size_t count;
  PetwrightEntity entity;
  FAILS(petwright_load(host, SMALL_GUEST, NULL), NO_HOST, words);
  FAILS(petwright_load_bytes(host, NULL, 0, NULL), NO_HOST, words);
  FAILS(petwright_apply(host, JSON({"do": "remove", "who": "ana"}), NULL), NO_HOST, words);
  FAILS(petwright_call(host, JSON({"guest": "pets", "command": "purge"}), NULL), NO_HOST, words);
  FAILS(petwright_tick(host), NO_HOST, words);
  FAILS(petwright_tick_poses(host, &poses, &count), NO_HOST, words);
  FAILS(petwright_report_poses(host, NULL, 0, NULL), NO_HOST, words);
  FAILS(petwright_next_event(host, &text), NO_HOST, words);
  FAILS(petwright_entity(host, "ana", &entity), NO_HOST, words);
  FAILS(petwright_id(host, 1, &text), NO_HOST, words);
  FAILS(petwright_state(host, "ana", &text), NO_HOST, words);
  FAILS(petwright_catalogue(host, &text), NO_HOST, words);
  FAILS(petwright_stop(host, NULL), NO_HOST, words);
}

static void bad_hosts(void) {
  PetwrightHost stopped = mirror_with_ana();
  OK(petwright_stop(stopped, NULL));
  PetwrightHost newer = mirror_with_ana();
  every_function_refuses(stopped, "has been stopped");
  every_function_refuses(0, "was never made");
  every_function_refuses(UINT64_MAX, "was never made");
  OK(petwright_stop(newer, NULL));
}

static void results_outlast_other_calls_and_the_host(void) {
  PetwrightHost host = mirror_with_ana();
  const char *event, *state, *id, *report;
  PetwrightEntity ana;
  OK(petwright_apply(host, JSON({"do": "spawn", "id": "rex", "kind": "wolf", "at": [0, 0, 0]}), NULL));
  OK(petwright_next_event(host, &event));
  OK(petwright_entity(host, "ana", &ana));
  OK(petwright_id(host, ana, &id));
  OK(petwright_state(host, id, &state));
  OK(petwright_stop(host, &report));
  EXPECT(strstr(event, "\"ana\"") && strcmp(id, "ana") == 0 && strstr(state, "\"player\""));
  EXPECT(strstr(report, "\"rex\"") && !strstr(report, "\"ana\""));
}

enum { TICKS_EACH = 2000 };

static void *tick_when_free(void *host) {
  EXPECT(*petwright_error() == '\0');
  for (int ticked = 0; ticked < TICKS_EACH;) {
    PetwrightStatus status = petwright_tick(*(PetwrightHost *)host);
    if (status == PETWRIGHT_STATUS_BUSY) continue;
    OK(status);
    ticked++;
  }
  return NULL;
}

static void *tick_until_stopped(void *host) {
  PetwrightStatus status;
  do status = petwright_tick(*(PetwrightHost *)host);
  while (status == PETWRIGHT_STATUS_OK || status == PETWRIGHT_STATUS_BUSY);
  FAILS(status, NO_HOST, "has been stopped");
  return NULL;
}

static pthread_t start_with_least_stack(void *(*work)(void *), PetwrightHost *host) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512 << 10);
  EXPECT(pthread_create(&thread, &attributes, work, host) == 0);
  pthread_attr_destroy(&attributes);
  return thread;
}

static void two_threads_share_a_host(void) {
  PetwrightHost host = host_with_ana(JSON({"guests": ["pets"], "cache": true}));
  give_ana_a_fox(host);
  pthread_t one = start_with_least_stack(tick_when_free, &host), other = start_with_least_stack(tick_when_free, &host);
  pthread_join(one, NULL);
  pthread_join(other, NULL);

  // No tick that was refused counted, and none that was taken was lost.
  char now[32];
  snprintf(now, sizeof now, "\"tick\":%d,\"event\":\"remove\"", 2 * TICKS_EACH);
  OK(petwright_apply(host, JSON({"do": "remove", "who": "ana"}), NULL));
  EXPECT(has_event(host, now));

  one = start_with_least_stack(tick_until_stopped, &host);
  PetwrightStatus status;
  do status = petwright_stop(host, NULL);
  while (status == PETWRIGHT_STATUS_BUSY);
  OK(status);
  pthread_join(one, NULL);
}

static void a_mirror_does_not_repeat_terrain(void) {
  const char *lawn = JSON({"do": "terrain", "at": [0, 0, 0], "to": [1, 0, 0], "palette": ["moss"], "runs": [[2, 0]]});
  PetwrightHost mirror = mirror_with_ana(), own = host_with_ana(JSON({"guests": []}));
  OK(petwright_apply(mirror, lawn, NULL));
  OK(petwright_apply(own, lawn, NULL));
  EXPECT(!has_event(mirror, "moss") && has_event(own, "moss"));
  OK(petwright_stop(mirror, NULL));
  OK(petwright_stop(own, NULL));
}

int main(void) {
  bad_settings();
  bad_guests();
  guests_get_their_config_and_limits();
  a_run_follows_its_seed();
  a_guest_hears_who_calls();
  bad_actions_and_calls();
  a_mirror_does_not_repeat_terrain();
  bad_questions();
  a_handle_from_another_host();
  bad_poses();
  bad_hosts();
  results_outlast_other_calls_and_the_host();
  two_threads_share_a_host();
  return failures > 0;
}
