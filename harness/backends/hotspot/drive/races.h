/* What the driver does to threads, and in copies of its process, file by file. */
#ifndef SCN_HOTSPOT_DRIVE_RACES_H
#define SCN_HOTSPOT_DRIVE_RACES_H

#include "backends/hotspot/drive/drive.h"

#include <pthread.h>

extern const struct redirection lock_rules_redirections[];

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
struct step_result play_on_after_each_own_failure(struct backend *backend, const struct step *step,
                                                  verb_function *run);

#endif
