/* Two outcomes that should have been the same. */
#include "golden/verdict.h"
#include "report/scan.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SECTIONS_SHOWN = 10 };

/* One side of a diff. */
struct excerpt {
  char *text;
  size_t lines_above;
};

/* The output of diff(1), or NULL. The files have no names, so that none stays behind. */
static char *run_diff(const char *expected, const char *actual, GError **error) {
  int from = memfd_create("expected", 0), to = memfd_create("actual", 0);
  g_autofree char *from_path = g_strdup_printf("/proc/self/fd/%d", from);
  g_autofree char *to_path = g_strdup_printf("/proc/self/fd/%d", to);
  char *output = NULL;
  if (from < 0 || to < 0 || dprintf(from, "%s", expected) < 0 || dprintf(to, "%s", actual) < 0)
    set_error(error, "cannot hand it the text: %s", g_strerror(errno));
  else
    g_spawn_sync(NULL, (char *[]){"diff", "-a", "-u", from_path, to_path, NULL}, NULL,
                 G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &output, NULL,
                 NULL, error);
  close(from);
  close(to);
  return g_steal_pointer(&output); /* GCC 12 takes a plain return for a dangling pointer */
}

static void append_diff_line(GString *text, const char *line) {
  enum colour ink = *line == '-' ? COLOUR_RED : *line == '+' ? COLOUR_GREEN : COLOUR_PLAIN;
  size_t length = strlen(line), visible_end = length;
  while (visible_end > 1 && line[visible_end - 1] == ' ') visible_end--;
  g_string_append_printf(text, "%s%c", colour(ink), *line);
  for (size_t i = 1; i < length; i++) {
    if (line[i] == '\t' || i >= visible_end)
      g_string_append(text, line[i] == '\t' ? "→" : "·");
    else
      g_string_append_c(text, line[i]);
  }
  g_string_append_printf(text, "%s\n", colour(COLOUR_PLAIN));
}

/* diff saw one section, but "@@ -3,7 +3,8 @@" should give lines of the whole file. */
static void append_hunk_header(GString *text, const char *line, struct excerpt expected,
                               struct excerpt actual) {
  char *old_rest = NULL, *new_rest = NULL;
  size_t old_line = strtoul(line + strlen("@@ -"), &old_rest, 10) + expected.lines_above;
  int old_rest_length = (int)strcspn(old_rest, "+");
  size_t new_line = strtoul(old_rest + old_rest_length, &new_rest, 10) + actual.lines_above;
  g_string_append_printf(text, "%s@@ -%zu%.*s+%zu%s%s\n", colour(COLOUR_CYAN), old_line,
                         old_rest_length, old_rest, new_line, new_rest, colour(COLOUR_PLAIN));
}

static void append_diff(GString *text, const struct mismatch *mismatch, struct excerpt expected,
                        struct excerpt actual) {
  g_string_append_printf(text, "--- expected: %s\n+++ actual: %s\n", mismatch->expected_label,
                         mismatch->actual_label);
  g_autoptr(GError) error = NULL;
  g_autofree char *output = run_diff(expected.text, actual.text, &error);
  char *hunks = output ? strstr(output, "\n@@") : NULL, *position = NULL;
  if (!hunks) {
    g_string_append_printf(text, "(no diff: %s)\n", error ? error->message : "diff printed none");
    return;
  }
  for (const char *line = strtok_r(hunks, "\n", &position); line;
       line = strtok_r(NULL, "\n", &position)) {
    if (g_str_has_prefix(line, "@@ -"))
      append_hunk_header(text, line, expected, actual);
    else
      append_diff_line(text, line);
  }
}

static struct excerpt excerpt_of(const struct outcome *outcome, enum outcome_part part,
                                 const struct outcome_section *section) {
  if (!section) return (struct excerpt){g_strdup(""), 0};
  return (struct excerpt){g_strconcat(section->heading, section->text, NULL),
                          lines_above(outcome, part, section)};
}

void append_mismatch(GString *text, const struct scenario *scenario,
                     const struct mismatch *mismatch) {
  g_autoptr(GArray) differences =
      outcome_differences(mismatch->expected, mismatch->actual, mismatch->part);
  for (guint i = 0; i < MIN(differences->len, MOST_SECTIONS_SHOWN); i++) {
    const struct difference *difference = &g_array_index(differences, struct difference, i);
    if (difference->new)
      append_op_location(text, scenario, difference->new->op);
    else
      g_string_append_printf(text, "%s: no line prints this\n", scenario->path);
    struct excerpt expected = excerpt_of(mismatch->expected, mismatch->part, difference->old),
                   actual = excerpt_of(mismatch->actual, mismatch->part, difference->new);
    if (difference->is_moved)
      g_string_append_printf(text, "  in %s this stands elsewhere, at line %zu\n",
                             mismatch->expected_label, expected.lines_above + 1);
    if (!g_str_equal(expected.text, actual.text)) append_diff(text, mismatch, expected, actual);
    g_free(expected.text);
    g_free(actual.text);
  }
  if (differences->len > MOST_SECTIONS_SHOWN)
    g_string_append_printf(text, "and %u more of its reports differ\n",
                           differences->len - MOST_SECTIONS_SHOWN);
}

/* Its shape, or else its first word. */
static void append_line_sort(GString *kind, const char *line) {
  enum line_shape shape = shape_of(line);
  if (shape == SHAPE_RANGE) line += strcspn(line, "]\n");
  if (shape == SHAPE_CATEGORY || shape == SHAPE_FRAME)
    line = shape == SHAPE_FRAME ? "frame" : "category";
  line += strspn(line, " \t(]");
  if (!g_ascii_isalpha(*line)) line = "other";
  g_string_append_len(kind, line, (gssize)strspn(line, G_CSET_a_2_z G_CSET_A_2_Z));
}

char *mismatch_kind(const struct mismatch *mismatch) {
  g_autoptr(GArray) differences =
      outcome_differences(mismatch->expected, mismatch->actual, mismatch->part);
  const struct difference *first = &g_array_index(differences, struct difference, 0);
  const char *expected = first->old ? first->old->text : "";
  const char *actual = first->new ? first->new->text : "";
  size_t line_start = 0;
  for (size_t i = 0; expected[i] && expected[i] == actual[i]; i++)
    if (expected[i] == '\n') line_start = i + 1;
  const char *heading = either_section(first)->heading;
  GString *kind = g_string_new(g_str_has_prefix(heading, HEADING_MARK "pp") ? "pp"
                               : strstr(heading, ".diff")                   ? "diff"
                                                                            : "report");
  /* Where one side only has more lines, those that follow must not be kept by a shrinker. */
  expected += line_start;
  actual += line_start;
  g_string_append(kind, " expects ");
  append_line_sort(kind, g_str_has_suffix(actual, expected) ? "" : expected);
  g_string_append(kind, " and has ");
  append_line_sort(kind, g_str_has_suffix(expected, actual) ? "" : actual);
  return g_string_free(kind, FALSE);
}
