/* Each report adds up. */
#include "record/laws/laws.h"
#include "report/outline.h"

struct report_state {
  char *problem; /* the first */
  unsigned right_reports, wrong_reports;
};

/* Other text may have totals of its own, so it starts at the heading. */
static void take_report(void *pointer, G_GNUC_UNUSED struct evidence *evidence, const char *text) {
  struct report_state *state = pointer;
  const char *heading = strstr(text, "Native Memory Tracking:");
  if (!heading) return;
  g_autofree char *problem = total_problem(heading);
  state->right_reports += !problem;
  state->wrong_reports += problem != NULL;
  if (!state->problem) state->problem = g_steal_pointer(&problem);
}

static void conclude(void *pointer, struct evidence *evidence) {
  const struct report_state *state = pointer;
  bool may_have_raced = evidence->jvm->release < FIRST_RELEASE_WITH_EXACT_TOTALS &&
                        (state->right_reports > 0 || state->wrong_reports == 1);
  if (!state->problem || may_have_raced) return;
  finding_set_remark(
      findings_group(evidence->findings,
                     (struct law_case){LAW_REPORT_ADDS_UP, NMT_TAG_TOTAL, NULL, NULL}),
      "In the first of %u, %s.", state->wrong_reports, state->problem);
}

static void clear(void *state) { g_free(((struct report_state *)state)->problem); }

const struct check report_check = {sizeof(struct report_state), .take_report = take_report,
                                   .conclude = conclude, .clear = clear};
