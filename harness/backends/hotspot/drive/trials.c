/* Steps that are tried in a copy of this process, so that this one stays as it was. */
#include "backends/hotspot/drive/drive.h"
#include "backends/hotspot/drive/driver.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a try's process leaves in shared memory. */
struct attempt {
  bool came_back, met_failure;
  enum step_end end;
  char detail[1024];
};

/* What fails in a try. 0 is nothing. */
struct mishap {
  uint64_t nth_allocation;
  int mincore_errno;
};

/* A damaged baseline shows in the next diff, which runs with all the memory that it needs. */
static struct step_result show_baseline(const struct step *step) {
  bool has_detail = driver.scenario->level == NMT_LEVEL_DETAIL;
  struct step diff = *step;
  diff.op = &(struct op){.verb = VERB_REPORT,
                         .choice = has_detail ? REPORT_DETAIL_DIFF : REPORT_SUMMARY_DIFF};
  return run_guarded(&diff);
}

static G_NORETURN void run_attempt(const struct step *step, struct mishap mishap,
                                   struct attempt *attempt) {
  fail_own_allocation(mishap.nth_allocation);
  fail_mincore(mishap.mincore_errno);
  struct step_result result = run_guarded(step);
  attempt->met_failure = mishap.mincore_errno ? has_mincore_failed() : own_allocations_left() == 0;
  fail_own_allocation(0);
  if (result.end == STEP_DONE && step->op->verb == VERB_BASELINE) result = show_baseline(step);
  attempt->end = result.end;
  g_strlcpy(attempt->detail, result.detail ? result.detail : "", sizeof attempt->detail);
  attempt->came_back = true;
  leave_process(EXIT_SUCCESS);
}

static struct attempt make_attempt(const struct step *step, struct mishap mishap) {
  struct attempt *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) g_error("cannot map a page: %s", g_strerror(errno));
  int status = 0;
  if (enter_copy(&status)) run_attempt(step, mishap, shared);
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SCN_FAILED) _exit(EXIT_SCN_FAILED);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) g_error("a process was killed");
  struct attempt attempt = *shared;
  munmap(shared, sizeof *shared);
  return attempt;
}

/* NULL if the try did as it may. */
static const char *fault_of(const struct attempt *attempt) {
  if (!attempt->came_back) return "the library ended its process";
  return attempt->end == STEP_DONE || strstr(attempt->detail, OUT_OF_MEMORY) ? NULL
                                                                             : attempt->detail;
}

struct step_result try_each_own_failure(const struct step *step) {
  bool has_met_failure = false;
  for (uint64_t nth = 1;; nth++) {
    struct attempt attempt = make_attempt(step, (struct mishap){.nth_allocation = nth});
    if (attempt.came_back && !attempt.met_failure) break;
    has_met_failure = true;
    const char *fault = fault_of(&attempt);
    if (fault)
      return step_misbehaved(
          g_strdup_printf("without its own allocation number %" PRIu64 ", %s", nth, fault));
  }
  /* A kernel may lack mincore, and a stack may be gone though the tracker still has it. */
  static const int errors[] = {ENOSYS, ENOMEM};
  for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
    struct attempt attempt = make_attempt(step, (struct mishap){.mincore_errno = errors[i]});
    has_met_failure |= attempt.met_failure;
    const char *fault = fault_of(&attempt);
    if (fault)
      return step_misbehaved(
          g_strdup_printf("where mincore fails with %s, %s", strerrorname_np(errors[i]), fault));
  }
  return has_met_failure ? step_status(NMT_OK) : step_misbehaved(g_strdup(NOTHING_TO_FAIL));
}

struct step_result try_asserted_refusal(const struct step *step) {
  struct attempt attempt = make_attempt(step, (struct mishap){0});
  if (strstr(attempt.detail, ASSERTION)) return step_status(step->op->fails);
  /* Not of an arena, whose inline steps are the driver's own and assert nothing. */
  if (attempt.end == STEP_CRASHED && op_family(step->op) == FAMILY_REGION)
    return (struct step_result){.end = STEP_CRASHED, .detail = g_strdup(attempt.detail)};
  if (must_assert_refusal(step->op))
    return step_misbehaved(g_strdup("a debug build asserts against this, and this one did not"));
  return (struct step_result){.end = STEP_WITHHELD};
}
