/* A first replay finds where the regions lie, and a second one writes the test. */
#include "export/jtreg.h"

#include "backends/reference/reference.h"
#include "export/statements.h"

enum {
  MOST_ITEMS = 2000, /* a Java method has at most 64K of code */
  MOST_LINES_NAMED = 10,
};

static bool refuse(GError **error, const struct scenario *scenario, const char *reason) {
  return set_error(error, "%s: %s", scenario->path, reason);
}

static bool refuse_as_too_long(GError **error, const struct scenario *scenario) {
  g_autofree char *reason = g_strdup_printf(
      "a test holds at most %d calls, checks, ranges and sites; 'scn shrink' can shorten it",
      MOST_ITEMS);
  return refuse(error, scenario, reason);
}

static bool has_no_failures(const struct scenario *scenario, const struct outcome *outcome,
                            GError **error) {
  if (outcome->failures->len == 0) return true;
  g_autoptr(GString) text = g_string_new(NULL);
  append_failures(text, scenario, outcome);
  return set_error(error, "%sscn: no test was written", text->str);
}

static bool whitebox_has_all(const struct scenario *scenario, GError **error) {
  g_autoptr(outcome_t) lacks = outcome_new();
  for (uint32_t i = 0; i < scenario->ops->len && lacks->failures->len < MOST_LINES_NAMED; i++) {
    const struct op *op = scenario_op(scenario, i);
    g_autofree char *no_call =
        g_strdup_printf("WhiteBox has no call for '%s'", verbs[op->verb].word);
    const char *lack = whitebox_has_verb(op) ? whitebox_lacks(scenario, op) : no_call;
    if (lack) outcome_add_failure(lacks, i, "export", lack);
  }
  return has_no_failures(scenario, lacks, error);
}

static void write_step(void *context, struct backend *backend, const struct step *step,
                       struct outcome *outcome) {
  struct java_writer *writer = context;
  const char *problem =
      outcome->stopped ? NULL : write_statements(writer, reference_tracker(backend), step);
  if (problem)
    outcome_add_failure(outcome, (uint32_t)(step->op - scenario_op(writer->scenario, 0)), "export",
                        problem);
  outcome->stopped |= problem || writer->item_count > MOST_ITEMS;
}

static GString *write_test(const struct scenario *scenario, const nmt_profile *profile,
                           struct places *places, GError **error) {
  struct java_writer writer;
  java_writer_init(&writer, scenario, places);
  g_autoptr(outcome_t) outcome = replay_on_reference(
      scenario, profile, &(struct observer){.after = write_step, .context = &writer});
  bool is_written = has_no_failures(scenario, outcome, error) &&
                    (writer.item_count <= MOST_ITEMS || refuse_as_too_long(error, scenario)) &&
                    (!outcome->stopped || refuse(error, scenario, outcome->lacks));
  GString *java = is_written ? g_string_new(NULL) : NULL;
  if (java) append_java_test(java, scenario, writer.java->str, &writer.needs);
  java_writer_clear(&writer);
  return java;
}

/* Whether a check follows a call. Otherwise the test would compare 0 with 0. */
static bool checks_a_call(const struct scenario *scenario) {
  bool has_call = false;
  for (size_t i = 0; i < scenario->ops->len; i++) {
    const struct op *op = scenario_op(scenario, i);
    if (has_call && (op->verb == VERB_REPORT || op->verb == VERB_EXPECT)) return true;
    has_call |= op_makes_name(op);
  }
  return false;
}

/* Why a test of the whole would not see what the scenario checks, or NULL. */
static const char *blind_spot(const struct scenario *scenario) {
  if (scenario->tests_libnmt) return "it tests libnmt, not HotSpot";
  if (scenario->level == NMT_LEVEL_OFF) return "with tracking off, a test has nothing to check";
  if (scenario->raw_counts)
    return "raw-counts is about the counts of the total and of chunks, which a test cannot tell "
           "from the JVM's own";
  if (scenario->thread_per_step)
    return "a test runs on one thread, so thread-per-step would be lost";
  return checks_a_call(scenario)
             ? NULL
             : "no report or expect follows an allocation, so a test would check nothing";
}

static bool can_export(const struct scenario *scenario, GError **error) {
  if (scenario->operation_count > MOST_ITEMS) return refuse_as_too_long(error, scenario);
  if (!whitebox_has_all(scenario, error)) return false;
  return !blind_spot(scenario) || refuse(error, scenario, blind_spot(scenario));
}

GString *export_jtreg(const struct scenario *scenario, const nmt_profile *profile, GError **error) {
  if (!can_export(scenario, error)) return NULL;
  g_autoptr(spans_t) all = spans_new(), shared = spans_new();
  struct places places = {.all = all, .shared = shared};
  g_autoptr(GString) draft = write_test(scenario, profile, &places, error);
  places.are_known = true;
  return draft ? write_test(scenario, profile, &places, error) : NULL;
}
