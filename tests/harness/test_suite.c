/* What must hold of each scenario that we ship. */
#include "golden/golden.h"
#include "golden/selection.h"
#include "language/printer.h"
#include "language/scenario.h"
#include "language/verbs.h"
#include "scenario_text.h"

static struct selection *shipped(void) {
  struct selection *selection =
      selection_load((char *[]){SOURCE_ROOT "/scenarios", SOURCE_ROOT "/tests/scenarios", NULL});
  assert_non_null(selection);
  return selection;
}

TEST(every_xfail_is_pinned) {
  g_autoptr(selection_t) selection = shipped();
  size_t pins = 0;
  for (guint i = 0; i < selection->scenarios->len; i++) {
    const struct scenario *scenario = selection->scenarios->pdata[i];
    for (size_t profile = 0; nmt_profile_at(profile); profile++) {
      for (enum beside kind = PIN; kind <= DEBUG_PIN; kind++) {
        if (!scenario_needs(scenario, kind, nmt_profile_at(profile))) continue;
        /* The suite's debug pins come from JDK 25, and hold for no earlier release. */
        if (kind == DEBUG_PIN && nmt_profile_release(nmt_profile_at(profile)) < 25) continue;
        g_autofree char *pin = path_in_force(scenario, kind, nmt_profile_at(profile));
        if (!is_stored(pin)) fail_msg("%s is missing; use scn bless --jvm", pin);
        pins++;
      }
    }
  }
  assert_true(pins > 0);
}

/* The scenario with each operation printed, and its other lines as they are. */
static char *reprinted(const struct scenario *scenario) {
  g_auto(GStrv) lines = g_strsplit(scenario->source->str, "\n", -1);
  for (guint i = 0; i < scenario->ops->len; i++) {
    const struct op *op = scenario_op(scenario, i);
    GString *line = g_string_new(NULL);
    append_scenario_op(line, scenario, op);
    g_free(lines[op_line(scenario, op) - 1]);
    lines[op_line(scenario, op) - 1] = g_string_free(line, FALSE);
  }
  return g_strjoinv("\n", lines);
}

TEST(a_printed_operation_parses_to_itself) {
  g_autoptr(selection_t) selection = shipped();
  bool is_printed[VERB_COUNT] = {false};
  for (guint i = 0; i < selection->scenarios->len; i++) {
    const struct scenario *scenario = selection->scenarios->pdata[i];
    g_autofree char *text = reprinted(scenario);
    g_autoptr(scenario_t) copy = scenario_of(text);
    assert_int_equal(copy->ops->len, scenario->ops->len);
    for (guint j = 0; j < scenario->ops->len; j++) {
      const struct op *op = scenario_op(scenario, j), *same = scenario_op(copy, j);
      is_printed[op->verb] = true;
      if (memcmp(&op->metaspace, &same->metaspace, sizeof op->metaspace) != 0 ||
          op->object != same->object || op->mark != same->mark || op->site != same->site ||
          op->tag != same->tag || op->high_tag != same->high_tag || op->verb != same->verb ||
          op->choice != same->choice || op->figure != same->figure || op->fails != same->fails)
        fail_msg("%s:%u is printed as another operation:\n%s", scenario->path,
                 op_line(scenario, op), text);
    }
  }
  for (enum verb verb = 0; verb < VERB_COUNT; verb++)
    if (!is_printed[verb]) fail_msg("no scenario uses '%s'", verbs[verb].word);
}
