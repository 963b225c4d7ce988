/* HotSpot's rules for the locks of regions and files, which only a debug build asserts, and only in
 * part. Each of its locks ends in a pthread mutex, so the driver sees who holds which. */
#include "backends/hotspot/drive/drive.h"
#include "hotspot/table.h"

enum lock { REGIONS, FILES, LOCK_COUNT };

static const pthread_mutex_t *mutexes[LOCK_COUNT]; /* from JDK 25 on, they are one */
static bool regions_change_meanwhile;

static _Thread_local struct {
  const pthread_mutex_t *last_taken;
  uint64_t takings[LOCK_COUNT];
  bool holds[LOCK_COUNT];
  char *broken_rule;
} self;

static void note_holding(const pthread_mutex_t *mutex, bool holds) {
  if (holds) self.last_taken = mutex;
  for (enum lock lock = 0; lock < LOCK_COUNT; lock++) {
    if (mutex != mutexes[lock]) continue;
    self.holds[lock] = holds;
    self.takings[lock] += holds;
  }
}

static int lock_mutex(pthread_mutex_t *mutex) {
  lock_by_schedule(mutex);
  note_holding(mutex, true);
  return 0;
}

static int try_mutex(pthread_mutex_t *mutex) {
  switch_point();
  int error = pthread_mutex_trylock(mutex);
  if (error == 0) note_holding(mutex, true);
  return error;
}

static int unlock_mutex(pthread_mutex_t *mutex) {
  note_holding(mutex, false);
  int error = pthread_mutex_unlock(mutex);
  switch_point();
  return error;
}

void find_trackers_mutexes(void) {
  self.last_taken = NULL;
  lock_regions();
  mutexes[REGIONS] = g_steal_pointer(&self.last_taken);
  unlock_regions();
  lock_files();
  mutexes[FILES] = self.last_taken;
  unlock_files();
}

void set_regions_change_meanwhile(bool on) { regions_change_meanwhile = on; }
bool holds_lock_of_regions(void) { return self.holds[REGIONS]; }

struct step_result unless_a_lock_was_missing(struct step_result result) {
  if (!self.broken_rule) return result;
  g_free(result.detail);
  return step_misbehaved(g_steal_pointer(&self.broken_rule));
}

enum duty {
  CALLER_LOCKS,
  EITHER_LOCKS,        /* the function itself or its caller, as releases differ */
  LOCKS_AMONG_CHANGES, /* a debugger calls it too, which must not wait */
};

static word call_by_rule(enum binding binding, enum lock lock, enum duty duty,
                         const word arguments[MOST_ARGUMENTS]) {
  bool is_excused = self.holds[lock] || (duty == LOCKS_AMONG_CHANGES &&
                                         !(is_among_threads() && regions_change_meanwhile));
  uint64_t takings = self.takings[lock];
  word result = call_symbol(bound_symbol(binding), arguments);
  if (!is_excused && (duty == CALLER_LOCKS || self.takings[lock] == takings) && !self.broken_rule)
    self.broken_rule = g_strdup_printf("%s ran without the lock of %s", binding_rows[binding].what,
                                       lock == REGIONS ? "regions" : "files");
  return result;
}

// clang-format off
#define EACH_RULE(RULE) \
  RULE(BIND_RESERVE, REGIONS, CALLER_LOCKS) \
  RULE(BIND_COMMIT, REGIONS, CALLER_LOCKS) \
  RULE(BIND_UNCOMMIT, REGIONS, CALLER_LOCKS) \
  RULE(BIND_RELEASE, REGIONS, CALLER_LOCKS) \
  RULE(BIND_RETAG, REGIONS, CALLER_LOCKS) \
  RULE(BIND_WALK_REGIONS, REGIONS, EITHER_LOCKS) \
  RULE(BIND_SNAPSHOT_LIST, REGIONS, EITHER_LOCKS) \
  RULE(BIND_SNAPSHOT_REGIONS, REGIONS, EITHER_LOCKS) \
  RULE(BIND_SNAPSHOT_STACKS, REGIONS, EITHER_LOCKS) \
  RULE(BIND_COPY_STACKS, REGIONS, CALLER_LOCKS) \
  RULE(BIND_PRINT_REGION, REGIONS, LOCKS_AMONG_CHANGES) \
  RULE(BIND_ADD_FILE_FIGURES, FILES, EITHER_LOCKS) \
  RULE(BIND_PRINT_FILES, FILES, EITHER_LOCKS)

#define DEFINE_STAND_IN(binding, lock, duty) \
  static word check_##binding(word a, word b, word c, word d, word e, word f) { \
    return call_by_rule(binding, lock, duty, (const word[MOST_ARGUMENTS]){a, b, c, d, e, f}); \
  }
#define WRAP_IN_STAND_IN(binding, lock, duty) WRAP(binding, check_##binding),

EACH_RULE(DEFINE_STAND_IN)

const struct redirection lock_rules_redirections[] = {
    IMPORT("pthread_mutex_lock", lock_mutex),
    IMPORT("pthread_mutex_trylock", try_mutex),
    IMPORT("pthread_mutex_unlock", unlock_mutex),
    EACH_RULE(WRAP_IN_STAND_IN)
    NO_MORE_REDIRECTIONS,
};
// clang-format on
