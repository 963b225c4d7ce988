/* Guesses which parts of a report stand for which of another, so that changes can be named.
 *
 * Partners are chosen by what things are called and where they stand, and by their values only as
 * a last resort. Otherwise two figures that swapped places would pass for two lines that did.
 *
 * Pairs blocks, then the lines of two blocks, then the figures of two lines. Each goes from strict
 * keys to loose likeness. */
#include "compare/line.h"
#include "compare/matching.h"

enum { ALIKE = 100, HALF_ALIKE = 50, MOST_COMPARED_TOKENS = 100 };

bool same_amount(const struct token *a, const struct token *b) {
  return a->number.value * MAX(a->number.unit_bytes, 1) ==
         b->number.value * MAX(b->number.unit_bytes, 1);
}

/* Figures. */

static char *label_key(const void *figure) {
  return g_strdup(((const struct token *)figure)->label);
}

static unsigned figure_score(const void *old, const void *new) {
  const struct token *a = old, *b = new;
  if (a->number.is_signed != b->number.is_signed && !same_amount(a, b)) return 0;
  return ALIKE + 2U * same_amount(a, b) + (!a->number.unit_bytes == !b->number.unit_bytes) +
         (a->number.is_hex == b->number.is_hex);
}

static void pair_figures(const struct line *old, const struct line *new) {
  if (g_str_equal(old->text, new->text)) {
    for (guint i = 0; i < old->figures->len; i++)
      make_partners(old->figures->pdata[i], new->figures->pdata[i]);
    return;
  }
  pair_by_unique_key(old->figures, new->figures, label_key);
  pair_in_order(old->figures, new->figures, figure_score);
}

static GPtrArray *figures_of(const GPtrArray *lines) {
  GPtrArray *figures = g_ptr_array_new();
  for (guint i = 0; i < lines->len; i++)
    g_ptr_array_extend(figures, nth_line(lines, i)->figures, NULL, NULL);
  return figures;
}

/* When a line is split or two are joined, figures change lines but keep their neighbours. */
static void pair_across_line_breaks(const GPtrArray *old, const GPtrArray *new) {
  g_autoptr(GPtrArray) left = figures_of(old);
  g_autoptr(GPtrArray) right = figures_of(new);
  g_autoptr(GHashTable) successors = g_hash_table_new(NULL, NULL);
  for (guint i = 1; i < right->len; i++)
    g_hash_table_insert(successors, right->pdata[i - 1], right->pdata[i]);
  for (guint i = 1; i < left->len; i++) {
    struct token *a = left->pdata[i];
    struct token *b =
        g_hash_table_lookup(successors, ((struct token *)left->pdata[i - 1])->partner);
    if (!b || a->partner || b->partner || !a->line->partner == !b->line->partner) continue;
    if (a->label && b->label ? g_str_equal(a->label, b->label) : same_amount(a, b))
      make_partners(a, b);
  }
}

/* Lines. */

static bool sets_conflict(guint64 a, guint64 b) { return (a & ~b) && (b & ~a); }

/* The only words whose meaning is known: one in the place of another is no rewording. */
static bool words_conflict(const struct line *old, const struct line *new) {
  static const char *const rivals[][5] = {{"malloc", "arena", "mmap", "stack"},
                                          {"reserved", "committed", "peak"}};
  for (size_t set = 0; set < G_N_ELEMENTS(rivals); set++) {
    guint64 in_old = 0, in_new = 0;
    for (size_t i = 0; rivals[set][i]; i++) {
      in_old |= (guint64)line_says(old, rivals[set][i]) << i;
      in_new |= (guint64)line_says(new, rivals[set][i]) << i;
    }
    if (sets_conflict(in_old, in_new)) return true;
  }
  return false;
}

bool subjects_differ(const struct line *old, const struct line *new) {
  return sets_conflict(old->tags, new->tags) ||
         (old->shape != SHAPE_FRAME && words_conflict(old, new));
}

static bool is_alike(const struct token *a, const struct token *b) {
  if (a->kind != b->kind) return false;
  if (a->kind == TOKEN_FIGURE) return same_amount(a, b);
  return a->length == b->length && g_ascii_strncasecmp(a->text, b->text, (gsize)a->length) == 0;
}

/* From 0 to ALIKE: the share of their tokens of one kind that two lines have in common. */
static unsigned likeness(const struct line *old, const struct line *new, enum token_kind kind) {
  const struct line *sides[] = {old, new};
  unsigned shared = 0, all = 0;
  for (size_t side = 0; side < 2; side++) {
    const struct line *own = sides[side], *other = sides[1 - side];
    for (guint i = 0; i < MIN(own->tokens->len, MOST_COMPARED_TOKENS); i++) {
      if (line_token(own, i)->kind != kind) continue;
      bool found = false;
      for (guint j = 0; j < MIN(other->tokens->len, MOST_COMPARED_TOKENS) && !found; j++)
        found = is_alike(line_token(own, i), line_token(other, j));
      shared += found;
      all++;
    }
  }
  return all > 0 ? ALIKE * shared / all : 0;
}

static bool shapes_agree(const struct line *old, const struct line *new) {
  return (old->shape == SHAPE_TEXT) == (new->shape == SHAPE_TEXT) &&
         (old->shape == SHAPE_FRAME) == (new->shape == SHAPE_FRAME);
}

/* The order of a stack's frames is data, so they all have one key. */
static char *words_key(const void *item) {
  const struct line *line = item;
  return g_strdup_printf("%d %s", line->shape, line->shape == SHAPE_FRAME ? "" : line->words);
}

static char *scoped_words_key(const void *item) {
  g_autofree char *words = words_key(item);
  return g_strconcat(((const struct line *)item)->scope, "/", words, NULL);
}

static unsigned wording_score(const void *old, const void *new) {
  if (!shapes_agree(old, new) || words_conflict(old, new)) return 0;
  const struct token *a = first_of_kind(old, TOKEN_WORD), *b = first_of_kind(new, TOKEN_WORD);
  unsigned score = likeness(old, new, TOKEN_WORD) + (a && b && is_alike(a, b) ? HALF_ALIKE : 0);
  return score >= HALF_ALIKE ? score : 0;
}

/* Any two lines of figures that are left over are partners, so that a changed figure cannot hide
 * behind wording that is all new. */
static unsigned leftover_score(const void *old, const void *new) {
  const struct line *a = old, *b = new;
  if (!shapes_agree(a, b)) return 0;
  return 10 * ALIKE + likeness(a, b, TOKEN_WORD) + likeness(a, b, TOKEN_FIGURE) +
         likeness(a, b, TOKEN_TAG) + (a->figures->len == b->figures->len ? HALF_ALIKE : 0);
}

void pair_lines(const GPtrArray *old, const GPtrArray *new) {
  if (old->len == 0 || new->len == 0) return;
  const struct line *old_lead = nth_line(old, 0)->lead, *new_lead = nth_line(new, 0)->lead;
  if (shapes_agree(old_lead, new_lead) && old_lead->shape != SHAPE_FRAME)
    make_partners(nth_line(old, old_lead->index), nth_line(new, new_lead->index));
  pair_by_key(old, new, scoped_words_key);
  pair_by_key(old, new, words_key);
  pair_best_first(old, new, wording_score);
  pair_in_order(old, new, leftover_score);
  for (guint i = 0; i < old->len; i++)
    if (nth_line(old, i)->partner) pair_figures(nth_line(old, i), nth_line(old, i)->partner);
  pair_across_line_breaks(old, new);
}

/* Blocks. */

/* How much two blocks must have in common. Each takes in those before it. */
enum identity { BY_ADDRESSES, BY_TAGS, BY_WORDS };

/* A range goes by its start, and a site by its frames' addresses. */
static char *block_key(const struct block *block, enum identity identity) {
  g_autoptr(line_t) lead = line_at(block->lead);
  if (identity != BY_WORDS && block->shape < SHAPE_RANGE &&
      (identity == BY_ADDRESSES || !lead->tags))
    return NULL;
  g_autoptr(GString) key = g_string_new(NULL);
  if (block->shape == SHAPE_RANGE) /* only a region has a tag, and not its commits */
    g_string_printf(key, "%d %La", lead->tags != 0,
                    first_of_kind(lead, TOKEN_FIGURE)->number.value);
  for (struct outline_line line = outline_line_at(block->text);
       line.shape == SHAPE_FRAME && line.text < block->end; line = outline_line_at(line.next))
    g_string_append_printf(key, "%llx ", strtoull(strchr(line.text, '0'), NULL, 16));
  return g_strdup_printf("%d %s/%" G_GUINT64_FORMAT "/%s", block->shape, key->str,
                         identity >= BY_TAGS ? lead->tags : 0,
                         identity == BY_WORDS ? lead->words : "");
}

static char *key_by_words(const void *block) { return block_key(block, BY_WORDS); }
static char *key_by_tags(const void *block) { return block_key(block, BY_TAGS); }
static char *key_by_addresses(const void *block) { return block_key(block, BY_ADDRESSES); }

static GPtrArray *leads_of_singles(const GPtrArray *blocks) {
  GPtrArray *leads = g_ptr_array_new_with_free_func((GDestroyNotify)line_free);
  for (guint i = 0; i < blocks->len; i++) {
    const struct block *block = blocks->pdata[i];
    if (block->partner) continue;
    g_ptr_array_add(leads, line_at(block->lead));
    nth_line(leads, leads->len - 1)->block = block;
  }
  return leads;
}

static unsigned lead_score(const void *old, const void *new) {
  const struct line *a = old, *b = new;
  if (MAX(a->block->shape, SHAPE_CATEGORY) != MAX(b->block->shape, SHAPE_CATEGORY)) return 0;
  unsigned words = likeness(a, b, TOKEN_WORD), figures = likeness(a, b, TOKEN_FIGURE);
  bool has_same_form = a->figures->len == b->figures->len && (!a->tags == !b->tags || words > 0);
  return has_same_form || words >= HALF_ALIKE || figures > HALF_ALIKE ? leftover_score(a, b) : 0;
}

void pair_blocks(const GPtrArray *old, const GPtrArray *new) {
  pair_by_key(old, new, key_by_words);
  pair_by_key(old, new, key_by_tags);
  pair_by_key(old, new, key_by_addresses);
  g_autoptr(GPtrArray) left = leads_of_singles(old), right = leads_of_singles(new);
  pair_in_order(left, right, lead_score);
  for (guint i = 0; i < left->len; i++) {
    const struct line *lead = nth_line(left, i);
    if (lead->partner)
      make_partners(old->pdata[lead->block->index], new->pdata[lead->partner->block->index]);
  }
}
