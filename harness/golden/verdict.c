#include "golden/verdict.h"

#include "golden/baseline.h"
#include "golden/golden.h"

static void conclude(struct verdict *verdict, enum judgement judgement, char *reason) {
  verdict->judgement = judgement;
  g_free(verdict->reason);
  verdict->reason = reason;
}

static void fail_for_input(struct verdict *verdict, const char *reason) {
  verdict->bad_input = true;
  conclude(verdict, FAILED, g_strdup(reason));
}

static struct mismatch sides_of(const struct verdict *verdict, enum expectation source) {
  return (struct mismatch){
      .expected = source == OF_REFERENCE ? verdict->reference : verdict->stored,
      .actual = source == OF_GOLDEN ? verdict->reference : verdict->real,
      .part = source == OF_GOLDEN || source == OF_REFERENCE ? TRANSCRIPT : WHOLE_OUTCOME};
}

static bool differs_from(struct verdict *verdict, enum expectation source) {
  struct mismatch sides = sides_of(verdict, source);
  bool differs = outcomes_differ(sides.expected, sides.actual, sides.part);
  if (differs) verdict->unmet = source;
  return differs;
}

/* Takes `path`. False, with the verdict reached, if the file is there and cannot be read. */
static bool read_stored(struct verdict *verdict, char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) text = golden_read(path, &error);
  g_free(verdict->stored_path);
  outcome_free(verdict->stored);
  verdict->stored_path = path;
  if (text && verdict->real) drop_source_lines(text); /* release 1.1 stored some */
  verdict->stored = text ? outcome_parse(text) : NULL;
  if (error) fail_for_input(verdict, error->message);
  return !error;
}

static void want_blessing(struct verdict *verdict, enum expectation source, char *reason) {
  verdict->blessable = source;
  conclude(verdict, FAILED, reason);
}

static void check_golden(struct verdict *verdict) {
  if (!verdict->scenario->prints || verdict->on_its_own || verdict->reference->stopped ||
      !read_stored(verdict, path_in_force(verdict->scenario, GOLDEN, verdict->profile)))
    return;
  if (verdict->stored && differs_from(verdict, OF_GOLDEN)) want_blessing(verdict, OF_GOLDEN, NULL);
  if (verdict->stored || verdict->jvm) return;
  if (scenario_uses_profile(verdict->scenario, verdict->profile))
    want_blessing(verdict, OF_GOLDEN,
                  g_strdup_printf("the golden %s is missing", verdict->stored_path));
  else if (verdict->judgement == PASSED)
    conclude(
        verdict, SKIPPED,
        g_strdup("its profiles line lacks this release, so there is no golden to compare with"));
}

/* False, with the verdict reached, if the outcome says nothing about the library. */
static bool replay_real(struct verdict *verdict) {
  verdict->real = jvm_replay(verdict->jvm, verdict->scenario);
  verdict->withheld = verdict->scenario->is_hotspot_only ? 0 : verdict->real->withheld;
  if (verdict->real->bad_input) fail_for_input(verdict, NOT_RUN_REASON);
  return !verdict->real->bad_input;
}

static bool only_prints(const struct outcome *outcome) {
  for (guint i = 0; i < outcome->sections->len; i++) {
    enum event_kind kind = section_at(outcome, i)->kind;
    if (kind != EVENT_PRINTED && kind != EVENT_NOT_TRIED) return false;
  }
  return true;
}

/* A report checks nothing where there is nothing to compare it with. */
static void skip_if_unchecked(struct verdict *verdict, const struct outcome *outcome) {
  if (outcome->lacks)
    conclude(verdict, SKIPPED, g_strdup(outcome->lacks));
  else if (!outcome_checked_something(outcome))
    conclude(verdict, SKIPPED, g_strdup("HotSpot makes none of its checks"));
  else if (outcome->withheld > 0 && verdict->scenario->is_hotspot_only)
    conclude(verdict, SKIPPED,
             g_strdup("it is hotspot-only, and this build has no check for one of its fails="));
  else if (!verdict->reference && !verdict->baseline && only_prints(outcome))
    conclude(verdict, SKIPPED,
             g_strdup("it is hotspot-only, so its reports need an expect-line or --baseline"));
}

const char *what_is_right(const struct scenario *scenario) {
  return scenario->is_hotspot_only ? "its checks hold on the library"
                                   : "the library agrees with the reference";
}

static bool was_tried(const struct outcome *outcome, const char *heading) {
  for (guint i = 0; i < outcome->sections->len; i++)
    if (section_at(outcome, i)->kind == EVENT_NOT_TRIED &&
        g_str_equal(section_at(outcome, i)->heading, heading))
      return false;
  return true;
}

/* The pin of a live scenario has its laws, which an scn with no recorder cannot check. */
static bool differs_from_pin(struct verdict *verdict) {
  if (!verdict->scenario->is_live) return differs_from(verdict, OF_PIN);
  g_autoptr(GArray) differences =
      outcome_differences(verdict->stored, verdict->real, WHOLE_OUTCOME);
  for (guint i = 0; i < differences->len; i++)
    if (was_tried(verdict->real,
                  either_section(&g_array_index(differences, struct difference, i))->heading))
      return differs_from(verdict, OF_PIN);
  return false;
}

static void check_xfail(struct verdict *verdict, enum beside pin, bool disagrees) {
  const char *known = xfail_reason(verdict->scenario, pin, verdict->profile);
  if (!read_stored(verdict, path_in_force(verdict->scenario, pin, verdict->profile))) return;
  bool is_pinned = verdict->stored, is_new = is_pinned && differs_from_pin(verdict);
  if (!disagrees && verdict->real->lacks && (!is_pinned || verdict->scenario->is_live)) {
    conclude(verdict, SKIPPED, g_strdup(verdict->real->lacks));
  } else if (!disagrees && !verdict->real->lacks) {
    conclude(
        verdict, FAILED,
        g_strdup_printf("marked xfail (\"%s\"), but %s", known, what_is_right(verdict->scenario)));
  } else if (is_new) {
    want_blessing(
        verdict, OF_PIN,
        g_strdup_printf("marked xfail (\"%s\"), but this is not the pinned outcome", known));
  } else {
    if (!is_pinned) verdict->blessable = OF_PIN;
    conclude(verdict, XFAILED, g_strdup(known));
  }
}

static void check_real(struct verdict *verdict) {
  if (!replay_real(verdict)) return;
  bool disagrees = (verdict->reference && differs_from(verdict, OF_REFERENCE)) ||
                   verdict->real->failures->len > 0;
  if (verdict->judgement == FAILED) return;
  enum beside pin = pin_kind(verdict->scenario, verdict->profile, jvm_has_asserts(verdict->jvm));
  if (!verdict->on_its_own && scenario_needs(verdict->scenario, pin, verdict->profile))
    check_xfail(verdict, pin, disagrees);
  else if (disagrees)
    conclude(verdict, FAILED, NULL);
  else
    skip_if_unchecked(verdict, verdict->real);
}

static bool agrees_with_reference(const struct verdict *verdict) {
  if (verdict->real->lacks || verdict->real->failures->len > 0 ||
      verdict->scenario->is_hotspot_only)
    return false;
  g_autoptr(outcome_t) reference = replay_on_reference(verdict->scenario, verdict->profile, NULL);
  return !reference->stopped && !outcomes_differ(reference, verdict->real, TRANSCRIPT);
}

static const char *crash_in(const struct outcome *outcome) {
  guint last = outcome->sections->len - 1;
  while (section_at(outcome, last)->kind != EVENT_CRASH) last--;
  return section_at(outcome, last)->text;
}

static void check_baseline(struct verdict *verdict) {
  if (!replay_real(verdict) ||
      !read_stored(verdict, baseline_path(verdict->baseline, verdict->scenario)))
    return;
  if (!verdict->stored)
    want_blessing(verdict, OF_BASELINE,
                  g_strdup_printf("the outcome %s is missing", verdict->stored_path));
  else if (differs_from(verdict, OF_BASELINE))
    want_blessing(verdict, OF_BASELINE,
                  g_strdup(agrees_with_reference(verdict)
                               ? "the outcome has changed, and now agrees with the reference"
                               : "the outcome has changed"));
  else if (verdict->real->crashed)
    conclude(verdict, CRASHED, g_strchomp(g_strdup(crash_in(verdict->real))));
  else if (verdict->real->failures->len == 0)
    skip_if_unchecked(verdict, verdict->real);
}

static void check_against_reference(struct verdict *verdict) {
  verdict->reference = replay_on_reference(verdict->scenario, verdict->profile, verdict->observer);
  verdict->bad_input = verdict->reference->bad_input;
  if (verdict->reference->failures->len > 0) conclude(verdict, FAILED, NULL);
  check_golden(verdict);
  if (verdict->reference->failures->len > 0) verdict->blessable = NO_EXPECTATION;
  if (verdict->jvm && !verdict->reference->stopped && !verdict->unmet) check_real(verdict);
  if (!verdict->real && verdict->judgement == PASSED)
    skip_if_unchecked(verdict, verdict->reference);
}

const char *why_cannot_run(const struct scenario *scenario, const struct jvm *jvm) {
  if (scenario->is_live) return jvm ? jvm_why_not_live(jvm) : "it is live, so it needs --jvm";
  if (!jvm) return scenario->is_hotspot_only ? "it is hotspot-only, so it needs --jvm" : NULL;
  return scenario->tests_libnmt ? "it tests libnmt itself, and no caller in HotSpot would run"
                                : NULL;
}

char *reason_to_skip(const struct scenario *scenario, const nmt_profile *profile,
                     const struct jvm *jvm, bool has_baseline) {
  if (why_cannot_run(scenario, jvm)) return g_strdup(why_cannot_run(scenario, jvm));
  /* A stored outcome must not depend on the machine. Any other run still has the threads take
   * turns. */
  if (jvm && has_baseline && scenario_op(scenario, scenario->ops->len - 1)->depends_on_timing &&
      lack_of_cpus())
    return g_strdup(lack_of_cpus());
  /* A build may have tags that its nearest profile lacks, if the reference need not follow. */
  return has_baseline || scenario->is_hotspot_only
             ? g_strdup(scenario->skip_reasons[profile_index(profile)])
             : scenario_skip_reason(scenario, profile);
}

static void drop_evidence(struct verdict *verdict) {
  outcome_free(g_steal_pointer(&verdict->reference));
  outcome_free(g_steal_pointer(&verdict->real));
  outcome_free(g_steal_pointer(&verdict->stored));
  g_clear_pointer(&verdict->stored_path, g_free);
}

void verdict_reach(struct verdict *verdict) {
  char *skip_reason =
      reason_to_skip(verdict->scenario, verdict->profile, verdict->jvm, verdict->baseline);
  conclude(verdict, skip_reason ? SKIPPED : PASSED, skip_reason);
  if (skip_reason) return;
  gint64 start = g_get_monotonic_time();
  if (verdict->baseline)
    check_baseline(verdict);
  else if (verdict->scenario->is_hotspot_only)
    check_real(verdict);
  else
    check_against_reference(verdict);
  verdict->seconds = seconds_since(start);
  if (verdict->judgement != FAILED && !verdict->blessable) drop_evidence(verdict);
}

void verdict_clear(struct verdict *verdict) {
  drop_evidence(verdict);
  g_free(g_steal_pointer(&verdict->reason));
}

const char *verdict_side(const struct verdict *verdict) {
  return verdict->jvm ? jvm_label(verdict->jvm) : nmt_profile_name(verdict->profile);
}

static const struct failure *first_failure(const struct outcome *outcome) {
  return outcome && outcome->failures->len > 0 ? (void *)outcome->failures->data : NULL;
}

char *verdict_reason(const struct verdict *verdict) {
  const struct failure *failure = first_failure(verdict->reference);
  if (!failure) failure = first_failure(verdict->real);
  if (verdict->reason || !failure)
    return g_strdup(verdict->reason ? verdict->reason : "its output differs");
  return g_strndup(failure->message, strcspn(failure->message, "\n"));
}

void append_verdict_details(GString *text, const struct verdict *verdict, bool with_diffs) {
  const struct scenario *scenario = verdict->scenario;
  g_autofree char *reference =
      g_strdup_printf("the reference, as %s", nmt_profile_name(verdict->profile));
  if (first_failure(verdict->reference)) {
    if (verdict->jvm) g_string_append_printf(text, "On %s:\n", reference);
    append_failures(text, scenario, verdict->reference);
  }
  /* A check that fails is no news where an outcome is stored. */
  if (first_failure(verdict->real) &&
      (verdict->real->bad_input || (!verdict->baseline && verdict->unmet != OF_PIN))) {
    g_string_append_printf(text, "On %s:\n", verdict_side(verdict));
    append_failures(text, scenario, verdict->real);
  }
  if (!verdict->unmet || !with_diffs) return;
  struct mismatch mismatch = sides_of(verdict, verdict->unmet);
  mismatch.expected_label = verdict->unmet == OF_REFERENCE ? reference : verdict->stored_path;
  mismatch.actual_label = verdict->unmet == OF_GOLDEN ? reference : verdict_side(verdict);
  append_mismatch(text, scenario, &mismatch);
}

char *verdict_kind(const struct verdict *verdict) {
  if (first_failure(verdict->reference))
    return g_strconcat("reference: ", first_failure(verdict->reference)->kind, NULL);
  if (first_failure(verdict->real)) return g_strdup(first_failure(verdict->real)->kind);
  if (!verdict->unmet) return g_strdup(verdict->reason);
  struct mismatch mismatch = sides_of(verdict, verdict->unmet);
  return mismatch_kind(&mismatch);
}
