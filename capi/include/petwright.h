// petwright, a WebAssembly plugin host for game pets. `.ci/c-abi --write` generates this file from capi/src.
//
// Errors   A function that can fail returns a PetwrightStatus, and `petwright_error` then says why. It sets its
//          outputs to 0, false or NULL. No Rust panic leaves the library.
// Inputs   Text is UTF-8 and ends with a NUL. The library keeps no pointer that it is given. NULL is an error, except
//          where a function allows it. Any other pointer must be valid for the length of the call.
// Outputs  The library owns the text and the poses that it gives out, so never free or change them. They last until the
//          same thread calls the same function again, for any host, or ends.
// Hosts    End each host with `petwright_stop`. Its number is never used again.
// Threads  Any thread with 512 KiB of stack may call, and different hosts run at the same time. A host takes one call
//          at a time: a call that overlaps another does nothing, and returns PETWRIGHT_STATUS_BUSY.
// Process  The library starts threads and installs signal handlers, so never unload it.

#ifndef PETWRIGHT_H
#define PETWRIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header. It goes up by 1 with each release that adds to it, and none takes anything away.
#define PETWRIGHT_ABI_VERSION 1

// How a call went. A later release may add codes, and all but 0 are failures.
enum PetwrightStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  PETWRIGHT_STATUS_OK = 0,
  // A pointer, name or value makes no sense.
  PETWRIGHT_STATUS_INVALID = 1,
  // The entity isn't there.
  PETWRIGHT_STATUS_GONE = 2,
  // The caller may not do this.
  PETWRIGHT_STATUS_DENIED = 3,
  // It clashes with how things are now.
  PETWRIGHT_STATUS_CONFLICT = 4,
  // It is over a limit.
  PETWRIGHT_STATUS_LIMIT = 5,
  // The guest isn't loaded or isn't running, or something else that is needed can't be had.
  PETWRIGHT_STATUS_UNAVAILABLE = 6,
  // The guest trapped, or went over its fuel or memory.
  PETWRIGHT_STATUS_FAULTED = 7,
  // A guest's command returned an error.
  PETWRIGHT_STATUS_FAILED = 8,
  // No host has this number: it has been stopped, or was never made.
  PETWRIGHT_STATUS_NO_HOST = 9,
  // The host is in another call.
  PETWRIGHT_STATUS_BUSY = 10,
  // The library has a bug. The host is lost, and its number gives this code until it is stopped.
  PETWRIGHT_STATUS_PANICKED = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PetwrightStatus PetwrightStatus;
#else
typedef int32_t PetwrightStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A host, from `petwright_new` to `petwright_stop`. It is never 0.
typedef uint64_t PetwrightHost;

// An entity of one host, from its spawn to its removal. It is never 0. To any of the next 2,047 hosts, it is an
// entity that has been removed.
typedef uint64_t PetwrightEntity;

// Where an entity is.
typedef struct PetwrightPose {
  // Which entity it is.
  PetwrightEntity entity;
  // The middle of its feet: x, y and z.
  double at[3];
  // In degrees.
  double yaw;
} PetwrightPose;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, which must be at least PETWRIGHT_ABI_VERSION.
uint32_t petwright_abi_version(void);

// Says, for people, why this thread's last failed call failed. It is empty if none has, and lasts until another does.
const char *petwright_error(void);

// Makes a host and starts its guests. Compiling them can take seconds. `settings` is a JSON object with any of:
//
//   mirror  "host-walks" or "game-walks". Without it, the world is the host's own.
//   seed    Seeds every random stream. The default is 0.
//   guests  A list of built-in guests' names, and paths of .wasm files. The default is every built-in guest.
//   config  The config of each of those guests, by its name.
//   limits  The limits of each of those guests, by its name.
//   cache   A folder for compiled guests, or true for the user's cache folder. The default is no cache.
//   store   A SQLite file or a mysql:// URL. Without it, stored values end with the host.
PetwrightStatus petwright_new(const char *settings, PetwrightHost *host);

// Stops the guests, waits for their last writes to the store, and frees the host, unless it is in another call.
//
// `report` may be NULL. It gets a JSON object: `unsaved`, how many writes were lost, and `events`, those not yet read.
PetwrightStatus petwright_stop(PetwrightHost host, const char **report);

// Compiles and loads one more guest: a built-in one by its name, or a .wasm file by its path.
//
// `options` is NULL, or a JSON object with `config`, `limits` or both. The limits hold for the guest of that name from
// now on, even if this one won't load.
PetwrightStatus petwright_load(PetwrightHost host, const char *guest, const char *options);

// As `petwright_load`, from the `length` bytes of a .wasm file.
PetwrightStatus petwright_load_bytes(PetwrightHost host, const uint8_t *wasm, size_t length, const char *options);

// Does an action, written as a scenario's step, such as {"do": "quit", "who": "ana"}. One that fails changes nothing.
// In a mirror, a `terrain` action makes no `block` events, which would only repeat it.
//
// `allowed` may be NULL. It gets false if a guard refused an attempt, a guest took a click, or a move was passed over.
PetwrightStatus petwright_apply(PetwrightHost host, const char *action, bool *allowed);

// Runs a guest's command. `call` is a JSON object with `guest`, `command`, and any of `args`, `by` (the player who
// asks, or else the operator does) and `as` (the owner of what it registers).
//
// `result` may be NULL. It gets what the command returned, as JSON.
PetwrightStatus petwright_call(PetwrightHost host, const char *call, const char **result);

// Takes in what the store has brought back, adds 1 to the clock, moves the world on, and ticks each guest. Call it, or
// `petwright_tick_poses`, 20 times for each second of game time. A guest's fault is an event, and not an error.
PetwrightStatus petwright_tick(PetwrightHost host);

// As `petwright_tick`, for a mirror only. The entities that moved or turned come back as `count` poses, and not as
// `at` and `yaw` in `update` events. One that is new or has changed world still has them in its `update`.
PetwrightStatus petwright_tick_poses(PetwrightHost host, const struct PetwrightPose **poses, size_t *count);

// Tells a mirror where the game's entities are now. `poses` may be NULL if `count` is 0. A number that isn't finite, a
// place outside the world or an entity of 0 is an error, and then nothing changes.
//
// `took_all` may be NULL. It gets false if any was passed over, because it is gone or a guest has just moved it.
PetwrightStatus petwright_report_poses(PetwrightHost host,
                                       const struct PetwrightPose *poses,
                                       size_t count,
                                       bool *took_all);

// Takes the oldest event that hasn't been read, as a JSON object, or NULL if there is none. Events pile up until read.
PetwrightStatus petwright_next_event(PetwrightHost host, const char **event);

// Finds the entity that has this id. If none has, it returns PETWRIGHT_STATUS_GONE.
PetwrightStatus petwright_entity(PetwrightHost host, const char *id, PetwrightEntity *entity);

// Gives an entity's id, as plain text. If it has been removed, it returns PETWRIGHT_STATUS_GONE.
PetwrightStatus petwright_id(PetwrightHost host, PetwrightEntity entity, const char **id);

// Gives an entity's id, kind, place and attributes, as a JSON object. If none has this id, it returns
// PETWRIGHT_STATUS_GONE.
PetwrightStatus petwright_state(PetwrightHost host, const char *id, const char **state);

// Gives what the guests offer to players, as a JSON object of `commands`, `blocks`, `items` and `looks`.
PetwrightStatus petwright_catalogue(PetwrightHost host, const char **catalogue);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PETWRIGHT_H */
