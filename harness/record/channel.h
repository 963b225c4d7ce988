/* The memory that scn shares with the recorder, the part of it that is loaded into a JVM.
 *
 * The recorder says which libjvm.so is being loaded, and waits. scn answers with a plan, which the
 * recorder carries out. From then on the recorder writes messages to a ring, and scn reads them.
 * Only scn knows what a hooked function or its arguments mean. The ring serves one JVM at a time.
 */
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

/* Holds the channel's id. It is System V memory, which `ulimit -f` does not limit. */
#define CHANNEL_VARIABLE "SCN_RECORDER"

enum {
  MOST_HOOKS = 48,
  MOST_JVM_TAGS = 64,
  MOST_FIGURE_WORDS = 1024,
  MOST_REPORT_WORDS = 4096,
  ARGUMENT_COUNT = 6,
  TEXT_WORDS = 16,
  MOST_JUMP_BYTES = 5,
  STUB_AREA_BYTES = 8192,
  RING_WORDS = 1 << 19,
  NO_HOOK = 0xff,
};

enum hook_flag {
  /* These two send the call before or after it is made, and no other such call runs meanwhile. */
  HOOK_SENDS_BEFORE = 1 << 0,
  HOOK_SENDS_AFTER = 1 << 1,
  /* These three send it too, but other calls go on, so the function may take HotSpot's locks. */
  HOOK_NOTES_ENTRY = 1 << 2,
  HOOK_NOTES_RETURN = 1 << 3,
  HOOK_NOTES_NEW_STACK = 1 << 4, /* only if its call stack or its tag is new */
  HOOK_SENDS_FIGURES = 1 << 5,
  HOOK_DELAYS_FIGURES = 1 << 6, /* no figures are sent while it runs */
  HOOK_CHANGES_ARENAS = 1 << 7,
  HOOK_MAY_PROBE = 1 << 8,              /* its thread can take a report for the audit here */
  HOOK_ENDS_THE_JVM = 1 << 9,           /* its thread takes the audit's last report here */
  HOOK_IS_LEFT_OUT_OF_PROBES = 1 << 10, /* in those reports it just returns 0 */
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
  uintptr_t new_stream, write_report, is_started, map_lock;
  uintptr_t mmap_slot, munmap_slot, exit_slot; /* where libjvm.so keeps these imports */
};

enum message_kind {
  MESSAGE_CALL,         /* followed by its call stack or its text, if it has one */
  MESSAGE_ARENA_CHANGE, /* arguments: the tag, bytes, arenas */
  MESSAGE_FIGURES,      /* argument: the level. Followed by the malloc and the mmap counters */
  MESSAGE_ARENAS_OUT_OF_ORDER,
  MESSAGE_MAP,   /* arguments: address, bytes, flags, descriptor, access. Then a call stack */
  MESSAGE_UNMAP, /* arguments: address, bytes */
  MESSAGE_BEFORE_PROBE,
  MESSAGE_AFTER_PROBE, /* argument: whether it is the last. Followed by the report's text */
  MESSAGE_EXIT,
};

struct message {
  uint8_t kind;
  uint8_t hook, outer_hook; /* the second is the hooked call that this one was made in */
  bool lacks_map_lock;
  uint32_t following_words;
  uint64_t arguments[ARGUMENT_COUNT];
  uint64_t result; /* until the function has returned, an address in its thread's stack */
  pid_t thread;
};
enum { MESSAGE_WORDS = sizeof(struct message) / sizeof(uint64_t) };

enum answer { ANSWER_FOLLOW_THE_PLAN, ANSWER_GO_ALONE, ANSWER_STOP };

struct channel {
  pthread_mutex_t scn_lives;    /* held by scn, and robust, so that its death shows */
  char recorder_path[PATH_MAX]; /* as it stands in LD_PRELOAD */
  sem_t bell;                   /* wakes scn */
  atomic_bool is_open;          /* to the JVM that has the ring */
  atomic_bool holds_jvm;        /* keeps a JVM that is ending alive */

  /* A new JVM locks `door`, fills in the rest, and sets `asker`. scn clears it as it answers. */
  pthread_mutex_t door;
  _Atomic pid_t asker;
  char library_path[PATH_MAX];
  uintptr_t load_bias, stub_area, interceptor;
  enum answer answer;
  struct plan plan;

  _Alignas(64) _Atomic uint64_t words_written;
  _Alignas(64) _Atomic uint64_t words_read;
  _Alignas(64) uint64_t ring[RING_WORDS];
};

#endif
