/* The memory that scn shares with the recorder, the part of it that is loaded into a JVM.
 *
 * The recorder says which libjvm.so is being loaded, and waits. scn answers with a plan, which the
 * recorder carries out. From then on the recorder writes messages to a ring, and scn reads them.
 * Only scn knows what a hooked function or its arguments mean. */
#ifndef SCN_RECORD_CHANNEL_H
#define SCN_RECORD_CHANNEL_H

#include "hotspot/layout.h"

#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Holds the path of the channel. */
#define CHANNEL_VARIABLE "SCN_RECORDER"

enum {
  MOST_HOOKS = 48,
  MOST_JVM_TAGS = 64,
  MOST_FIGURE_WORDS = 1024,
  MOST_BASELINE_BYTES = 16384,
  ARGUMENT_COUNT = 6,
  TEXT_WORDS = 16,
  MOST_JUMP_BYTES = 5,
  STUB_AREA_BYTES = 8192,
  RING_WORDS = 1 << 19,
  NO_HOOK = 0xff,
};

enum hook_flag {
  HOOK_SENDS_BEFORE = 1 << 0, /* with the next, the calls that run one at a time */
  HOOK_SENDS_AFTER = 1 << 1,
  HOOK_SENDS_FIGURES = 1 << 2,
  HOOK_DELAYS_FIGURES = 1 << 3, /* until it returns; other calls go on */
  HOOK_CHANGES_ARENAS = 1 << 4,
  HOOK_WAITS = 1 << 5,       /* until scn has dealt with the call */
  HOOK_MAY_PROBE = 1 << 6,   /* its thread could make a report here */
  HOOK_ENDS_THE_JVM = 1 << 7 /* the same, for the last time */
};

struct hook {
  uintptr_t function, moved_function;
  unsigned char jump[MOST_JUMP_BYTES];
  size_t jump_bytes;
  unsigned flags;
  unsigned stack_argument, text_argument; /* counted from 1; 0 is none */
};

struct table {
  uintptr_t address;
  size_t bytes;
};

/* Addresses are the JVM's. One that is 0 turns off what needs it. */
struct plan {
  struct hook hooks[MOST_HOOKS];
  size_t hook_count;
  unsigned char stubs[STUB_AREA_BYTES];
  uintptr_t level, level_flag;
  struct table malloc_counters, mmap_counters;
  size_t tag_count, counter_words;
  bool follows_arenas;
  uintptr_t add_file_figures;
  struct table baseline;
  uintptr_t take_baseline, is_started;
};

enum message_kind {
  MESSAGE_CALL,         /* followed by its call stack or its text, if it has one */
  MESSAGE_ARENA_CHANGE, /* arguments: the tag, bytes, arenas */
  MESSAGE_FIGURES,      /* argument: the level. Followed by the malloc and the mmap counters */
  MESSAGE_BEFORE_PROBE,
  MESSAGE_AFTER_PROBE,
  MESSAGE_LAST_PROBE,
  MESSAGE_EXIT,
};

struct message {
  uint8_t kind;
  uint8_t hook, outer_hook; /* the second is the hooked call that this one was made in */
  uint32_t following_words;
  uint64_t arguments[ARGUMENT_COUNT], result;
};

enum channel_state { CHANNEL_FREE, CHANNEL_TAKEN, CHANNEL_ASKS, CHANNEL_OPEN, CHANNEL_CLOSED };

struct channel {
  pthread_mutex_t scn_lives;    /* held by scn, and robust, so that its death shows */
  char recorder_path[PATH_MAX]; /* as it stands in LD_PRELOAD */
  sem_t bell;                   /* wakes scn */
  _Atomic enum channel_state state;
  atomic_bool holds_jvm; /* keeps a JVM that is ending alive */

  pid_t jvm_pid;
  char library_path[PATH_MAX];
  uintptr_t load_bias, stub_area, interceptor;

  struct plan plan;

  _Alignas(64) _Atomic uint64_t words_written;
  _Alignas(64) _Atomic uint64_t words_read;
  _Alignas(64) uint64_t ring[RING_WORDS];
};

#endif
