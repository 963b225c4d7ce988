/* Pairs blocks, then the lines of two blocks, then the figures of two lines. Each goes from strict
 * keys to loose likeness. */
#include "compare/matching.h"
#include "compare/section.h"

enum { ALIKE = 100, HALF_ALIKE = 50, MOST_COMPARED_TOKENS = 100 };

static const struct token *figure_at(const GPtrArray *figures, guint index) {
  return figures->pdata[index];
}

bool same_amount(const struct token *a, const struct token *b) {
  return a->number * MAX(a->unit_bytes, 1) == b->number * MAX(b->unit_bytes, 1);
}

/* Figures. */

static char *label_key(const void *figure) {
  return g_strdup(((const struct token *)figure)->label);
}

static unsigned figure_score(const void *old, const void *new) {
  const struct token *a = old, *b = new;
  if (a->is_signed != b->is_signed && !same_amount(a, b)) return 0;
  return ALIKE + 2U * same_amount(a, b) + (!a->unit_bytes == !b->unit_bytes) +
         (a->is_hex == b->is_hex);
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

static GPtrArray *figures_of(const struct block *block) {
  GPtrArray *figures = g_ptr_array_new();
  for (guint i = 0; i < block->lines->len; i++)
    g_ptr_array_extend(figures, ((struct line *)block->lines->pdata[i])->figures, NULL, NULL);
  return figures;
}

/* When a line is split or two are joined, figures change lines but keep their neighbours. */
static void pair_across_line_breaks(const struct block *old, const struct block *new) {
  g_autoptr(GPtrArray) left = figures_of(old);
  g_autoptr(GPtrArray) right = figures_of(new);
  g_autoptr(GHashTable) successors = g_hash_table_new(NULL, NULL);
  for (guint i = 1; i < right->len; i++)
    g_hash_table_insert(successors, right->pdata[i - 1], right->pdata[i]);
  for (guint i = 1; i < left->len; i++) {
    struct token *a = left->pdata[i];
    struct token *b = g_hash_table_lookup(successors, figure_at(left, i - 1)->partner);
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

static void pair_lines(const struct block *old, const struct block *new) {
  if (shapes_agree(old->lead, new->lead) && old->lead->shape != SHAPE_FRAME)
    make_partners((struct line *)old->lead, (struct line *)new->lead);
  pair_by_key(old->lines, new->lines, scoped_words_key);
  pair_by_key(old->lines, new->lines, words_key);
  pair_best_first(old->lines, new->lines, wording_score);
  pair_in_order(old->lines, new->lines, leftover_score);
  for (guint i = 0; i < old->lines->len; i++) {
    const struct line *line = old->lines->pdata[i];
    if (line->partner) pair_figures(line, line->partner);
  }
  pair_across_line_breaks(old, new);
}

/* Blocks. */

static const struct line *first_line(const struct block *block) { return block->lines->pdata[0]; }

static char *first_address_key(const void *block) {
  const struct line *line = first_line(block);
  if (line->shape < SHAPE_RANGE) return NULL;
  return g_strdup_printf("%d %d %La", line->shape, line->shape == SHAPE_RANGE && line->tags,
                         figure_at(line->figures, 0)->number);
}

static char *addresses_key(const void *item) {
  const struct block *block = item;
  if (first_line(block)->shape != SHAPE_FRAME) return first_address_key(block);
  GString *key = g_string_new(NULL);
  for (guint i = 0; i < block->lines->len; i++) {
    const struct line *line = block->lines->pdata[i];
    if (line->shape == SHAPE_FRAME)
      g_string_append_printf(key, "%La ", figure_at(line->figures, 0)->number);
  }
  return g_string_free(key, FALSE);
}

static char *identity_key(const void *item) {
  const struct line *lead = ((const struct block *)item)->lead;
  g_autofree char *addresses = addresses_key(item);
  if (!addresses && !lead->tags) return NULL;
  return g_strdup_printf("%s/%d/%" G_GUINT64_FORMAT, addresses ? addresses : "", lead->shape,
                         lead->tags);
}

/* A block that has no identity of its own goes by what it follows. */
static char *placed_identity_key(const void *item) {
  const struct block *block = item;
  g_autofree char *own = identity_key(block);
  if (own && !repeats_its_category(block)) return g_strconcat(own, "/", block->lead->words, NULL);
  const struct line *landmark = block->lead->shape == SHAPE_TEXT ? NULL : block->landmark;
  return g_strdup_printf("after %d %" G_GUINT64_FORMAT "/%s", landmark ? (int)landmark->shape : -1,
                         landmark ? landmark->tags : 0, block->lead->words);
}

static unsigned block_score(const void *old, const void *new) {
  const struct line *a = ((const struct block *)old)->lead, *b = ((const struct block *)new)->lead;
  if (!shapes_agree(first_line(old), first_line(new)) ||
      (a->shape == SHAPE_RANGE) != (b->shape == SHAPE_RANGE))
    return 0;
  unsigned words = likeness(a, b, TOKEN_WORD), figures = likeness(a, b, TOKEN_FIGURE);
  bool has_same_outline = a->figures->len == b->figures->len && (!a->tags == !b->tags || words > 0);
  bool is_akin = has_same_outline || words >= HALF_ALIKE || figures > HALF_ALIKE;
  return is_akin ? leftover_score(a, b) : 0;
}

/* A block with no partner and no identity may be a piece that new spacing cut off the one before.
 */
static void rejoin_pieces(const struct section *section) {
  struct block *whole = NULL;
  for (guint i = 0; i < section->blocks->len; i++) {
    struct block *block = section->blocks->pdata[i];
    if (!whole || block->partner || first_line(block)->shape > SHAPE_FIGURES) {
      whole = block;
      continue;
    }
    for (guint j = 0; j < block->lines->len; j++)
      ((struct line *)block->lines->pdata[j])->block = whole;
    g_ptr_array_extend(whole->lines, block->lines, NULL, NULL);
  }
}

static void find_lines_in_order(const struct section *old) {
  g_autofree int *places = g_new(int, old->lines->len);
  for (guint i = 0; i < old->lines->len; i++) {
    const struct line *partner = section_line(old, i)->partner;
    places[i] = partner ? (int)partner->index : -1;
  }
  keep_longest_rise(places, old->lines->len);
  for (guint i = 0; i < old->lines->len; i++) {
    struct line *line = section_line(old, i);
    if (line->partner && places[i] >= 0) line->in_order = line->partner->in_order = true;
  }
}

void pair_sections(struct section *old, struct section *new) {
  key_function *const keys[] = {placed_identity_key, identity_key, addresses_key,
                                first_address_key};
  make_partners(section_line(old, 0), section_line(new, 0));
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) pair_by_key(old->blocks, new->blocks, keys[i]);
  pair_in_order(old->blocks, new->blocks, block_score);
  rejoin_pieces(old);
  rejoin_pieces(new);
  for (guint i = 0; i < old->blocks->len; i++) {
    const struct block *block = old->blocks->pdata[i];
    if (block->partner) pair_lines(block, block->partner);
  }
  find_lines_in_order(old);
}
