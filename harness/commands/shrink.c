#include "commands/commands.h"
#include "commands/single.h"
#include "fuzz/shrinker.h"
#include "fuzz/trial.h"
#include "language/printer.h"

struct shrink_goal {
  const nmt_profile *profile;
  struct jvm *jvm;
  bool is_hotspot_only;
  char *signature;
  char *trouble; /* why the library could not be tried, or NULL */
};

/* The expects, of struct op *, at which the library finds another value than the reference. */
static GPtrArray *differing_expects(const struct verdict *verdict) {
  GPtrArray *expects = g_ptr_array_new();
  if (!verdict->real || !verdict->reference) return expects;
  g_autoptr(GArray) differences =
      outcome_differences(verdict->reference, verdict->real, WHAT_BOTH_TRIED);
  for (size_t i = 0; i < differences->len; i++) {
    const struct outcome_section *section =
        either_section(&g_array_index(differences, struct difference, i));
    const struct op *op = scenario_op(verdict->scenario, section->op);
    if (op->verb == VERB_EXPECT && section->kind == EVENT_FOUND)
      g_ptr_array_add(expects, (void *)op);
  }
  return expects;
}

/* Any two values will do, so the operations that both sides count alike can go. */
static char *signature_of_difference(const struct scenario *scenario, const struct op *expect) {
  return g_strdup_printf("the sides differ in %s.%s", scenario_tag_name(scenario, expect->tag),
                         op_figure_name(expect));
}

/* A wrong expect fails in an empty scenario too, so the value that it found must stay. */
static char *signature_of_failure(const struct scenario *scenario, const struct failure *failure) {
  const struct op *op = scenario_op(scenario, failure->op);
  /* The lines after the first are a dump with heap addresses. */
  return g_strdup_printf("%s %d %.*s", failure->kind, op->verb == VERB_EXPECT ? op->tag : 0,
                         (int)strcspn(failure->message, "\n"), failure->message);
}

static struct verdict judge(const struct shrink_goal *goal, const struct scenario *scenario) {
  struct verdict verdict = {
      .scenario = scenario, .profile = goal->profile, .jvm = goal->jvm, .on_its_own = true};
  verdict_reach(&verdict);
  return verdict;
}

/* A string for each way in which the scenario fails, with the one to keep first. The others matter
 * because removing lines makes other expects fail, as at the end of a recording. */
static GPtrArray *list_signatures(struct shrink_goal *goal, const struct scenario *scenario) {
  GPtrArray *signatures = g_ptr_array_new_with_free_func(g_free);
  if (goal->trouble) return signatures;
  g_auto(verdict_t) verdict = judge(goal, scenario);
  goal->trouble = why_not_run(&verdict);
  if (verdict.judgement != FAILED || goal->trouble) return signatures;

  g_autoptr(GPtrArray) expects = differing_expects(&verdict);
  for (size_t i = 0; i < expects->len; i++)
    g_ptr_array_add(signatures, signature_of_difference(scenario, expects->pdata[i]));
  GArray *failures = (verdict.reference ? verdict.reference : verdict.real)->failures;
  for (size_t i = 0; i < failures->len; i++)
    g_ptr_array_add(signatures,
                    signature_of_failure(scenario, &g_array_index(failures, struct failure, i)));
  if (failures->len == 0) g_ptr_array_add(signatures, verdict_kind(&verdict));
  return signatures;
}

/* NULL if it does not fail. */
static char *signature_of(struct shrink_goal *goal, const struct scenario *scenario) {
  g_autoptr(GPtrArray) signatures = list_signatures(goal, scenario);
  return signatures->len > 0 ? g_strdup(signatures->pdata[0]) : NULL;
}

static bool still_fails(void *context, const char *text) {
  struct shrink_goal *goal = context;
  g_autoptr(scenario_t) scenario = scenario_parse("", g_string_new(text), NULL);
  /* Losing its `profiles` line would make the result fail only under --profile. */
  if (!scenario || (!goal->jvm && !scenario_uses_profile(scenario, goal->profile))) return false;
  if (scenario->is_hotspot_only != goal->is_hotspot_only) return false;
  g_autoptr(GPtrArray) signatures = list_signatures(goal, scenario);
  return g_ptr_array_find_with_equal_func(signatures, goal->signature, g_str_equal, NULL);
}

/* False if the expect found more than one value, in a repeat. */
static bool only_value_found(const struct outcome *outcome, uint32_t op, uint64_t *value) {
  size_t count = 0;
  for (guint i = 0; i < outcome->sections->len; i++) {
    const struct outcome_section *section = section_at(outcome, i);
    if (section->op != op || !g_str_has_prefix(section->text, FOUND_WORD)) continue;
    *value = g_ascii_strtoull(section->text + strlen(FOUND_WORD), NULL, 10);
    count++;
  }
  return count == 1;
}

/* Gives the expect that the sides differ in the reference's value, so that only the library fails
 * it. */
static void restate_expect(const struct shrink_goal *goal, GString *text) {
  g_autoptr(scenario_t) scenario = scenario_parse("", g_string_new(text->str), NULL);
  g_auto(verdict_t) verdict = judge(goal, scenario);
  g_autoptr(GPtrArray) expects = differing_expects(&verdict);
  if (expects->len == 0) return;
  const struct op *old = expects->pdata[0];
  struct op expect = *old;
  expect.choice = IS_EQUAL;
  uint32_t index = (uint32_t)(old - scenario_op(scenario, 0));
  if (!only_value_found(verdict.reference, index, &expect.expected)) return;
  g_string_truncate(text, (gsize)(op_line_start(scenario, old) - scenario->source->str));
  append_scenario_op(text, scenario, &expect);
  g_string_append(text, strchrnul(op_line_start(scenario, old), '\n'));
}

/* Without a library, the first of the scenario's profiles that it fails under is taken. */
static void find_failure(struct shrink_goal *goal, const struct scenario *scenario) {
  goal->signature = signature_of(goal, scenario);
  for (size_t i = 0; !goal->signature && !goal->jvm && nmt_profile_at(i); i++) {
    goal->profile = nmt_profile_at(i);
    if (scenario_uses_profile(scenario, goal->profile))
      goal->signature = signature_of(goal, scenario);
  }
}

static enum exit_status print_shrunk(struct shrink_goal *goal, const struct scenario *scenario) {
  find_failure(goal, scenario);
  if (goal->trouble) return usage_error("%s did not run: %s", scenario->path, goal->trouble);
  if (!goal->signature)
    return usage_error("%s does not fail on %s, goldens aside, so there is nothing to shrink",
                       scenario->path, goal->jvm ? jvm_label(goal->jvm) : "the reference");
  bool gave_up = false;
  g_autofree char *shrunk = shrink_text(scenario->source->str, still_fails, goal, &gave_up);
  g_autoptr(GString) text = g_string_new(shrunk);
  restate_expect(goal, text);
  printf("# Shrunk by scn shrink; it fails on %s.\n%s",
         goal->jvm ? jvm_label(goal->jvm) : nmt_profile_name(goal->profile), text->str);
  if (goal->trouble) return usage_error("shrinking stopped early: %s", goal->trouble);
  if (gave_up)
    fputs("scn: the failure needs thousands of lines, so they were not tried one by one\n", stderr);
  return EXIT_PASSED;
}

enum exit_status command_shrink(char **arguments) {
  g_auto(single_t) single = {0};
  const GOptionEntry entries[] = {
      {"jvm", 0, 0, G_OPTION_ARG_FILENAME, &single.jvm_path,
       "Keep the disagreement with this JDK's libjvm.so", "JDK"},
      {0},
  };
  g_auto(GStrv) operands =
      parse_options(arguments, "FILE",
                    "Prints the shortest scenario it can find that fails in the same way.\nFILE is "
                    "left as it is; its goldens and xfail lines are ignored.",
                    entries);
  enum exit_status status = single_open(&single, operands);
  if (status != EXIT_PASSED) return status;

  struct shrink_goal goal = {.profile = single.profile,
                             .jvm = single.jvm,
                             .is_hotspot_only = single.scenario->is_hotspot_only};
  status = print_shrunk(&goal, single.scenario);
  g_free(goal.signature);
  g_free(goal.trouble);
  return status;
}
