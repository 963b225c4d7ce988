#include "fuzz/shrinker.h"

enum {
  MOST_LINES_FOR_PAIRS = 16,
  MOST_LINES_TO_POLISH = 100, /* nobody reads the operands of more */
  MOST_LINES_TO_PERSIST = 2000,
  /* It gives up on more lines than that once it has replayed both of these. */
  PATIENCE_LINES = 5000000,
  PATIENCE_COPIES = 30, /* of the text that it was given */
};

struct shrinker {
  GArray *lines;
  size_t first_line_count;
  bool (*still_fails)(void *context, const char *text);
  void *context;
  GHashTable *turned_down; /* checksums of texts */
  size_t lines_replayed;
  unsigned changes;
};

static struct scenario_line *line_at(const struct shrinker *shrinker, size_t index) {
  return &g_array_index(shrinker->lines, struct scenario_line, index);
}

static bool has_given_up(const struct shrinker *shrinker) {
  size_t patience = PATIENCE_LINES + PATIENCE_COPIES * shrinker->first_line_count;
  return shrinker->lines->len > MOST_LINES_TO_PERSIST && shrinker->lines_replayed > patience;
}

/* `is_dropped` has a flag for each group, or is NULL. */
static char *join(const struct shrinker *shrinker, enum grouping by, const bool *is_dropped) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < shrinker->lines->len; i++) {
    const struct scenario_line *line = line_at(shrinker, i);
    if (is_dropped && is_dropped[line->groups[by]]) continue;
    g_string_append_c(g_string_append(text, line->text), '\n');
  }
  return g_string_free(text, FALSE);
}

static bool try_text(struct shrinker *shrinker, const char *text) {
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
  if (g_hash_table_contains(shrinker->turned_down, checksum)) return false;
  for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
    shrinker->lines_replayed++;
  if (shrinker->still_fails(shrinker->context, text)) {
    shrinker->changes++;
    return true;
  }
  g_hash_table_add(shrinker->turned_down, g_steal_pointer(&checksum));
  return false;
}

static bool try_removing(struct shrinker *shrinker, enum grouping by, const unsigned *groups,
                         size_t count) {
  g_autofree bool *is_dropped = g_new0(bool, shrinker->first_line_count);
  for (size_t i = 0; i < count; i++) is_dropped[groups[i]] = true;
  g_autofree char *text = join(shrinker, by, is_dropped);
  if (!try_text(shrinker, text)) return false;

  /* The dropped lines move to the end, where the array frees them. */
  guint kept = 0;
  for (size_t i = 0; i < shrinker->lines->len; i++) {
    struct scenario_line line = *line_at(shrinker, i);
    if (is_dropped[line.groups[by]]) continue;
    *line_at(shrinker, i) = *line_at(shrinker, kept);
    *line_at(shrinker, kept++) = line;
  }
  g_array_set_size(shrinker->lines, kept);
  return true;
}

/* Those that are left, in the order of their first lines. */
static GArray *list_groups(const struct shrinker *shrinker, enum grouping by) {
  GArray *groups = g_array_new(FALSE, FALSE, sizeof(unsigned));
  g_autofree bool *is_listed = g_new0(bool, shrinker->first_line_count);
  for (size_t i = 0; i < shrinker->lines->len; i++) {
    unsigned group = line_at(shrinker, i)->groups[by];
    if (!is_listed[group]) g_array_append_val(groups, group);
    is_listed[group] = true;
  }
  return groups;
}

/* From the end, since later lines depend on earlier ones. */
static void remove_runs(struct shrinker *shrinker, enum grouping by, size_t length) {
  g_autoptr(GArray) groups = list_groups(shrinker, by);
  for (size_t end = groups->len; end > 0 && !has_given_up(shrinker);) {
    size_t count = MIN(length, end);
    end -= count;
    try_removing(shrinker, by, &g_array_index(groups, unsigned, end), count);
  }
}

static int larger_first(const void *left, const void *right, void *context) {
  const int *sizes = context;
  return sizes[*(const unsigned *)right] - sizes[*(const unsigned *)left];
}

/* The largest first, as that makes the other tries cheaper. */
static void remove_kinds(struct shrinker *shrinker) {
  g_autofree int *sizes = g_new0(int, shrinker->first_line_count);
  for (size_t i = 0; i < shrinker->lines->len; i++) sizes[line_at(shrinker, i)->groups[BY_KIND]]++;
  g_autoptr(GArray) kinds = list_groups(shrinker, BY_KIND);
  g_array_sort_with_data(kinds, larger_first, sizes);
  for (size_t i = 0; i < kinds->len && !has_given_up(shrinker); i++)
    try_removing(shrinker, BY_KIND, &g_array_index(kinds, unsigned, i), 1);
}

/* Where no run of one length can go, few of half that length can. */
static void remove_units(struct shrinker *shrinker) {
  for (size_t length = shrinker->lines->len / 2; length > 1;) {
    unsigned changes = shrinker->changes;
    remove_runs(shrinker, BY_UNIT, length);
    length /= shrinker->changes > changes ? 2 : 4;
  }
  remove_runs(shrinker, BY_UNIT, 1);
}

/* For lines that only go together, such as a commit and its uncommit. */
static void remove_a_pair(struct shrinker *shrinker) {
  for (size_t first = 0; first < shrinker->lines->len; first++) {
    for (size_t second = first + 1; second < shrinker->lines->len; second++) {
      unsigned pair[] = {line_at(shrinker, first)->groups[BY_LINE],
                         line_at(shrinker, second)->groups[BY_LINE]};
      if (try_removing(shrinker, BY_LINE, pair, G_N_ELEMENTS(pair))) return;
    }
  }
}

/* A way to make a line plainer. With no replacement, the match is a number to halve. */
struct substitution {
  const char *pattern, *replacement;
};

#define OUTSIDE_QUOTES "^(?:[^\"#]|\"[^\"]*\")*?\\K"
#define VALUE_OF_KEY "\\s*=(?!=)\\s*(\"[^\"]*\"|\\S+)"

static const struct substitution drop_comment = {OUTSIDE_QUOTES "\\s*#.*", ""};
static const struct substitution drop_site = {"\\s+site" VALUE_OF_KEY, ""};
static const struct substitution drop_key = {"\\s+[a-z-]+" VALUE_OF_KEY, ""};
static const struct substitution drop_diff = {"\\.diff\\b", ""};
static const struct substitution use_test_tag = {"(?<=[\\s=])mt[a-z]+", "mtTest"};
static const struct substitution halve_rounds = {"^\\s*(repeat|together)\\s+\\K[1-9]\\d*", NULL};
static const struct substitution halve_size = {
    "^\\s*(malloc|realloc|arena-alloc)\\s+\\S+\\s+\\K[1-9]\\d*", NULL};

/* The line with the substitution made at its first match from `*start` on, which it moves there;
 * NULL if there is none. */
static char *substituted(const char *line, const GRegex *regex, struct substitution substitution,
                         int *start) {
  g_autoptr(GMatchInfo) match = NULL;
  int end = 0;
  if (!g_regex_match_full(regex, line, -1, *start, 0, &match, NULL)) return NULL;
  g_match_info_fetch_pos(match, 0, start, &end);
  if (substitution.replacement)
    return g_strdup_printf("%.*s%s%s", *start, line, substitution.replacement, line + end);
  guint64 number = g_ascii_strtoull(line + *start, NULL, 10);
  return g_strdup_printf("%.*s%" G_GUINT64_FORMAT "%s", *start, line, number - number / 2,
                         line + end);
}

static void swap_texts(struct shrinker *shrinker, size_t first, char **texts, size_t count) {
  for (size_t i = 0; i < count; i++) {
    char *old = line_at(shrinker, first + i)->text;
    line_at(shrinker, first + i)->text = texts[i];
    texts[i] = old;
  }
}

/* `texts` ends up with those that are not in use. */
static bool try_replacing(struct shrinker *shrinker, size_t first, char **texts, size_t count) {
  swap_texts(shrinker, first, texts, count);
  g_autofree char *text = join(shrinker, BY_LINE, NULL);
  if (try_text(shrinker, text)) return true;
  swap_texts(shrinker, first, texts, count);
  return false;
}

static void substitute_in_all_lines_at_once(struct shrinker *shrinker,
                                            struct substitution substitution) {
  g_autoptr(GRegex) regex = g_regex_new(substitution.pattern, G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  bool matched = false;
  for (size_t i = 0; i < shrinker->lines->len; i++) {
    char *text = substituted(line_at(shrinker, i)->text, regex, substitution, &(int){0});
    matched |= text != NULL;
    g_ptr_array_add(texts, text ? text : g_strdup(line_at(shrinker, i)->text));
  }
  if (matched) try_replacing(shrinker, 0, (char **)texts->pdata, texts->len);
}

static void substitute_each_match(struct shrinker *shrinker, struct substitution substitution) {
  g_autoptr(GRegex) regex = g_regex_new(substitution.pattern, G_REGEX_CASELESS, 0, NULL);
  for (size_t i = 0; i < shrinker->lines->len; i++) {
    for (int start = 0;;) {
      g_autofree char *text = substituted(line_at(shrinker, i)->text, regex, substitution, &start);
      if (!text) break;
      bool differs = !g_str_equal(text, line_at(shrinker, i)->text);
      start = differs && try_replacing(shrinker, i, &text, 1) ? 0 : start + 1;
    }
  }
}

static void polish(struct shrinker *shrinker) {
  const struct substitution substitutions[] = {halve_rounds, drop_key, drop_diff, use_test_tag,
                                               halve_size};
  unsigned changes = shrinker->changes;
  remove_runs(shrinker, BY_LINE, 1);
  for (size_t i = 0; i < G_N_ELEMENTS(substitutions); i++)
    substitute_each_match(shrinker, substitutions[i]);
  if (shrinker->changes == changes && shrinker->lines->len <= MOST_LINES_FOR_PAIRS)
    remove_a_pair(shrinker);
}

/* Whether another round is worth its time. */
static bool shrink_once(struct shrinker *shrinker) {
  unsigned changes = shrinker->changes;
  remove_kinds(shrinker);
  substitute_in_all_lines_at_once(shrinker, drop_site);
  size_t line_count = shrinker->lines->len;
  remove_units(shrinker);
  if (shrinker->lines->len > MOST_LINES_TO_POLISH)
    return shrinker->lines->len < line_count - line_count / 10;
  polish(shrinker);
  return shrinker->changes > changes;
}

char *shrink_text(const char *text, bool (*still_fails)(void *context, const char *text),
                  void *context, bool *gave_up) {
  g_autoptr(GArray) lines = split_into_lines(text);
  g_autoptr(GHashTable) turned_down = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct shrinker shrinker = {lines, lines->len, still_fails, context, .turned_down = turned_down};
  substitute_in_all_lines_at_once(&shrinker, drop_comment);
  /* Fewer rounds make every later try cheaper. */
  if (lines->len <= MOST_LINES_TO_PERSIST) substitute_each_match(&shrinker, halve_rounds);
  while (shrink_once(&shrinker)) continue;
  if (gave_up) *gave_up = has_given_up(&shrinker);
  return join(&shrinker, BY_LINE, NULL);
}
