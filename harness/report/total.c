/* Whether a report adds up. */

#include "report/outline.h"

/* The figure for what is reserved comes first, in a total and in a category. */
static struct number first_figure(const struct outline_line *line) {
  const char *at = line->text;
  while (!g_ascii_isdigit(*at)) at = MAX(word_end(at), at + 1);
  struct number figure;
  scan_figure(at, &figure);
  return figure;
}

char *total_problem(const char *report) {
  struct number total = {0};
  long double sum = 0;
  bool has_total = false;
  for (const char *at = report + strspn(report, "\n"); *at;) {
    struct outline_line line = outline_line_at(at);
    if (line.shape == SHAPE_RANGE || line.shape == SHAPE_FRAME) break;
    if (line.shape == SHAPE_CATEGORY && *line.text == '-') sum += first_figure(&line).value;
    if (line.shape == SHAPE_FIGURES && !has_total && g_str_has_prefix(line.text, "Total")) {
      total = first_figure(&line);
      has_total = true;
    }
    at = line.next;
  }
  /* The total and each category may be off by half a unit, and so may one that is left out. */
  long double rounding = total.unit_bytes > 1 ? (NMT_TAG_COUNT + 1) / 2.0L : 0;
  return ABS(total.value - sum) <= rounding
             ? NULL
             : g_strdup_printf("its total has %.0Lf reserved, and its categories have %.0Lf",
                               total.value, sum);
}
