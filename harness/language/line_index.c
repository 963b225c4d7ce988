/* Where in its file each operation stands. Most follow the one before, so few need an entry. */
#include "language/printer.h"
#include "support/text_file.h"

enum { LONGEST_RUN = 64, LARGE_SOURCE_BYTES = MEGABYTE };

static const struct line_run *run_at(const struct scenario *scenario, guint index) {
  return &g_array_index(scenario->line_runs, struct line_run, index);
}

void note_op_line(struct scenario *scenario, uint32_t line, const char *line_start) {
  uint32_t op = scenario->ops->len;
  const struct line_run *last = op > 0 ? run_at(scenario, scenario->line_runs->len - 1) : NULL;
  if (last && op - last->op == line - last->line && op - last->op < LONGEST_RUN) return;
  struct line_run run = {op, line, (uint32_t)(line_start - scenario->source->str)};
  g_array_append_val(scenario->line_runs, run);
}

/* Also sets how many ops of the run come before this one. */
static const struct line_run *run_of(const struct scenario *scenario, const struct op *op,
                                     uint32_t *position) {
  uint32_t index = (uint32_t)(op - scenario_op(scenario, 0));
  guint low = 0;
  for (guint high = scenario->line_runs->len; high - low > 1;) {
    guint middle = low + (high - low) / 2;
    if (run_at(scenario, middle)->op <= index)
      low = middle;
    else
      high = middle;
  }
  *position = index - run_at(scenario, low)->op;
  return run_at(scenario, low);
}

uint32_t op_line(const struct scenario *scenario, const struct op *op) {
  uint32_t position = 0;
  const struct line_run *run = run_of(scenario, op, &position);
  return run->line + position;
}

const char *op_line_start(const struct scenario *scenario, const struct op *op) {
  uint32_t position = 0;
  const char *start = scenario->source->str + run_of(scenario, op, &position)->offset;
  for (; position > 0; position--) start = strchr(start, '\n') + 1;
  return start;
}

char *op_source(const struct scenario *scenario, const struct op *op) {
  if (!scenario->source) {
    GString *printed = g_string_new(NULL);
    append_scenario_op(printed, scenario, op);
    return g_string_free(printed, FALSE);
  }
  const char *line = op_line_start(scenario, op);
  return g_strstrip(g_strndup(line, strcspn(line, "\n")));
}

void scenario_drop_large_source(struct scenario *scenario) {
  if (scenario->source->len > LARGE_SOURCE_BYTES)
    g_string_free(g_steal_pointer(&scenario->source), TRUE);
}
