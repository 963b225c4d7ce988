/* Which figures of two lines that are partners changed their value, or only their spelling. */
#include "compare/collector.h"
#include "compare/gist.h"

/* JDK 8 to 17 print an arena's change without the unit that its size has. */
static long double bytes_of(const struct token *figure) {
  const struct token *size = figure->line->figures->pdata[0];
  bool lacks_unit = figure->number.is_signed && !figure->number.unit_bytes;
  return figure->number.value * MAX((lacks_unit ? size : figure)->number.unit_bytes, 1);
}

static bool keeps_value(const struct token *old) {
  const struct token *new = old->partner;
  if (old->number.is_signed != new->number.is_signed) return false; /* a change is no size */
  return same_amount(old, new) || bytes_of(old) == bytes_of(new);
}

static bool repeats_other_figure(const struct token *figure) {
  const GPtrArray *figures = figure->line->figures;
  for (guint i = 0; i < figures->len && figures->pdata[i] != figure; i++)
    if (same_amount(figure, figures->pdata[i])) return true;
  return false;
}

/* Reports leave out a change of zero, and say "at peak" for a peak that equals the figure before.
 * Where the other side has a number instead, a value changed. */
static bool replaces_implied_value(const struct token *figure, const struct line *other) {
  if (figure->number.is_signed) return figure->number.value != 0;
  return g_strcmp0(figure->label, "peak") == 0 && line_says(other, "at peak") &&
         !repeats_other_figure(figure);
}

/* Such as "Test, mmap" or "Class, Metadata used". */
static char *subject_of(const struct line *line) {
  const struct line *lead = line->lead;
  const struct token *tag = first_of_kind(lead, TOKEN_TAG), *word = first_of_kind(line, TOKEN_WORD);
  if (line->block->shape == SHAPE_RANGE) return g_strdup("address range");
  if (line->block->shape == SHAPE_FRAME && !tag) return g_strdup("call site");
  GString *subject = g_string_new(tag && lead->shape != SHAPE_CATEGORY ? "call site of " : "");
  if (tag) g_string_append_len(subject, tag->text, tag->length);
  if (word && (!tag || (line != lead && line->shape != SHAPE_FRAME)))
    g_string_append_printf(subject, "%s%s%.*s", tag ? ", " : "", line->scope, word->length,
                           word->text);
  return g_string_free(subject, FALSE);
}

/* A figure and its change go by one name. */
static void mark_value(struct token *figure, GPtrArray *labels) {
  const char *label = figure->label ? figure->label : figure->number.is_hex ? "address" : "figure";
  size_t suffix = g_str_has_suffix(label, CHANGE_SUFFIX) ? strlen(CHANGE_SUFFIX) : 0;
  figure->mark = MARK_VALUE;
  g_ptr_array_add(labels, g_strndup(label, strlen(label) - suffix));
}

void mark_values(const struct line *old, const struct line *new, GPtrArray *labels) {
  for (guint i = 0; i < old->figures->len; i++) {
    struct token *figure = old->figures->pdata[i];
    if (figure->partner ? keeps_value(figure) : !replaces_implied_value(figure, new)) continue;
    mark_value(figure, labels);
    if (figure->partner) figure->partner->mark = MARK_VALUE;
  }
  for (guint i = 0; i < new->figures->len; i++) {
    struct token *figure = new->figures->pdata[i];
    if (!figure->partner) {
      if (replaces_implied_value(figure, old)) mark_value(figure, labels);
    } else if (figure->partner->line != old && !keeps_value(figure->partner)) {
      mark_value(figure, labels);
      figure->partner->mark = MARK_VALUE;
    }
  }
}

static void append_spelling(GString *title, const struct token *figure) {
  const char *end = figure->text + figure->length, *unit = end;
  if (figure->number.is_hex) {
    g_string_append_printf(title, "hex of %d digits", figure->length - 2);
    return;
  }
  while (!g_ascii_isdigit(unit[-1])) unit--;
  size_t digits = strspn(figure->text + figure->number.is_signed, G_CSET_DIGITS);
  const char *separator = figure->text + figure->number.is_signed + digits;
  g_string_append_printf(title, "\"%sN", figure->number.is_signed ? "±" : "");
  if (separator < unit) g_string_append_printf(title, "%cN", *separator);
  g_string_append_printf(title, "%.*s\"", (int)(end - unit), unit);
}

static bool is_respelt(const struct token *figure) {
  return figure->partner && figure->mark != MARK_VALUE && !same_text(figure, figure->partner);
}

static void collect_spellings(struct collector *collector, struct line *old, struct line *new) {
  for (guint i = 0; i < old->figures->len; i++) {
    struct token *figure = old->figures->pdata[i];
    if (!is_respelt(figure)) continue;
    figure->mark = figure->partner->mark = MARK_WORDING;
    g_autoptr(GString) title = g_string_new(NULL);
    append_spelling(title, figure);
    g_string_append(title, " became ");
    append_spelling(title, figure->partner);
    g_autofree char *before = g_strndup(figure->text, (gsize)figure->length);
    g_autofree char *after = g_strndup(figure->partner->text, (gsize)figure->partner->length);
    bool is_same = same_gist(before, after);
    if (is_same) g_string_append(title, " for the same value");
    collect_change(collector, &(struct change){.kind = is_same ? CHANGE_WORDING : CHANGE_MEANING,
                                               .title = title->str,
                                               .old = old,
                                               .new = new});
  }
}

void collect_values(struct collector *collector, struct line *old, struct line *new,
                    const GPtrArray *labels) {
  collect_spellings(collector, old, new);
  if (labels->len == 0) return;
  g_autofree char *subject = subject_of(old);
  collect_change(
      collector,
      &(struct change){
          .kind = CHANGE_VALUE, .title = subject, .labels = labels, .old = old, .new = new});
}
