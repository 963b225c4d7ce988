/* Copies of the scenario's process, in which something is tried while this one stays as it was. */
#include "backends/hotspot/drive/drive.h"
#include "backends/hotspot/drive/driver.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static char *circumstance_of_copy; /* NULL in the scenario's own process */

void leave_process(int status) {
#ifdef SCN_COVERAGE
  extern void __gcov_dump(void);
  __gcov_dump();
#endif
  _exit(status);
}

bool enter_copy(int *status) {
  pid_t child = fork();
  if (child < 0) g_error("cannot start a process: %s", g_strerror(errno));
  if (child > 0) waitpid(child, status, 0);
  return child == 0;
}

bool is_copy(void) { return circumstance_of_copy; }

enum copy_end play_on_in_copy(const char *circumstance) {
  int status = 0;
  if (enter_copy(&status)) {
    circumstance_of_copy = g_strdup(circumstance);
    return IN_COPY;
  }
  if (WIFSIGNALED(status)) {
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
  }
  if (WEXITSTATUS(status) != COPY_PASSED && WEXITSTATUS(status) != COPY_HAD_NOTHING_TO_TRY)
    leave_process(WEXITSTATUS(status));
  return WEXITSTATUS(status);
}

/* The library may refuse the step, or end in its fatal error for a lack of memory. */
static struct step_result run_without(uint64_t nth, const struct step *step) {
  fail_own_allocation(nth);
  struct step_result result = run_guarded(step);
  if (own_allocations_left() > 0) leave_process(COPY_HAD_NOTHING_TO_TRY);
  if (result.end == STEP_CRASHED ? strstr(result.detail, OUT_OF_MEMORY) != NULL
                                 : result.status == NMT_ERR_OUT_OF_MEMORY)
    leave_process(COPY_PASSED);
  return result;
}

struct step_result play_on_after_each_own_failure(const struct step *step) {
  /* It would free entries in the midst of a heap operation, where they pass for the scenario's. */
  if (is_bound(BIND_DROP_SITES) && op_has_flag(step->op, CHANGES_OBJECT))
    return step_unavailable("this build drops to summary level when a site gets no entry");
  for (unsigned nth = 1;; nth++) {
    g_autofree char *circumstance =
        g_strdup_printf("Here the library's own allocation number %u had failed, in line %u.", nth,
                        op_line(driver.scenario, step->op));
    enum copy_end end = play_on_in_copy(circumstance);
    if (end == IN_COPY) return run_without(nth, step);
    if (end == COPY_PASSED) continue;
    struct step_result result = run_guarded(step);
    return nth > 1 || result.end != STEP_DONE ? result : step_misbehaved(g_strdup(NOTHING_TO_FAIL));
  }
}

void driver_finish(struct outcome *outcome) {
  if (!is_copy()) return;
  if (outcome->failures->len == 0) leave_process(COPY_PASSED);
  struct failure *first = &g_array_index(outcome->failures, struct failure, 0);
  g_autofree char *message = first->message;
  first->message = g_strconcat(g_strchomp(message), "\n", circumstance_of_copy, NULL);
}
