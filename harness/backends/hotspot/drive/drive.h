/* What the files of the driver share, file by file. */
#ifndef SCN_HOTSPOT_DRIVE_DRIVE_H
#define SCN_HOTSPOT_DRIVE_DRIVE_H

#include "hotspot/loaded.h"
#include "patch/redirect.h"
#include "replay/backend.h"

#include <pthread.h>

/* HotSpot's tracker is global, so a process replays one scenario, on one backend. */
extern struct backend driver;

/* Each runs inside a guarded call. */
typedef struct step_result verb_function(const struct step *step);

/* Only the profile can make a step a skip. A build that lacks what its profile has goes on to the
 * missing symbol, and the step fails with its name. */
static inline bool release_lacks(nmt_feature feature, enum binding binding) {
  return !nmt_profile_has(driver.profile, feature) && !is_bound(binding);
}

static inline bool is_tracking(void) { return driver.scenario->level != NMT_LEVEL_OFF; }

extern const struct redirection c_heap_redirections[], command_redirections[], guard_redirections[],
    lock_rules_redirections[], os_memory_redirections[], rest_of_jvm_redirections[],
    stack_pages_redirections[], streams_redirections[], threads_redirections[];

/* driver.c */
/* Runs the step in a guarded call, and says how that ended. */
struct step_result run_guarded(const struct step *step);

/* start.c */
/* It starts the tracker too, unless the scenario has a `start-tracking`. */
void start_scenario(void);
void start_tracker(void);
/* `tag` is as an op has it: one of nmt_tag, the total, or one of the scenario's own. */
bool library_has_tag(int tag);
word tag_number(int tag);

/* guard.c */
#define OUT_OF_MEMORY "out of memory" /* in the message of HotSpot's fatal error for that */
#define ASSERTION "assert("           /* in that of a failed assertion */

enum ending_kind {
  RETURNED,
  ENDED_IN_FATAL_ERROR,
  ENDED_IN_CRASH,
  ENDED_FOR_LACK, /* of a symbol that this build need not have, or of something like it */
};

/* Its texts last until this thread's next guarded call. */
struct ending {
  enum ending_kind kind;
  const char *message;
  const char *console; /* what the library printed to its tty meanwhile */
};

void guard_start(void);
struct ending guarded(void (*work)(void *), void *argument);
/* Between steps. `is_alone` says that no other thread is in a step that is meant to print there. */
void empty_console(bool is_alone);
/* Ends the guarded call. */
G_NORETURN G_GNUC_PRINTF(1, 2) void stop_for_lack(const char *format, ...);
/* While this is on, the thread passes over HotSpot's ShouldNotReachHere. */
void tolerate_unreachable(bool on);

/* streams.c */
struct stream {
  word object[OBJECT_WORDS];
  char *text;
};

/* Empties the stream, which is all zeros at first, and returns its outputStream*. `capacity` is the
 * same each time. The buffer lasts as long as the process. */
word stream_open(struct stream *stream, size_t capacity);
void add_message(const char *text);
/* Moves the messages so far to `text`, one a line. */
void take_messages(GString *text);

/* threads.c */
/* Once, in the server. */
void threads_prepare(void);
/* This thread's Thread, which the first call makes. */
word current_thread(void);
/* After a jump out of the library, which runs no destructors. */
void release_locks(bool library_locked_regions);
void lock_regions(void);
void unlock_regions(void);
void lock_files(void);
void unlock_files(void);

/* rest_of_jvm.c */
/* Before each step: this thread's stack walks find `site`, or nothing below detail level. */
void rest_of_jvm_step(const nmt_stack *site);
/* That site, as a NativeCallStack that lasts until this thread's next call of this. */
word native_stack(void);
/* A release that does not report a figure has no place for it, and ignores it. */
void set_classes(word instances, word arrays);
void set_metaspace(size_t space, const struct metaspace_figures *figures);
void set_readonly_bytes(word bytes);

/* c_heap.c */
/* This thread's heap operation takes its memory from the backend's heap. */
void begin_heap_operation(const struct step *step);
/* May be called when none has begun. */
void end_heap_operation(void);
/* Whether the one that began last on this thread asked its heap for memory. */
bool heap_was_asked(void);
/* Runs Thread's constructor, with memory that is not counted. */
void construct_thread(word *thread);
/* The nth of this thread's allocations for the library itself fails, counting from now. 0: none. */
void fail_own_allocation(uint64_t nth);
/* What is left of that count. 0 once the allocation has failed. */
uint64_t own_allocations_left(void);

/* blocks.c */
verb_function drive_malloc, drive_realloc, drive_free, drive_zero_fill, drive_limit;
/* Why a limit or a malloc figure of this tag would mean nothing here, or NULL. */
const char *obstacle_to_own_memory(int tag);
/* Ends a heap operation. `memory` is what HotSpot returned for the step's bytes. */
nmt_status end_allocating(const struct step *step, word memory);

/* arenas.c */
verb_function drive_arena, drive_arena_alloc, drive_arena_mark, drive_arena_rollback;
verb_function drive_arena_destroy, drive_arena_adjust, drive_pool_clean;
/* Probes a throwaway arena. The chunk pools must exist. */
bool find_arena_layout(GError **error);
struct arena_position *arena_position(word *arena);

/* regions.c */
verb_function drive_reserve, drive_commit, drive_uncommit, drive_release, drive_retag, drive_split;
verb_function drive_thread_start, drive_thread_end, drive_file, drive_file_alloc, drive_file_free;
/* Appends a struct extent for each region. */
void collect_regions(GArray *extents);
/* 0 if the address is not reserved. */
size_t bytes_to_region_end(uintptr_t address);

/* stack_pages.c */
verb_function drive_touch;
/* From now on, each of the library's calls of mincore fails with this errno. */
void fail_mincore(int error);
bool has_mincore_failed(void);
/* For a range that is given back. */
void forget_touched_pages(word address, word bytes);

/* os_memory.c */
verb_function drive_os_reserve;
/* `function` is os::commit_memory, uncommit_memory or release_memory. */
struct step_result change_pages(enum binding function, const struct step *step);
/* Appends a struct extent for each mapping that the kernel has for this process. */
void collect_mappings(GArray *extents);

/* counters.c */
void counters_start(void);
/* Before each step. */
void counters_may_change(void);
/* Around each call that takes a snapshot, which loses a block: see docs/defects.md. */
void add_lost_block(void);
/* Does nothing unless this thread has added it. */
void remove_lost_block(void);
/* JDK 8 and 11 count a thread as an empty block, in inline code. */
void count_stack_as_block(int change);
/* `tag` is as an op has it. The counters must keep that figure. */
uint64_t read_counter(int tag, nmt_figure figure);

/* reports.c. One thread at a time may be in the first two, as in HotSpot's command. */
verb_function drive_baseline, drive_report, drive_pp;

/* command.c */
/* `VM.native_memory ACTION scale=SCALE`, replies included. `scale` may be NULL. */
void run_command(word stream, const char *action, const char *scale);
/* Goes past the command's check of the scale, since JDK 8 has no name for bytes. */
void print_detail_in_bytes(word stream);

/* byte_order.c */
/* For a big-endian machine's detail diff. Sites that are not in that machine's order stay put. */
void order_as_little_endian(GString *diff);

/* ties.c */
/* `in_bytes` gives the same report at byte scale. */
void order_ties(GString *report, const char *(*in_bytes)(void *context), void *context);

/* trials.c */
/* Runs the step in a copy of this process, since an assertion leaves the tracker half changed. */
struct step_result try_asserted_refusal(const struct step *step);
/* Each try has a process of its own, so this one stays as it was. A try may print less, or end in
 * HotSpot's fatal error for a lack of memory. It must not crash. Each of the library's own
 * allocations fails in one, and mincore in others. */
struct step_result try_each_own_failure(const struct step *step);

/* refusals.c */
/* HotSpot only asserts this, in debug builds: a product build would corrupt its records. */
bool is_unchecked_refusal(const struct op *op);
/* Whether this debug build is known to assert it. */
bool must_assert_refusal(const struct op *op);
/* Whether a fatal error with this message is HotSpot's way of refusing as the op asks. */
bool is_fatal_refusal(const struct op *op, const char *message);
/* Replaces `damage` if what the library printed before a fatal error is about a corrupt block. */
void read_damage(const char *console, struct damage *damage);

/* schedule.c. The first three are those of struct backend_functions. */
struct step_result prepare_threads(struct backend *backend, const struct op *together);
void enter_thread(size_t number);
void leave_thread(void);
bool is_among_threads(void);
/* A place at which the order of threads matters. It does nothing outside a `together`. */
void switch_point(void);
/* A thread that slept on a mutex could be waiting for one whose turn never comes. */
void lock_by_schedule(pthread_mutex_t *mutex);

/* lock_rules.c */
/* Finds the mutexes under the tracker's locks, once it has started. */
void find_trackers_mutexes(void);
/* While this is on, a look-up of a pointer needs the lock of regions too. */
void set_regions_change_meanwhile(bool on);
bool holds_lock_of_regions(void);
/* The result, or else the first rule that this thread has broken since it last asked. */
struct step_result unless_a_lock_was_missing(struct step_result result);

/* copies.c */
#define NOTHING_TO_FAIL "the library allocates nothing here, so nothing failed"

/* True in a new copy of this process. False here, once that has ended with this wait status. */
bool enter_copy(int *status);

/* The last two are exit statuses, which neither scn nor HotSpot has another use for. */
enum copy_end { IN_COPY, COPY_PASSED = 101, COPY_HAD_NOTHING_TO_TRY };

/* Returns IN_COPY in a copy of this process, which plays on. If the scenario fails there, that is
 * its outcome, with `circumstance` added, and this process ends. Else returns how the copy ended.
 */
enum copy_end play_on_in_copy(const char *circumstance);
bool is_copy(void);
/* `fail-records`, where a record that was lost shows only later. Returns in a copy for each of the
 * library's own allocations, which has failed there, and at last here, where none has. */
struct step_result play_on_after_each_own_failure(const struct step *step);

#endif
