#include "compare/matching.h"

/* Past this many pairs, lists are matched by position, which keeps the time linear. */
enum { MOST_TRIALS = 1 << 18, MOST_TRIALS_FOR_BEST = 1 << 10 };

static void *partner_of(const void *item) {
  void *partner = NULL;
  memcpy((void *)&partner, item, sizeof partner);
  return partner;
}

void make_partners(void *old, void *new) {
  memcpy(old, (const void *)&new, sizeof new);
  memcpy(new, (const void *)&old, sizeof old);
}

static GPtrArray *singles(const GPtrArray *items) {
  GPtrArray *list = g_ptr_array_new();
  for (guint i = 0; i < items->len; i++)
    if (!partner_of(items->pdata[i])) g_ptr_array_add(list, items->pdata[i]);
  return list;
}

/* From each key to the queue of single items that have it. */
static GHashTable *queues_by_key(const GPtrArray *items, key_function *key) {
  GHashTable *queues =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
  for (guint i = 0; i < items->len; i++) {
    g_autofree char *text = !partner_of(items->pdata[i]) ? key(items->pdata[i]) : NULL;
    if (!text) continue;
    GQueue *queue = g_hash_table_lookup(queues, text);
    if (!queue) g_hash_table_insert(queues, g_steal_pointer(&text), queue = g_queue_new());
    g_queue_push_tail(queue, items->pdata[i]);
  }
  return queues;
}

static void pair_queues(const GPtrArray *old, const GPtrArray *new, key_function *key,
                        guint longest) {
  g_autoptr(GHashTable) old_queues = queues_by_key(old, key);
  g_autoptr(GHashTable) new_queues = queues_by_key(new, key);
  GHashTableIter each;
  g_hash_table_iter_init(&each, old_queues);
  for (void *text = NULL, *value = NULL; g_hash_table_iter_next(&each, &text, &value);) {
    GQueue *left = value, *right = g_hash_table_lookup(new_queues, text);
    if (!right || MAX(left->length, right->length) > longest) continue;
    while (left->length > 0 && right->length > 0)
      make_partners(g_queue_pop_head(left), g_queue_pop_head(right));
  }
}

void pair_by_key(const GPtrArray *old, const GPtrArray *new, key_function *key) {
  pair_queues(old, new, key, G_MAXUINT);
}

void pair_by_unique_key(const GPtrArray *old, const GPtrArray *new, key_function *key) {
  pair_queues(old, new, key, 1);
}

void pair_best_first(const GPtrArray *old, const GPtrArray *new, score_function *score) {
  g_autoptr(GPtrArray) left = singles(old);
  g_autoptr(GPtrArray) right = singles(new);
  while ((guint64)left->len * right->len <= MOST_TRIALS_FOR_BEST) {
    unsigned best = 0;
    guint best_left = 0, best_right = 0;
    for (guint i = 0; i < left->len; i++) {
      for (guint j = 0; j < right->len; j++) {
        unsigned trial = score(left->pdata[i], right->pdata[j]);
        if (trial <= best) continue;
        best = trial;
        best_left = i;
        best_right = j;
      }
    }
    if (best == 0) return;
    make_partners(g_ptr_array_remove_index(left, best_left),
                  g_ptr_array_remove_index(right, best_right));
  }
}

int *align(const GPtrArray *old, const GPtrArray *new, score_function *score) {
  int *matches = g_new(int, old->len + 1);
  bool by_position = (guint64)old->len * new->len > MOST_TRIALS;
  for (guint i = 0; i < old->len; i++)
    matches[i] = by_position && i < new->len &&score(old->pdata[i], new->pdata[i]) ? (int)i : -1;
  if (by_position) return matches;

  /* best[i * width + j] is the highest sum for the items from i and from j on. */
  size_t width = (size_t) new->len + 1;
  unsigned *best = g_new0(unsigned, (old->len + 1) * width);
  for (size_t i = old->len; i-- > 0;) {
    for (size_t j = new->len; j-- > 0;) {
      unsigned *cell = &best[i * width + j];
      unsigned paired = cell[width + 1] + score(old->pdata[i], new->pdata[j]);
      *cell = MAX(paired, MAX(cell[1], cell[width]));
    }
  }
  for (size_t i = 0, j = 0; i < old->len && j < new->len;) {
    const unsigned *cell = &best[i * width + j];
    unsigned own = score(old->pdata[i], new->pdata[j]);
    if (own > 0 && *cell == cell[width + 1] + own)
      matches[i++] = (int)j++;
    else if (*cell == cell[width])
      i++;
    else
      j++;
  }
  g_free(best);
  return matches;
}

void pair_in_order(const GPtrArray *old, const GPtrArray *new, score_function *score) {
  g_autoptr(GPtrArray) left = singles(old);
  g_autoptr(GPtrArray) right = singles(new);
  int *matches = align(left, right, score);
  for (guint i = 0; i < left->len; i++)
    if (matches[i] >= 0) make_partners(left->pdata[i], right->pdata[matches[i]]);
  g_free(matches);
}

/* Turns into -1 all but a longest rising sequence of those values that are not -1. */
static void keep_longest_rise(int *values, guint count) {
  int *ends = g_new0(int, count + 1); /* of the best sequence of each length */
  int *before = g_new0(int, count + 1);
  guint longest = 0;
  for (guint i = 0; i < count; i++) {
    if (values[i] < 0) continue;
    guint low = 0;
    for (guint high = longest; low < high;) {
      guint middle = low + (high - low) / 2;
      if (values[ends[middle]] < values[i])
        low = middle + 1;
      else
        high = middle;
    }
    before[i] = low > 0 ? ends[low - 1] : -1;
    ends[low] = (int)i;
    longest = MAX(longest, low + 1);
  }
  int kept = longest > 0 ? ends[longest - 1] : -1;
  for (int i = (int)count; i-- > 0;) {
    if (i == kept)
      kept = before[i];
    else
      values[i] = -1;
  }
  g_free(ends);
  g_free(before);
}

int *places_kept(const GPtrArray *old, const GPtrArray *new) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* each new item's index, plus 1 */
  for (guint i = 0; i < new->len; i++)
    g_hash_table_insert(numbers, new->pdata[i], GUINT_TO_POINTER(i + 1));
  int *places = g_new(int, old->len + 1);
  for (guint i = 0; i < old->len; i++)
    places[i] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, partner_of(old->pdata[i]))) - 1;
  keep_longest_rise(places, old->len);
  return places;
}
