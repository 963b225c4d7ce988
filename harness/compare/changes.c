/* Walks two transcripts section by section and line by line. */
#include "compare/matching.h"
#include "compare/print.h"
#include "compare/recorder.h"
#include "replay/result.h"

static void mark_line(const struct line *line, enum highlight mark) {
  for (guint i = 0; i < line->tokens->len; i++)
    if (line_token(line, i)->mark == MARK_NONE) line_token(line, i)->mark = mark;
}

static char *outline(const struct line *line) {
  if (line->shape == SHAPE_FRAME) return g_strdup("a stack frame");
  g_autoptr(GString) pattern = g_string_new(NULL);
  append_pattern(pattern, line, 0, line->tokens->len, true);
  return g_strdup_printf("\"%s\"", g_strstrip(pattern->str));
}

/* A line is known by its words. One without figures may end in a name, so there its start will do.
 */
static char *lone_line_key(const struct line *line, const char *fate) {
  enum { TELLING_WORDS = 3 };
  const char *words = line->shape == SHAPE_FRAME ? "" : line->words, *end = words;
  for (int i = 0; *end && (line->shape != SHAPE_TEXT || i < TELLING_WORDS); i++)
    end = strchr(end, ' ') + 1;
  return g_strdup_printf("%s %d %.*s", fate, line->shape, (int)(end - words), words);
}

static void record_lone_line(struct recorder *recorder, const struct line *line, enum side side) {
  guint lone_figures = 0;
  for (guint i = 0; i < line->figures->len; i++)
    lone_figures += !((const struct token *)line->figures->pdata[i])->partner;
  bool is_rewrapped = line->figures->len > 0 && lone_figures == 0;
  mark_line(line, is_rewrapped ? MARK_WORDING : MARK_PRESENCE);
  /* A stack that comes or goes with its range or site is part of that change. */
  if (line->shape == SHAPE_FRAME && !line->block->partner && line != line->block->lead &&
      line->block->lead->figures->len > 0)
    return;
  const char *fate = side == SIDE_OLD ? "removed" : "added";
  g_autofree char *name = outline(line), *key = lone_line_key(line, fate);
  g_autofree char *title = is_rewrapped ? g_strdup_printf("%s %s a line of its own", name,
                                                          side == SIDE_OLD ? "lost" : "got")
                                        : g_strdup_printf("line %s: %s", fate, name);
  record_change(recorder, &(struct change){.kind = is_rewrapped ? CHANGE_WORDING : CHANGE_PRESENCE,
                                           .title = title,
                                           .key = key,
                                           .keeps_figures = lone_figures == 0,
                                           .old = side == SIDE_OLD ? line : NULL,
                                           .new = side == SIDE_NEW ? line : NULL});
}

/* Lines that moved together count once. The example is what stands in their place. */
static void record_move(struct recorder *recorder, const struct section *old,
                        const struct section *new, const struct line *line) {
  static const char *const wholes[] = {[SHAPE_CATEGORY] = "categories",
                                       [SHAPE_RANGE] = "address ranges",
                                       [SHAPE_FRAME] = "call sites"};
  const struct line *previous = section_line(old, line->index - 1);
  mark_line(line, MARK_MOVED);
  mark_line(line->partner, MARK_MOVED);
  if (previous->block == line->block && previous->partner && !previous->in_order) return;
  bool is_whole = line == line->block->lines->pdata[0] && wholes[line->shape];
  g_autofree char *name = outline(line);
  g_autofree char *title = is_whole
                               ? g_strdup_printf("%s stand in another order", wholes[line->shape])
                               : g_strdup_printf("line moved: %s", name);
  const struct line *successor =
      previous->partner ? section_line(new, previous->partner->index + 1) : NULL;
  record_change(recorder, &(struct change){.kind = CHANGE_ORDER,
                                           .title = title,
                                           .keeps_figures = true,
                                           .old = line,
                                           .new = successor ? successor : line->partner});
}

/* Beside a line that came, went or moved, a gap has no counterpart to compare it with. */
static void record_gap(struct recorder *recorder, const struct section *old,
                       const struct section *new, const struct line *line) {
  const struct line *next = section_line(old, line->index + 1);
  const struct line *next_of_new = section_line(new, line->partner->index + 1);
  if (next ? !next_of_new || next->partner != next_of_new : next_of_new != NULL) return;
  if (g_str_equal(line->gap, line->partner->gap)) return;
  g_autofree char *before = with_visible_blanks(line->gap);
  g_autofree char *after = with_visible_blanks(line->partner->gap);
  g_autofree char *title = g_strdup_printf("between lines, \"%s\" became \"%s\"", before, after);
  record_change(recorder, &(struct change){.kind = CHANGE_WORDING,
                                           .title = title,
                                           .keeps_figures = true,
                                           .old = line,
                                           .new = line->partner,
                                           .is_in_gap = true});
}

static void record_side_by_side(struct recorder *recorder, const struct section *old,
                                const struct section *new) {
  for (guint i = 0, j = 0; section_line(old, i) || section_line(new, j);) {
    const struct line *left = section_line(old, i), *right = section_line(new, j);
    if (left && !left->in_order)
      right = NULL;
    else if (right && !right->in_order)
      left = NULL;
    record_lines(recorder, left, right);
    i += left != NULL;
    j += right != NULL;
  }
}

/* Such as "Incorrect scale value: 1" where the other side has a report. */
static bool is_reply_to(const struct section *reply, const struct section *report) {
  enum { SHORTEST_REPORT = 3 }; /* with the transcript's heading, its own, and a total */
  return reply->lines->len == 2 && report->lines->len >= SHORTEST_REPORT &&
         section_line(reply, 1)->shape < SHAPE_RANGE &&
         section_line(report, 1)->shape == SHAPE_TEXT;
}

static void record_replacement(struct recorder *recorder, const struct section *old,
                               const struct section *new) {
  const struct section *sides[SIDES] = {old, new};
  for (enum side side = 0; side < SIDES; side++)
    for (guint i = 1; i < sides[side]->lines->len; i++)
      mark_line(section_line(sides[side], i), MARK_PRESENCE);
  section_line(old, 0)->in_order = section_line(new, 0)->in_order = true;
  record_change(recorder, &(struct change){.kind = CHANGE_PRESENCE,
                                           .title = is_reply_to(old, new)
                                                        ? "a report in place of a one-line reply"
                                                        : "a one-line reply in place of a report",
                                           .old = section_line(old, 1),
                                           .new = section_line(new, 1)});
}

static void record_differences(struct recorder *recorder, struct section *old,
                               struct section *new) {
  pair_sections(old, new);
  recorder->units[SIDE_OLD] = old->units;
  recorder->units[SIDE_NEW] = new->units;
  for (guint i = 0; i < old->lines->len; i++) {
    struct line *line = section_line(old, i);
    if (line->partner) record_line_edits(recorder, line, line->partner);
  }
  for (guint i = 0; i < old->lines->len; i++) {
    const struct line *line = section_line(old, i);
    if (!line->partner) record_lone_line(recorder, line, SIDE_OLD);
    if (line->partner && !line->in_order) record_move(recorder, old, new, line);
    if (line->partner) record_gap(recorder, old, new, line);
  }
  for (guint i = 0; i < new->lines->len; i++)
    if (!section_line(new, i)->partner) record_lone_line(recorder, section_line(new, i), SIDE_NEW);
}

static void compare_sections(struct recorder *recorder, const char *old_text,
                             const char *new_text) {
  struct section old, new;
  section_init(&old, old_text);
  section_init(&new, new_text);
  if (is_reply_to(&old, &new) || is_reply_to(&new, &old))
    record_replacement(recorder, &old, &new);
  else
    record_differences(recorder, &old, &new);
  record_side_by_side(recorder, &old, &new);
  section_clear(&old);
  section_clear(&new);
}

/* The text from one heading to the next. */
struct excerpt {
  struct excerpt *partner;
  guint index;
  char *heading, *text;
};

static void excerpt_free(struct excerpt *excerpt) {
  g_free(excerpt->heading);
  g_free(excerpt->text);
  g_free(excerpt);
}

static char *heading_key(const void *excerpt) {
  return g_strdup(((const struct excerpt *)excerpt)->heading);
}

/* Text before the first heading gets an empty one. */
static GPtrArray *cut_at_headings(const GString *transcript) {
  GPtrArray *excerpts = g_ptr_array_new_with_free_func((GDestroyNotify)excerpt_free);
  g_autofree char *text = g_utf8_make_valid(transcript->str, (gssize)transcript->len);
  for (const char *start = text, *end = NULL, *last = text + strlen(text); *start; start = end) {
    end = memmem(start, (size_t)(last - start), "\n" HEADING_MARK, strlen("\n" HEADING_MARK));
    end = end ? end + 1 : last;
    bool has_heading = g_str_has_prefix(start, HEADING_MARK);
    g_autofree char *body = g_strndup(start, (gsize)(end - start));
    struct excerpt *excerpt = g_new(struct excerpt, 1);
    *excerpt = (struct excerpt){.index = excerpts->len,
                                .heading = g_strndup(body, has_heading ? strcspn(body, "\n") : 0),
                                .text = g_strconcat(has_heading ? "" : "\n", body, NULL)};
    g_ptr_array_add(excerpts, excerpt);
  }
  return excerpts;
}

static void record_whole_excerpt(struct recorder *recorder, const struct excerpt *excerpt,
                                 enum side side) {
  struct section section;
  section_init(&section, excerpt->text);
  const char *title = side == SIDE_OLD ? "a whole report removed" : "a whole report added";
  for (guint i = 0; i < section.lines->len; i++) {
    const struct line *line = section_line(&section, i);
    const struct line *old = side == SIDE_OLD ? line : NULL, *new = side == SIDE_NEW ? line : NULL;
    mark_line(line, MARK_PRESENCE);
    if (i == 0)
      record_change(recorder, &(struct change){
                                  .kind = CHANGE_PRESENCE, .title = title, .old = old, .new = new});
    record_lines(recorder, old, new);
  }
  section_clear(&section);
}

static void compare_excerpts(struct recorder *recorder, const GPtrArray *old,
                             const GPtrArray *new) {
  guint next_index = 0;
  for (guint i = 0; i < old->len; i++) {
    const struct excerpt *excerpt = old->pdata[i], *partner = excerpt->partner;
    recorder->heading = excerpt->heading;
    if (!partner) {
      record_whole_excerpt(recorder, excerpt, SIDE_OLD);
      continue;
    }
    if (partner->index < next_index)
      record_change(recorder, &(struct change){.kind = CHANGE_ORDER,
                                               .title = "reports stand in another order"});
    next_index = partner->index + 1;
    if (!g_str_equal(excerpt->text, partner->text))
      compare_sections(recorder, excerpt->text, partner->text);
  }
  for (guint i = 0; i < new->len; i++) {
    const struct excerpt *excerpt = new->pdata[i];
    recorder->heading = excerpt->heading;
    if (!excerpt->partner) record_whole_excerpt(recorder, excerpt, SIDE_NEW);
  }
}

void changes_add(struct changes *changes, const char *name, const GString *old,
                 const GString *new) {
  changes->compared++;
  if (g_string_equal(old, new)) return;
  struct recorder recorder = {.changes = changes,
                              .transcript = g_new(struct changed_transcript, 1)};
  *recorder.transcript =
      (struct changed_transcript){g_utf8_make_valid(name, -1), changes->transcripts->len,
                                  g_array_new(FALSE, FALSE, sizeof(struct line_pair))};
  g_ptr_array_add(changes->transcripts, recorder.transcript);

  g_autoptr(GPtrArray) old_excerpts = cut_at_headings(old);
  g_autoptr(GPtrArray) new_excerpts = cut_at_headings(new);
  pair_by_key(old_excerpts, new_excerpts, heading_key);
  compare_excerpts(&recorder, old_excerpts, new_excerpts);
  recorder.heading = "";
  if (recorder.recorded == 0)
    record_change(&recorder, &(struct change){.kind = CHANGE_WORDING,
                                              .title = "bytes that are not UTF-8 text differ"});
}
