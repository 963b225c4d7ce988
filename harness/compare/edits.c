/* Names what differs in the text of two lines that are partners. */
#include "compare/changes.h"
#include "compare/collector.h"
#include "compare/gist.h"
#include "compare/matching.h"

/* Tokens [first, end) of each side, between two that both sides have. */
struct edit {
  struct line *lines[SIDES];
  guint first[SIDES], end[SIDES];
  enum highlight mark;
};

void append_pattern(GString *text, const struct line *line, guint first, guint end,
                    bool hides_tags) {
  for (guint i = first; i < end; i++) {
    const struct token *token = line_token(line, i);
    if (token->number.is_signed && text->len > 0 && g_str_has_suffix(text->str, "N "))
      g_string_truncate(text, text->len - 1);
    else if (token->kind == TOKEN_FIGURE)
      g_string_append(text, token->number.is_hex      ? "ADDRESS"
                            : token->number.is_signed ? "±N"
                                                      : "N");
    else if (token->kind == TOKEN_TAG && hides_tags)
      g_string_append(text, "TAG");
    else if (token->kind == TOKEN_BLANKS)
      g_string_append_c(text, ' ');
    else
      g_string_append_len(text, token->text, token->length);
  }
}

static unsigned token_score(const void *old, const void *new) {
  const struct token *a = old, *b = new;
  if (a->kind == TOKEN_FIGURE) return a->partner == b ? 20 : 0;
  return a->kind != b->kind || !same_text(a, b) ? 0 : a->kind == TOKEN_BLANKS ? 1 : a->kind + 1;
}

static GPtrArray *token_list(const struct line *line) {
  GPtrArray *tokens = g_ptr_array_sized_new(line->tokens->len);
  for (guint i = 0; i < line->tokens->len; i++) g_ptr_array_add(tokens, line_token(line, i));
  return tokens;
}

/* A blank that two rewritten phrases happen to share must not cut them into several edits. */
static bool is_chance_match(const struct line *old, const int *matches, guint index) {
  return line_token(old, index)->kind == TOKEN_BLANKS && index > 0 &&
         index + 1 < old->tokens->len && matches[index - 1] < 0 && matches[index + 1] < 0;
}

/* Returns whether the figures that the two lines share stand in another order. */
static bool find_edits(struct line *old, struct line *new, GArray *edits) {
  g_autoptr(GPtrArray) left = token_list(old);
  g_autoptr(GPtrArray) right = token_list(new);
  g_autofree int *matches = align(left, right, token_score);
  matches[left->len] = (int)right->len;
  bool is_reordered = false;
  struct edit edit = {.lines = {old, new}};
  for (guint i = 0; i <= left->len; i++) {
    if (i < left->len && (matches[i] < 0 || is_chance_match(old, matches, i))) {
      const struct token *partner = line_token(old, i)->partner;
      is_reordered |= partner && partner->line == new;
      continue;
    }
    edit.end[SIDE_OLD] = i;
    edit.end[SIDE_NEW] = (guint)matches[i];
    if (memcmp(edit.first, edit.end, sizeof edit.end) != 0) g_array_append_val(edits, edit);
    edit.first[SIDE_OLD] = i + 1;
    edit.first[SIDE_NEW] = edit.end[SIDE_NEW] + 1;
  }
  return is_reordered;
}

static bool has_only_blanks(const struct edit *edit, enum side side) {
  for (guint i = edit->first[side]; i < edit->end[side]; i++)
    if (line_token(edit->lines[side], i)->kind != TOKEN_BLANKS) return false;
  return true;
}

static bool has_token(const struct edit *edit, bool (*is_wanted)(const struct token *)) {
  for (enum side side = 0; side < SIDES; side++)
    for (guint i = edit->first[side]; i < edit->end[side]; i++)
      if (is_wanted(line_token(edit->lines[side], i))) return true;
  return false;
}

static bool is_lone_figure(const struct token *token) {
  return token->kind == TOKEN_FIGURE && !token->partner;
}
static bool is_changed_value(const struct token *token) { return token->mark == MARK_VALUE; }
static bool is_more_than_punctuation(const struct token *token) {
  return token->kind >= TOKEN_WORD;
}

static void mark_edit(const struct edit *edit, enum highlight mark) {
  for (enum side side = 0; side < SIDES; side++)
    for (guint i = edit->first[side]; i < edit->end[side]; i++)
      line_token(edit->lines[side], i)->mark = MAX(mark, line_token(edit->lines[side], i)->mark);
}

static char *pattern_of(const struct edit *edit, enum side side) {
  GString *text = g_string_new(NULL);
  bool is_one_sided = has_only_blanks(edit, SIDE_OLD) || has_only_blanks(edit, SIDE_NEW);
  append_pattern(text, edit->lines[side], edit->first[side], edit->end[side], is_one_sided);
  return g_strstrip(g_string_free(text, FALSE));
}

static void append_spacing(GString *title, const struct edit *edit) {
  int widths[SIDES] = {0, 0};
  bool has_tab[SIDES] = {false, false};
  for (enum side side = 0; side < SIDES; side++) {
    if (edit->first[side] == edit->end[side]) continue;
    const struct token *blanks = line_token(edit->lines[side], edit->first[side]);
    widths[side] = blanks->length;
    has_tab[side] = memchr(blanks->text, '\t', (size_t)blanks->length) != NULL;
  }
  if (widths[SIDE_OLD] == 0 || widths[SIDE_NEW] == 0)
    g_string_append(title, widths[SIDE_OLD] ? "blank removed" : "blank added");
  else if (has_tab[SIDE_OLD] != has_tab[SIDE_NEW])
    g_string_append(title, has_tab[SIDE_OLD] ? "tab became spaces" : "spaces became a tab");
  else
    g_string_append(title, widths[SIDE_OLD] > widths[SIDE_NEW] ? "fewer blanks" : "more blanks");
}

/* Blanks and punctuation are everywhere, so their place is part of what changed. */
static void append_place(GString *title, const struct edit *edit) {
  const struct line *line = edit->lines[SIDE_OLD];
  guint first = edit->first[SIDE_OLD];
  if (first == 0 || edit->end[SIDE_OLD] == line->tokens->len) {
    g_string_append(title, first == 0 ? " at the start of a line" : " at the end of a line");
    return;
  }
  guint context = first - 1;
  if (context > 0 && line_token(line, context)->kind == TOKEN_BLANKS) context--;
  if (line_token(line, context)->kind == TOKEN_BLANKS) {
    g_string_append(title, " at the start of a line");
    return;
  }
  g_string_append(title, " after \"");
  append_pattern(title, line, context, first, true);
  g_string_append_c(title, '"');
}

static char *title_of(const struct edit *edit) {
  GString *title = g_string_new(NULL);
  g_autofree char *old = pattern_of(edit, SIDE_OLD), *new = pattern_of(edit, SIDE_NEW);
  if (has_only_blanks(edit, SIDE_OLD) && has_only_blanks(edit, SIDE_NEW))
    append_spacing(title, edit);
  else if (*old && *new)
    g_string_printf(title, "\"%s\" became \"%s\"", old, new);
  else
    g_string_printf(title, "\"%s%s\" %s", old, new, *old ? "removed" : "added");
  if (!has_token(edit, is_more_than_punctuation)) append_place(title, edit);
  return g_string_free(title, FALSE);
}

/* These two words are the only sign that all of a region is committed. */
static bool is_commit_flag(const struct edit *edit) {
  g_autofree char *old = pattern_of(edit, SIDE_OLD), *new = pattern_of(edit, SIDE_NEW);
  g_autofree char *both = g_strconcat(old, new, NULL);
  return (!*old || !*new) && g_str_equal(both, "and committed");
}

static void collect_reordering(struct collector *collector, struct line *old, struct line *new) {
  g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL);
  append_pattern(before, old, 0, old->tokens->len, true);
  append_pattern(after, new, 0, new->tokens->len, true);
  g_autofree char *title =
      g_strdup_printf("\"%s\" became \"%s\"", g_strstrip(before->str), g_strstrip(after->str));
  collect_change(collector,
                 &(struct change){.kind = CHANGE_ORDER, .title = title, .old = old, .new = new});
}

static enum highlight mark_for(const struct edit *edit, bool is_reordered) {
  bool changes_subject =
      subjects_differ(edit->lines[SIDE_OLD], edit->lines[SIDE_NEW]) || is_commit_flag(edit);
  if (changes_subject && has_token(edit, is_more_than_punctuation)) return MARK_VALUE;
  if (!has_token(edit, is_lone_figure)) return is_reordered ? MARK_MOVED : MARK_WORDING;
  return has_token(edit, is_changed_value) ? MARK_NONE : MARK_PRESENCE;
}

static char *text_of(const struct edit *edit, enum side side) {
  GString *text = g_string_new(NULL);
  for (guint i = edit->first[side]; i < edit->end[side]; i++) {
    const struct token *token = line_token(edit->lines[side], i);
    if (token->kind != TOKEN_FIGURE) g_string_append_len(text, token->text, token->length);
  }
  return g_string_free(text, FALSE);
}

/* As "tag=Test" does on a line of the category Test. */
static bool repeats_the_category(const struct edit *edit, enum side side) {
  const struct line *line = edit->lines[side], *lead = line->lead;
  const struct token *tag = first_of_kind(lead, TOKEN_TAG);
  if (lead->shape != SHAPE_CATEGORY || !tag || line == lead) return false;
  g_autofree char *own = g_strdup_printf("tag=%.*s", tag->length, tag->text);
  g_autofree char *text = text_of(edit, side), *other = text_of(edit, SIDE_NEW - side);
  return same_gist(text, own) && same_gist(other, "");
}

static bool may_carry_a_fact(const struct edit *edit) {
  g_autofree char *old = text_of(edit, SIDE_OLD), *new = text_of(edit, SIDE_NEW);
  return !same_gist(old, new) && !repeats_the_category(edit, SIDE_OLD) &&
         !repeats_the_category(edit, SIDE_NEW);
}

/* The indent of a frame that joins the line before goes with its line break. */
static bool is_part_of_a_join(const struct edit *edit) {
  return edit->lines[SIDE_OLD]->is_joined != edit->lines[SIDE_NEW]->is_joined &&
         edit->first[SIDE_OLD] == 0 && has_only_blanks(edit, SIDE_OLD) &&
         has_only_blanks(edit, SIDE_NEW);
}

/* NULL unless that side has just one word. */
static char *only_word(const struct edit *edit, enum side side) {
  const struct token *word = NULL;
  for (guint i = edit->first[side]; i < edit->end[side]; i++) {
    const struct token *token = line_token(edit->lines[side], i);
    if (token->kind == TOKEN_WORD && word) return NULL;
    if (token->kind == TOKEN_WORD) word = token;
  }
  return word ? g_strndup(word->text, (gsize)word->length) : NULL;
}

static void collect_edit(struct collector *collector, const struct edit *edit) {
  enum highlight mark = edit->mark;
  if (mark == MARK_NONE || mark == MARK_MOVED) return; /* told of for the whole line */
  if (is_part_of_a_join(edit)) return;
  g_autofree char *old_word = only_word(edit, SIDE_OLD), *new_word = only_word(edit, SIDE_NEW);
  if (old_word && new_word && mark == MARK_WORDING)
    note_term(collector->changes, TERM_KEYWORD, old_word, new_word);
  g_autofree char *title = title_of(edit);
  enum change_kind kind = mark == MARK_VALUE       ? CHANGE_VALUE
                          : mark == MARK_PRESENCE  ? CHANGE_PRESENCE
                          : may_carry_a_fact(edit) ? CHANGE_MEANING
                                                   : CHANGE_WORDING;
  collect_change(collector, &(struct change){.kind = kind,
                                             .title = title,
                                             .old = edit->lines[SIDE_OLD],
                                             .new = edit->lines[SIDE_NEW]});
}

void collect_line_edits(struct collector *collector, struct line *old, struct line *new) {
  if (g_str_equal(old->text, new->text)) return;
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
  mark_values(old, new, labels);
  bool is_reordered = find_edits(old, new, edits);
  for (guint i = 0; i < edits->len; i++) {
    struct edit *edit = &g_array_index(edits, struct edit, i);
    edit->mark = mark_for(edit, is_reordered);
    mark_edit(edit, MAX(edit->mark, MARK_WORDING));
  }

  collect_values(collector, old, new, labels);
  if (is_reordered) collect_reordering(collector, old, new);
  for (guint i = 0; i < edits->len; i++)
    collect_edit(collector, &g_array_index(edits, struct edit, i));
}
