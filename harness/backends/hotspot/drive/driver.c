#include "backends/hotspot/drive/driver.h"

#include "backends/hotspot/drive/drive.h"

#include <unistd.h>

struct backend driver;

static struct step_result dispatch(const struct step *step) {
  const struct op *op = step->op;
  switch ((enum verb)op->verb) {
  case VERB_RESERVE: return drive_reserve(step);
  case VERB_COMMIT: return drive_commit(step);
  case VERB_UNCOMMIT: return drive_uncommit(step);
  case VERB_RELEASE: return drive_release(step);
  case VERB_RETAG: return drive_retag(step);
  case VERB_SPLIT: return drive_split(step);
  case VERB_THREAD_START: return drive_thread_start(step);
  case VERB_THREAD_END: return drive_thread_end(step);
  case VERB_TOUCH: return drive_touch(step);
  case VERB_OS_RESERVE: return drive_os_reserve(step);
  case VERB_OS_COMMIT: return change_pages(BIND_OS_COMMIT, step);
  case VERB_OS_UNCOMMIT: return change_pages(BIND_OS_UNCOMMIT, step);
  case VERB_OS_RELEASE: return change_pages(BIND_OS_RELEASE, step);
  case VERB_FILE: return drive_file(step);
  case VERB_FILE_ALLOC: return drive_file_alloc(step);
  case VERB_FILE_FREE: return drive_file_free(step);
  case VERB_MALLOC: return drive_malloc(step);
  case VERB_REALLOC: return drive_realloc(step);
  case VERB_FREE: return drive_free(step);
  case VERB_ZERO_FILL: return drive_zero_fill(step);
  case VERB_LIMIT: return drive_limit(step);
  case VERB_START_TRACKING: start_tracker(); break;
  case VERB_ARENA: return drive_arena(step);
  case VERB_ARENA_ALLOC: return drive_arena_alloc(step);
  case VERB_ARENA_MARK: return drive_arena_mark(step);
  case VERB_ARENA_ROLLBACK: return drive_arena_rollback(step);
  case VERB_ARENA_DESTROY: return drive_arena_destroy(step);
  case VERB_ARENA_ADJUST: return drive_arena_adjust(step);
  case VERB_POOL_CLEAN: return drive_pool_clean(step);
  case VERB_CLASSES: set_classes(op->classes.instances, op->classes.arrays); break;
  case VERB_METASPACE: set_metaspace(op->choice, &op->metaspace); break;
  case VERB_READONLY: set_readonly_bytes(step->bytes); break;
  case VERB_VALIDATE: return step_unavailable("HotSpot has no check of its own records");
  case VERB_BASELINE: return drive_baseline(step);
  case VERB_REPORT: return drive_report(step);
  case VERB_PP: return drive_pp(step);
  case VERB_EXPLAIN:
    return step_unavailable("HotSpot has other words for its errors");
  CASES_THAT_NO_BACKEND_GETS:
    g_assert_not_reached();
  }
  return step_status(NMT_OK);
}

static struct step_result result_of_ending(const struct ending *ending) {
  if (ending->kind == ENDED_FOR_LACK) return step_misbehaved(g_strdup(ending->message));
  return (struct step_result){.end = STEP_CRASHED,
                              .detail = g_strconcat(ending->message, "\n", ending->console, NULL)};
}

struct step_call {
  const struct step *step;
  struct step_result result;
};

static void run_step(void *argument) {
  struct step_call *call = argument;
  call->result = dispatch(call->step);
}

struct step_result run_guarded(const struct step *step) {
  struct step_call call = {.step = step};
  struct ending ending = guarded(run_step, &call);
  if (ending.kind == RETURNED) return unless_a_lock_was_missing(call.result);

  const struct op *op = step->op;
  end_heap_operation();
  remove_lost_block();
  release_locks(holds_lock_of_regions());
  read_damage(ending.console, step->damage);
  if (driver.heap.ran_out && !op->fails && strstr(ending.message, OUT_OF_MEMORY))
    return step_status(NMT_ERR_OUT_OF_MEMORY); /* which the player lays to the machine */
  if (ending.kind != ENDED_IN_FATAL_ERROR || !is_fatal_refusal(op, ending.message))
    return result_of_ending(&ending);
  if (*ending.console) add_message(ending.console);
  add_message(ending.message);
  return step_status(op->fails);
}

/* A detail report asserts that there is a malloc site and a region, as in every running JVM. No
 * assertion can be stepped over, so a scenario that lacks one has its step again with all off. */
static struct step_result run_as_in_a_jvm(const struct step *step) {
  struct step_result result = run_guarded(step);
  if (result.end != STEP_CRASHED || !strstr(result.detail, "Not detail baseline")) return result;
  g_free(result.detail);
  if (step->op->verb == VERB_REPORT && step->op->choice == REPORT_AT_EXIT)
    VARIABLE(bool, BIND_EXIT_REPORT_RAN) = false;
  g_atomic_int_inc(&VARIABLE(int, BIND_ASSERTS_ARE_OFF));
  result = run_guarded(step);
  g_atomic_int_add(&VARIABLE(int, BIND_ASSERTS_ARE_OFF), -1);
  return result;
}

static struct step_result run_after_each_own_failure(const struct step *step) {
  if (!op_has_flag(step->op, IS_COMMAND)) return play_on_after_each_own_failure(step);
  struct step_result tries = try_each_own_failure(step);
  return tries.end == STEP_DONE ? run_as_in_a_jvm(step) : tries;
}

/* Commands share one buffer, and fatal errors the console, so these run one at a time. */
static struct step_result run(const struct step *step) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  const struct op *op = step->op;
  bool is_command = op_has_flag(op, IS_COMMAND), is_alone = is_command || op->fails;
  switch_point();
  if (is_alone) lock_by_schedule(&lock);
  struct step_result result = step->fails_each_record && !is_copy()
                                  ? run_after_each_own_failure(step)
                                  : run_as_in_a_jvm(step);
  empty_console(is_alone);
  if (is_alone) pthread_mutex_unlock(&lock);
  return result;
}

/* A tag that the profile has and the build lacks is a difference, not a reason to skip. */
static struct step_result lacks_tag(int tag) {
  g_autofree char *reason =
      g_strconcat("this build has no tag ", scenario_tag_name(driver.scenario, tag), NULL);
  return tag < NMT_TAG_COUNT && nmt_profile_has_tag(driver.profile, tag)
             ? step_misbehaved(g_steal_pointer(&reason))
             : step_unavailable(reason);
}

/* A copy of a process with several threads could inherit a lock that is held. */
static bool can_try_assertion(const struct step *step) {
  return loaded.has_asserts && is_tracking() && gettid() == getpid() &&
         library_has_tag(step->tag) && library_has_tag(step->op->high_tag);
}

static struct step_result apply(G_GNUC_UNUSED struct backend *backend, const struct step *step) {
  const struct op *op = step->op;
  if (op->is_early && !is_bound(BIND_EARLY_BLOCKS))
    return step_unavailable("this build's launcher starts NMT before the first allocation");
  bool is_only_asserted = is_unchecked_refusal(op);
  if (is_only_asserted && !can_try_assertion(step))
    return (struct step_result){.end = STEP_WITHHELD};
  if (!library_has_tag(step->tag)) return lacks_tag(step->tag);
  if (!library_has_tag(op->high_tag)) return lacks_tag(op->high_tag);
  rest_of_jvm_step(step->site);
  counters_may_change();
  return is_only_asserted ? try_asserted_refusal(step) : run(step);
}

/* Questions change nothing that the scenario did, and have no answer with tracking off. */
struct question {
  int tag;
  nmt_figure figure;
  word address;
  GArray *regions;
  uint64_t answer;
};

static struct step_result ask(void (*answer)(void *), struct question *question) {
  if (!is_tracking()) return step_value(0);
  struct ending ending = guarded(answer, question);
  return ending.kind == RETURNED ? unless_a_lock_was_missing(step_value(question->answer))
                                 : result_of_ending(&ending);
}

static void answer_figure(void *argument) {
  struct question *question = argument;
  question->answer = read_counter(question->tag, question->figure);
}

static void answer_region_bytes(void *argument) {
  struct question *question = argument;
  question->answer = bytes_to_region_end(question->address);
}

static void answer_regions(void *question) {
  collect_regions(((struct question *)question)->regions);
}

static struct step_result lacks_peaks(nmt_feature feature, const char *peaks) {
  if (nmt_profile_has(driver.profile, feature))
    return step_misbehaved(g_strdup_printf("this build keeps no %s, though %s does", peaks,
                                           nmt_profile_build(driver.profile)));
  g_autofree char *reason = g_strconcat("this release keeps no ", peaks, NULL);
  return step_unavailable(reason);
}

static struct step_result read_figure(G_GNUC_UNUSED struct backend *backend, nmt_tag tag,
                                      nmt_figure figure, const nmt_stack *site) {
  if (site) return step_unavailable("HotSpot gives out a site's figures only in a report");
  if (!library_has_tag(tag)) return lacks_tag(tag);
  if (!is_tracking()) return step_value(read_counter(tag, figure));
  bool is_of_regions =
      figure == NMT_MMAP_RESERVED || figure == NMT_MMAP_COMMITTED || figure == NMT_MMAP_PEAK;
  const char *obstacle = is_of_regions ? NULL : obstacle_to_own_memory(tag);
  if (obstacle) return step_unavailable(obstacle);
  if (tag == NMT_TAG_TOTAL && (figure == NMT_MMAP_PEAK || figure == NMT_ARENA_PEAK))
    return step_unavailable("HotSpot keeps no total peak of committed or arena memory");
  bool is_malloc_peak =
      figure == NMT_MALLOC_PEAK || figure == NMT_MALLOC_PEAK_COUNT || figure == NMT_ARENA_PEAK;
  if (is_malloc_peak && loaded.counter_words <= COUNTER_PEAK_BYTES)
    return lacks_peaks(NMT_FEATURE_MALLOC_PEAKS, "peaks");
  if (figure == NMT_MMAP_PEAK && loaded.mmap_words <= MMAP_PEAK)
    return lacks_peaks(NMT_FEATURE_MMAP_PEAKS, "peak of committed memory");
  return ask(answer_figure, &(struct question){.tag = tag, .figure = figure});
}

static struct step_result region_bytes_from(G_GNUC_UNUSED struct backend *backend,
                                            uintptr_t address) {
  return ask(answer_region_bytes, &(struct question){.address = address});
}

static struct step_result list_regions(G_GNUC_UNUSED struct backend *backend, GArray *extents) {
  return ask(answer_regions, &(struct question){.regions = extents});
}

static struct step_result list_mappings(G_GNUC_UNUSED struct backend *backend, GArray *extents) {
  collect_mappings(extents);
  return step_status(NMT_OK);
}

struct backend *driver_start(const struct scenario *scenario, const nmt_profile *profile) {
  static const struct backend_functions functions = {
      .apply = apply,
      .figure = read_figure,
      .region_bytes_from = region_bytes_from,
      .list_regions = list_regions,
      .list_mappings = list_mappings,
      .prepare_threads = prepare_threads,
      .enter_thread = enter_thread,
      .leave_thread = leave_thread,
  };
  driver = (struct backend){.functions = &functions, .scenario = scenario, .profile = profile};
  /* The race would fail many scenarios by chance. */
  driver.total_may_race = lacks_backport_of_exact_totals(loaded.release) && !scenario->raw_counts;
  start_scenario();
  return &driver;
}
