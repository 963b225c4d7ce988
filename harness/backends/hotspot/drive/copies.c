/* Copies of the scenario's process, in which something is tried while this one stays as it was. */
#include "backends/hotspot/drive/driver.h"
#include "backends/hotspot/drive/races.h"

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

void driver_finish(struct outcome *outcome) {
  if (!is_copy()) return;
  if (outcome->failures->len == 0) leave_process(COPY_PASSED);
  struct failure *first = &g_array_index(outcome->failures, struct failure, 0);
  g_autofree char *message = first->message;
  first->message = g_strconcat(g_strchomp(message), "\n", circumstance_of_copy, NULL);
}
