/* Walks two reports block by block, and two blocks line by line. */
#include "compare/changes.h"
#include "compare/collector.h"
#include "compare/gist.h"
#include "compare/matching.h"
#include "compare/print.h"

static void mark_line(const struct line *line, enum highlight mark) {
  for (guint i = 0; i < line->tokens->len; i++)
    if (line_token(line, i)->mark == MARK_NONE) line_token(line, i)->mark = mark;
}

/* The line that `text` starts with, all marked; NULL for no text. */
static struct line *marked_line(const char *text, enum highlight mark) {
  if (!text) return NULL;
  struct line *line = line_at(text);
  mark_line(line, mark);
  return line;
}

static char *pattern_of(const struct line *line) {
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

static void collect_lone_line(struct collector *collector, const struct line *line,
                              enum side side) {
  guint lone_figures = 0;
  for (guint i = 0; i < line->figures->len; i++)
    lone_figures += !((const struct token *)line->figures->pdata[i])->partner;
  bool is_rewrapped = line->figures->len > 0 && lone_figures == 0;
  bool is_layout = is_rewrapped || same_gist(line->text, "");
  mark_line(line, is_layout ? MARK_WORDING : MARK_PRESENCE);
  /* A stack that comes or goes with its range or site is part of that change. */
  if (line->shape == SHAPE_FRAME && !line->block->partner && line != line->lead &&
      line->lead->figures->len > 0)
    return;
  const char *fate = side == SIDE_OLD ? "removed" : "added";
  g_autofree char *name = pattern_of(line), *key = lone_line_key(line, fate);
  g_autofree char *title = is_rewrapped ? g_strdup_printf("%s %s a line of its own", name,
                                                          side == SIDE_OLD ? "lost" : "got")
                                        : g_strdup_printf("line %s: %s", fate, name);
  collect_change(collector, &(struct change){.kind = is_layout ? CHANGE_WORDING : CHANGE_PRESENCE,
                                             .title = title,
                                             .key = key,
                                             .old = side == SIDE_OLD ? line : NULL,
                                             .new = side == SIDE_NEW ? line : NULL});
}

/* The example is what stands in the line's place. */
static void collect_move(struct collector *collector, const struct line *line,
                         const struct line *successor) {
  static const char *const wholes[] = {[SHAPE_CATEGORY] = "categories",
                                       [SHAPE_RANGE] = "address ranges",
                                       [SHAPE_FRAME] = "call sites"};
  g_autofree char *name = pattern_of(line);
  g_autofree char *title = !line->block && wholes[line->shape]
                               ? g_strdup_printf("%s stand in another order", wholes[line->shape])
                               : g_strdup_printf("line moved: %s", name);
  collect_change(
      collector,
      &(struct change){.kind = CHANGE_ORDER, .title = title, .old = line, .new = successor});
}

static struct line *both_frames(const struct line *first, const struct line *second) {
  const char *gap = second->is_joined ? "" : "¶";
  return line_new(g_strconcat(first->text, gap, second->text, NULL), NULL);
}

/* Takes two frames of the old side, which share a line on one side only. */
static void collect_join(struct collector *collector, const struct line *first,
                         const struct line *second) {
  g_autoptr(line_t) old = both_frames(first, second);
  g_autoptr(line_t) new = both_frames(first->partner, second->partner);
  collect_change(collector, &(struct change){.kind = CHANGE_WORDING,
                                             .title = second->is_joined
                                                          ? "stack frames got a line each"
                                                          : "stack frames were joined on one line",
                                             .old = old,
                                             .new = new});
}

/* Beside a line that came, went or moved, a gap has no counterpart to compare it with. */
static void collect_gap(struct collector *collector, const GPtrArray *old, const GPtrArray *new,
                        const struct line *line) {
  const struct line *next = nth_line(old, line->index + 1);
  const struct line *next_of_new = nth_line(new, line->partner->index + 1);
  const struct block *next_block = line->block->next,
                     *next_block_of_new = line->partner->block->next;
  if (next ? !next_of_new || next->partner != next_of_new : next_of_new != NULL) return;
  if (!next && (next_block ? !next_block_of_new || next_block->partner != next_block_of_new
                           : next_block_of_new != NULL))
    return;
  if (g_str_equal(line->gap, line->partner->gap)) return;
  if (next && next->is_joined != next_of_new->is_joined) {
    collect_join(collector, line, next);
    return;
  }
  g_autofree char *before = with_visible_blanks(line->gap);
  g_autofree char *after = with_visible_blanks(line->partner->gap);
  g_autofree char *title = g_strdup_printf("between lines, \"%s\" became \"%s\"", before, after);
  collect_change(collector, &(struct change){.kind = CHANGE_WORDING,
                                             .title = title,
                                             .old = line,
                                             .new = line->partner,
                                             .is_in_gap = true});
}

static void collect_side_by_side(struct collector *collector, const GPtrArray *old,
                                 const GPtrArray *new) {
  for (guint i = 0, j = 0; i < old->len || j < new->len;) {
    const struct line *left = nth_line(old, i), *right = nth_line(new, j);
    if (left && !left->in_order)
      right = NULL;
    else if (right && !right->in_order)
      left = NULL;
    collect_lines(collector, left, right);
    i += left != NULL;
    j += right != NULL;
  }
}

/* Lines that moved together count once. */
static void collect_moved_lines(struct collector *collector, const GPtrArray *old,
                                const GPtrArray *new) {
  g_autofree int *places = places_kept(old, new);
  const struct line *previous = NULL;
  for (guint i = 0; i < old->len; previous = nth_line(old, i++)) {
    struct line *line = nth_line(old, i);
    if (!line->partner) continue;
    line->in_order = line->partner->in_order = places[i] >= 0;
    if (line->in_order) continue;
    mark_line(line, MARK_MOVED);
    mark_line(line->partner, MARK_MOVED);
    const struct line *before = previous ? previous->partner : NULL;
    if (before && !before->in_order) continue;
    const struct line *successor = before ? nth_line(new, before->index + 1) : NULL;
    collect_move(collector, line, successor ? successor : line->partner);
  }
}

/* Either may be NULL. */
static void compare_blocks(struct collector *collector, const struct block *old_block,
                           const struct block *new_block, bool is_moved) {
  g_autoptr(GPtrArray) old = lines_of(old_block), new = lines_of(new_block);
  pair_lines(old, new);
  if (old_block && new_block && old_block->shape == SHAPE_CATEGORY &&
      new_block->shape == SHAPE_CATEGORY && !subjects_differ(nth_line(old, 0), nth_line(new, 0)))
    note_titles(collector->changes, old_block->text, new_block->text);
  for (guint i = 0; i < old->len; i++)
    if (nth_line(old, i)->partner)
      collect_line_edits(collector, nth_line(old, i), nth_line(old, i)->partner);
  collect_moved_lines(collector, old, new);
  for (guint i = 0; i < old->len; i++) {
    const struct line *line = nth_line(old, i);
    if (line->partner)
      collect_gap(collector, old, new, line);
    else
      collect_lone_line(collector, line, SIDE_OLD);
    if (is_moved) mark_line(line, MARK_MOVED);
  }
  for (guint i = 0; i < new->len; i++)
    if (!nth_line(new, i)->partner) collect_lone_line(collector, nth_line(new, i), SIDE_NEW);
  collect_side_by_side(collector, old, new);
}

static void collect_moved_block(struct collector *collector, const struct block *block,
                                const struct block *before) {
  const struct block *successor = before && before->next ? before->next : block->partner;
  g_autoptr(line_t) old = marked_line(block->text, MARK_MOVED);
  g_autoptr(line_t) new = marked_line(successor->text, MARK_MOVED);
  collect_move(collector, old, new);
}

/* The page shows blocks that are the same too, but not the ranges and sites of a long report. */
static bool can_be_passed_over(const struct collector *collector, const struct block *old,
                               bool is_long) {
  const struct block *new = old->partner;
  size_t length = (size_t)(old->end - old->text);
  return new &&new->end - new->text ==
             old->end - old->text &&memcmp(old->text, new->text, length) == 0 &&
         (!collector->changes->keeps_lines || (is_long && old->shape >= SHAPE_RANGE));
}

static void compare_outlines(struct collector *collector, const GPtrArray *old,
                             const GPtrArray *new) {
  enum { MOST_BLOCKS_SHOWN = 300 };
  pair_blocks(old, new);
  g_autofree int *places = places_kept(old, new);
  const struct block *before = NULL; /* the partner of the last block */
  for (const struct block *block = old->pdata[0]; block; block = block->next) {
    bool is_moved = block->partner && places[block->index] < 0;
    if (is_moved && !(before && before->next == block->partner))
      collect_moved_block(collector, block, before);
    if (!can_be_passed_over(collector, block, old->len > MOST_BLOCKS_SHOWN))
      compare_blocks(collector, block, block->partner, is_moved);
    before = block->partner;
    for (const struct block *added = before ? before->next : NULL; added && !added->partner;
         added = added->next)
      compare_blocks(collector, NULL, added, false);
  }
}

/* Such as "Incorrect scale value: 1" where the other side has a report. Each starts with a heading.
 */
static bool is_reply_to(const GPtrArray *reply, const GPtrArray *report) {
  return reply->len == 2 && ((const struct block *)reply->pdata[1])->shape < SHAPE_CATEGORY &&
         report->len > 2 && ((const struct block *)report->pdata[1])->shape == SHAPE_TEXT;
}

/* Two texts that have nothing in common. Either may be NULL. */
static void collect_replacement(struct collector *collector, const char *title, const char *old,
                                const char *new) {
  const char *texts[SIDES] = {old, new};
  for (bool is_first = true; texts[SIDE_OLD] || texts[SIDE_NEW]; is_first = false) {
    g_autoptr(line_t) left = marked_line(texts[SIDE_OLD], MARK_PRESENCE);
    g_autoptr(line_t) right = marked_line(texts[SIDE_NEW], MARK_PRESENCE);
    if (is_first)
      collect_change(
          collector,
          &(struct change){.kind = CHANGE_PRESENCE, .title = title, .old = left, .new = right});
    if (!collector->changes->keeps_lines) return;
    collect_lines(collector, left, right);
    for (enum side side = 0; side < SIDES; side++) {
      const char *next = texts[side] ? outline_line_at(texts[side]).next : "";
      texts[side] = *next ? next : NULL;
    }
  }
}

void collect_whole_report(struct collector *collector, const char *text, enum side side) {
  if (side == SIDE_OLD)
    collect_replacement(collector, "a whole report removed", text, NULL);
  else
    collect_replacement(collector, "a whole report added", NULL, text);
}

void compare_reports(struct collector *collector, const char *const texts[SIDES]) {
  g_autoptr(GPtrArray) old = outline_of(texts[SIDE_OLD]), new = outline_of(texts[SIDE_NEW]);
  struct block *old_heading = old->pdata[0], *new_heading = new->pdata[0];
  make_partners(old_heading, new_heading);
  const char *unmatched[SIDES];
  size_t facts_before = collector->collected_facts;
  /* Lines that were joined or split give other statements, but the same gist. */
  bool keeps_meaning =
      same_meaning(old, new, unmatched) || same_gist(texts[SIDE_OLD], texts[SIDE_NEW]);
  collector->keeps_meaning = keeps_meaning;
  if (is_reply_to(old, new) || is_reply_to(new, old)) {
    g_autoptr(line_t) heading = line_at(old_heading->text);
    collect_lines(collector, heading, heading);
    collect_replacement(collector,
                        old->len < new->len ? "a report in place of a one-line reply"
                                            : "a one-line reply in place of a report",
                        old_heading->end, new_heading->end);
  } else {
    compare_outlines(collector, old, new);
    for (enum side side = 0; side < SIDES; side++)
      note_keywords(collector->changes, texts[side], SEEN_IN_PAIR);
  }
  collector->keeps_meaning = false;
  if (keeps_meaning || collector->collected_facts > facts_before) return;

  /* Each line has its like, and yet the whole is not shown to be the same. */
  g_autoptr(line_t) left = marked_line(unmatched[SIDE_OLD], MARK_MOVED);
  g_autoptr(line_t) right = marked_line(unmatched[SIDE_NEW], MARK_MOVED);
  collect_change(collector,
                 &(struct change){.kind = CHANGE_MEANING,
                                  .title = "a line says something else, or belongs to another",
                                  .old = left,
                                  .new = right});
}
