#include "backends/live/live.h"

#include "backends/live/process.h"
#include "language/live.h"
#include "language/printer.h"
#include "patch/detour.h"
#include "reader/reader.h"
#include "record/session.h"
#include "record/watch.h"
#include "replay/replay.h"

#include <inttypes.h>
#include <stdatomic.h>

#define SUMMARY_IN_BYTES "VM.native_memory summary scale=1"
#define DETAIL_IN_BYTES "VM.native_memory detail scale=1"

enum { MICROSECONDS_BETWEEN_READINGS = 100 * 1000 };
enum { MOST_REPLY_BYTES = 64 * 1024 * 1024 };

/* The JVM of one `java` line. */
struct live_jvm {
  uint32_t java;
  struct process *process;
  struct watch *watch;     /* NULL if the JVM tracks nothing, or if it cannot be watched */
  char *unwatched_because; /* in the second case */
  bool is_over, has_hung;
  uint64_t amounts[WORK_KIND_COUNT]; /* that the workload holds */
};

struct live {
  struct backend backend;
  const struct live_jdk *jdk;
  struct scratch scratch;
  struct deadline collection; /* for the JVM to collect what the workload let go of */
  GPtrArray *runs;
  struct live_jvm *run;       /* the last of them */
  struct reading *reports[2]; /* a summary and a detail, kept for a row of `expect` lines */
  GString *replies;
  GPtrArray *details;
  GError *error; /* scn's own failure */
};

static void free_run(void *item) {
  struct live_jvm *run = item;
  watch_free(run->watch);
  process_free(run->process);
  g_free(run->unwatched_because);
  g_free(run);
}

static void forget_reports(struct live *live) {
  for (size_t i = 0; i < G_N_ELEMENTS(live->reports); i++)
    g_clear_pointer(&live->reports[i], reading_free);
}

static struct deadline time_limit_from_now(const struct live *live) {
  return deadline_in(live->jdk->time_limit_seconds);
}

static bool is_followed_by(const struct live *live, const struct op *op, enum verb verb) {
  const struct scenario *scenario = live->backend.scenario;
  return op != scenario_op(scenario, scenario->ops->len - 1) && op[1].verb == verb;
}

/* For a JVM that has ended, or that does not answer. The first line goes into the outcome. */
static struct step_result lose_jvm(struct live *live) {
  struct process *process = live->run->process;
  g_autoptr(GString) message = g_string_new(NULL);
  live->run->has_hung = !process_await_end(process);
  if (!live->run->has_hung)
    g_string_printf(message, "the JVM ended with status %d", process->status);
  else
    g_string_printf(message, "the JVM hung: no result within the time limit of %.10g s",
                    live->jdk->time_limit_seconds);
  process_kill(process);
  live->run->is_over = true;
  g_autofree char *output = process_output(process);
  if (g_regex_match_simple("^Option -XX:\\+Use\\w+GC not supported", output, G_REGEX_MULTILINE, 0))
    return step_unavailable("this build lacks that collector");
  return (struct step_result){.end = STEP_CRASHED,
                              .detail = g_strdup_printf("%s\n%.20000s", message->str, output)};
}

/* Where an `exit` comes next, that line judges a JVM that ends by itself. */
static struct step_result await_workload(struct live *live, const struct op *op,
                                         const char *request) {
  if (process_ask_workload(live->run->process, request)) {
    if (live->run->watch) watch_look(live->run->watch);
  } else if (!is_followed_by(live, op, VERB_EXIT) || !process_await_end(live->run->process)) {
    return lose_jvm(live);
  }
  return step_status(NMT_OK);
}

/* replay_live then puts live->error in place of the outcome. */
static struct step_result stop_for_own_error(void) { return step_unavailable("scn has failed"); }

static struct step_result start_jvm(struct live *live, const struct op *java) {
  const struct scenario *scenario = live->backend.scenario;
  g_autoptr(GError) unwatched = NULL;
  bool is_watched = !java_is_untracked(scenario, java) && detours_are_possible(&unwatched);
  g_autoptr(watch_t) watch = is_watched ? watch_open(&live->error) : NULL;
  if (live->error) return stop_for_own_error();
  g_auto(GStrv) command = launcher_command(live->jdk, scenario, java);
  g_auto(GStrv) environment = launcher_environment();
  if (watch) environment = watch_environment(watch, environment);
  struct process *process =
      process_start(command, environment, &live->scratch, time_limit_from_now(live), &live->error);
  if (!process) return stop_for_own_error();
  if (watch) watch_follow(watch, process->pid);
  live->run = g_new(struct live_jvm, 1);
  *live->run =
      (struct live_jvm){.java = (uint32_t)(java - scenario_op(scenario, 0)),
                        .process = process,
                        .watch = g_steal_pointer(&watch),
                        .unwatched_because = unwatched ? g_strdup(unwatched->message) : NULL};
  g_ptr_array_add(live->runs, live->run);
  live->collection = deadline_in(0);
  return java_runs_workload(java) ? await_workload(live, java, "") : step_status(NMT_OK);
}

static struct step_result work(struct live *live, const struct op *op) {
  g_autofree char *request =
      g_strdup_printf("%s %" PRIu64 "\n", verbs[VERB_WORK].choices[op->choice], op->bytes);
  live->run->process->deadline = time_limit_from_now(live);
  struct step_result result = await_workload(live, op, request);
  bool is_threads = op->choice == WORK_THREADS || op->choice == WORK_ATTACHED_THREADS;
  if (op->bytes < live->run->amounts[op->choice] && !is_threads)
    live->collection = time_limit_from_now(live);
  live->run->amounts[op->choice] = op->bytes;
  return result;
}

static struct step_result jcmd(struct live *live, const char *command, GString *reply) {
  live->run->process->deadline = time_limit_from_now(live);
  if (!process_jcmd(live->run->process, command, reply)) return lose_jvm(live);
  if (live->run->watch) watch_take_report(live->run->watch, reply->str);
  return step_status(NMT_OK);
}

/* A misspelt command must not pass for one that has nothing to say. */
static struct step_result send_command(struct live *live, const struct step *step) {
  struct step_result result = jcmd(live, step->text, step->printed);
  if (result.end != STEP_DONE) return result;
  if (live->run->watch) watch_look(live->run->watch);
  return g_str_has_prefix(step->printed->str, "java.lang.") &&
                 !is_followed_by(live, step->op, VERB_EXPECT_LINE)
             ? step_misbehaved(
                   g_strconcat("the JVM refuses the command: ", step->printed->str, NULL))
             : result;
}

/* Unless it is there already, puts the report in live->reports[is_detail]. */
static struct step_result take_report(struct live *live, bool is_detail) {
  if (live->reports[is_detail]) return step_status(NMT_OK);
  g_autoptr(GString) text = g_string_new(NULL);
  struct step_result result = jcmd(live, is_detail ? DETAIL_IN_BYTES : SUMMARY_IN_BYTES, text);
  if (result.end != STEP_DONE) return result;
  g_autofree char *start = g_strndup(text->str, 2000);
  g_autoptr(GError) error = NULL;
  live->reports[is_detail] = read_report("the reply", text, &error);
  return error ? step_misbehaved(g_strdup_printf("the JVM gives no report to read it from\n%s\n%s",
                                                 error->message, start))
               : result;
}

static struct step_result end_jvm(struct live *live, uint64_t status, GString *printed) {
  struct live_jvm *run = live->run;
  const struct op *java = scenario_op(live->backend.scenario, run->java);
  if (live->details && java_runs_workload(java) && !process_has_ended(run->process)) {
    struct step_result result = take_report(live, true); /* a JVM at another level has none */
    if (result.end == STEP_CRASHED) return result;
    if (result.end == STEP_DONE) g_ptr_array_add(live->details, g_steal_pointer(&live->reports[1]));
    g_free(result.detail);
  }
  run->process->deadline = time_limit_from_now(live);
  if (!process_await_end(run->process) || (uint64_t)run->process->status != status)
    return lose_jvm(live);
  run->is_over = true;
  g_autofree char *output = printed ? process_output(run->process) : NULL;
  if (printed) g_string_append(printed, output);
  if (printed && run->watch) watch_take_report(run->watch, output);
  return step_status(NMT_OK);
}

static struct step_result apply(struct backend *backend, const struct step *step) {
  struct live *live = (struct live *)backend;
  const struct op *op = step->op;
  forget_reports(live);
  if (op->verb == VERB_JAVA) return start_jvm(live, op);
  if (op->verb == VERB_WORK) return work(live, op);
  if (op->verb == VERB_JCMD) return send_command(live, step);
  if (op->verb == VERB_EXIT) return end_jvm(live, op->expected, step->printed);
  /* The only `report` is the player's own, from which it reads the overhead. */
  return jcmd(live, SUMMARY_IN_BYTES, step->printed);
}

static struct step_result read_figure(struct backend *backend, nmt_tag tag, nmt_figure figure,
                                      const nmt_stack *site) {
  struct live *live = (struct live *)backend;
  if (tag >= NMT_TAG_COUNT) return step_unavailable("no profile has this tag's title in a report");
  struct step_result result = take_report(live, site != NULL);
  if (result.end != STEP_DONE) return result;
  const nmt_report *report = live->reports[site != NULL]->report;
  return site ? figure_of_sites(report, tag, figure, backend->scenario, site)
              : figure_of_tag(report, tag, figure);
}

static bool await_change(struct backend *backend) {
  struct live *live = (struct live *)backend;
  if (has_passed(live->collection)) return false;
  g_usleep(MICROSECONDS_BETWEEN_READINGS);
  forget_reports(live);
  return true;
}

/* What a JVM did before a replay stopped depends on when it was killed, so that is not stored. */
static void note_findings(struct outcome *outcome, const struct scenario *scenario, uint32_t java,
                          const GPtrArray *findings) {
  g_autoptr(GPtrArray) summaries = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GString) message = g_string_new(NULL);
  for (guint i = 0; i < findings->len; i++) {
    const struct finding *finding = findings->pdata[i];
    if (finding->is_in_every_jvm) continue;
    g_autofree char *description = finding_description(finding);
    g_string_append(message, description);
    g_ptr_array_add(summaries, finding_summary(finding));
  }
  if (summaries->len > 0) outcome_add_failure(outcome, java, "broken law", message->str);
  if (summaries->len == 0) g_ptr_array_add(summaries, g_strdup("the laws hold"));
  sort_strings(summaries);
  for (guint i = 0; i < summaries->len && !outcome->stopped; i++)
    outcome_add_event(outcome, scenario, java, EVENT_FOUND, summaries->pdata[i]);
}

static void note_watched(struct live *live, struct live_jvm *run, struct outcome *outcome) {
  static const char untracked[] = "the JVM ignores its level, and tracks nothing";
  g_autoptr(GError) error = NULL;
  const GPtrArray *findings = watch_finish(run->watch, &error);
  if (findings) {
    note_findings(outcome, live->backend.scenario, run->java, findings);
  } else if (g_error_matches(error, SCN_ERROR, NEVER_TRACKED)) {
    outcome_add_event(outcome, live->backend.scenario, run->java, EVENT_FOUND, untracked);
    outcome_add_failure(outcome, run->java, "broken law", untracked);
  } else if (!run->has_hung && !live->error) { /* it may have been killed before it was hooked */
    live->error = g_steal_pointer(&error);
  }
}

/* A run counts its skips without listing them, so this is also said once, unasked. */
static void note_unwatched(struct live *live, const struct live_jvm *run, struct outcome *outcome) {
  static atomic_flag is_said = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&is_said))
    fprintf(stderr, "%s\nscn: so the laws of live scenarios are not checked\n",
            run->unwatched_because);
  if (!outcome->lacks)
    outcome->lacks = g_strdup("its laws were not checked, as this scn has no recorder");
  outcome_add_event(outcome, live->backend.scenario, run->java, EVENT_NOT_TRIED,
                    "not available: the laws");
}

static void note_audit(struct live *live, struct live_jvm *run, struct outcome *outcome) {
  process_kill(run->process);
  if (run->unwatched_because)
    note_unwatched(live, run, outcome);
  else if (run->watch)
    note_watched(live, run, outcome);
  else if (!outcome->stopped)
    outcome_add_event(outcome, live->backend.scenario, run->java, EVENT_FOUND,
                      "no law applies without tracking");
}

static void keep_reply(G_GNUC_UNUSED void *unused, struct backend *backend, const struct step *step,
                       G_GNUC_UNUSED struct outcome *outcome) {
  GString *replies = ((struct live *)backend)->replies;
  if (!op_has_flag(step->op, PRINTS) || replies->len > MOST_REPLY_BYTES) return;
  append_scenario_op(g_string_append(replies, HEADING_MARK), backend->scenario, step->op);
  g_string_append(g_string_append_c(replies, '\n'), step->printed->str);
}

static struct outcome *play(struct live *live) {
  const struct scenario *scenario = live->backend.scenario;
  struct outcome *outcome = replay(&live->backend, &(struct observer){.after = keep_reply});
  if (!outcome->stopped && !live->run->is_over) {
    struct step_result end = end_jvm(live, 0, NULL);
    if (end.detail) outcome_add_crash(outcome, scenario, live->run->java, "crash", end.detail);
    g_free(end.detail);
  }
  for (guint i = 0; i < live->runs->len; i++) note_audit(live, live->runs->pdata[i], outcome);
  return outcome;
}

struct outcome *replay_live(const struct live_jdk *jdk, const struct scenario *scenario) {
  static const struct backend_functions functions = {
      .apply = apply, .figure = read_figure, .await_change = await_change};
  struct live live = {
      .backend = {.functions = &functions, .scenario = scenario, .profile = jdk->profile},
      .jdk = jdk,
      .runs = g_ptr_array_new_with_free_func(free_run),
      .replies = g_string_new(NULL),
      .details =
          jdk->keeps_details ? g_ptr_array_new_with_free_func((GDestroyNotify)reading_free) : NULL,
  };
  bool is_ready =
      scratch_open(&live.scratch, &live.error) && provide_workload(jdk, &live.scratch, &live.error);
  struct outcome *outcome = is_ready ? play(&live) : outcome_new();
  if (live.error) {
    outcome_free(outcome);
    outcome = outcome_new();
    outcome_add_failure(outcome, live.run ? live.run->java : 0, "bad input", live.error->message);
    outcome->bad_input = outcome->stopped = true;
    g_error_free(live.error);
  }
  outcome->replies = live.replies;
  outcome->details = live.details;
  forget_reports(&live);
  scratch_close(&live.scratch); /* while no other process can have a JVM's pid */
  g_ptr_array_unref(live.runs);
  return outcome;
}
