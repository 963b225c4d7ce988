/* Works on lines of text, so it knows no verb and no defect. */
#include "fuzz/shrinker.h"

enum { MOST_LINES_FOR_PAIRS = 16 };

struct shrinker {
  GPtrArray *lines; /* a removed one is NULL until the pass ends */
  bool (*still_fails)(void *context, const char *text);
  void *context;
};

static char **line_at(const struct shrinker *shrinker, size_t index) {
  return (char **)&g_ptr_array_index(shrinker->lines, index);
}

static char *join(const struct shrinker *shrinker) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < shrinker->lines->len; i++)
    if (*line_at(shrinker, i))
      g_string_append_c(g_string_append(text, *line_at(shrinker, i)), '\n');
  return g_string_free(text, FALSE);
}

static bool fails_as_it_stands(const struct shrinker *shrinker) {
  g_autofree char *text = join(shrinker);
  return shrinker->still_fails(shrinker->context, text);
}

/* Removes `count` lines from `first`, `stride` apart, if the failure survives it. */
static bool try_removing(struct shrinker *shrinker, size_t first, size_t count, size_t stride) {
  g_autoptr(GPtrArray) removed = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < count; i++)
    g_ptr_array_add(removed, g_steal_pointer(line_at(shrinker, first + i * stride)));
  if (!fails_as_it_stands(shrinker)) {
    for (size_t i = 0; i < count; i++)
      *line_at(shrinker, first + i * stride) = g_steal_pointer(&g_ptr_array_index(removed, i));
    return false;
  }
  size_t kept = 0;
  for (size_t i = 0; i < shrinker->lines->len; i++) {
    char *line = g_steal_pointer(line_at(shrinker, i));
    if (line) *line_at(shrinker, kept++) = line;
  }
  g_ptr_array_set_size(shrinker->lines, (gint)kept);
  return true;
}

/* From the end, since later lines depend on earlier ones. */
static bool remove_runs(struct shrinker *shrinker) {
  bool progress = false;
  for (size_t length = MAX(shrinker->lines->len / 2, 1); length > 0; length /= 2)
    for (size_t end = shrinker->lines->len; end >= length; end -= length)
      progress |= try_removing(shrinker, end - length, length, 1);
  return progress;
}

/* For lines that only go together, such as a repeat and its end, or a malloc and its free. */
static bool remove_a_pair(struct shrinker *shrinker) {
  size_t count = shrinker->lines->len;
  for (size_t first = 0; count <= MOST_LINES_FOR_PAIRS && first < count; first++)
    for (size_t second = first + 1; second < count; second++)
      if (try_removing(shrinker, first, 2, second - first)) return true;
  return false;
}

static bool try_replacing(struct shrinker *shrinker, size_t index, int start, int end,
                          const char *replacement) {
  char **line = line_at(shrinker, index);
  g_autofree char *other = *line;
  *line = g_strdup_printf("%.*s%s%s", start, other, replacement, other + end);
  if (!g_str_equal(*line, other) && fails_as_it_stands(shrinker)) return true;
  g_free(*line);
  *line = g_steal_pointer(&other);
  return false;
}

/* Tries each match of `pattern` in each line with `replacement`, or if that is NULL, halved. */
static bool simplify(struct shrinker *shrinker, const char *pattern, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
  bool progress = false;
  for (size_t index = 0; index < shrinker->lines->len; index++) {
    for (int from = 0, start = 0, end = 0;;) {
      g_autofree char *line = g_strdup(*line_at(shrinker, index));
      g_autoptr(GMatchInfo) match = NULL;
      if (!g_regex_match_full(regex, line, -1, from, 0, &match, NULL)) break;
      g_match_info_fetch_pos(match, 0, &start, &end);
      g_autofree char *half =
          g_strdup_printf("%" G_GUINT64_FORMAT, (g_ascii_strtoull(line + start, NULL, 10) + 1) / 2);
      bool replaced = try_replacing(shrinker, index, start, end, replacement ? replacement : half);
      progress |= replaced;
      from = replaced ? start : end;
    }
  }
  return progress;
}

static bool simplify_operands(struct shrinker *shrinker) {
  bool progress = simplify(shrinker, "\\s*#.*", "");
  progress |= simplify(shrinker, "\\s+[a-z]+\\s*=(?!=)\\s*(\"[^\"]*\"|\\S+)", "");
  progress |= simplify(shrinker, "\\.diff\\b", "");
  progress |= simplify(shrinker, "(?<=[\\s=])mt[a-z]+", "mtTest");
  /* Sizes and counts, but not offsets, addresses or the values of expect lines. */
  progress |= simplify(shrinker,
                       "^\\s*(repeat|(malloc|realloc|arena-alloc)\\s+\\S+)\\s+\\K[1-9]\\d*", NULL);
  return progress;
}

char *shrink_text(const char *text, bool (*still_fails)(void *context, const char *text),
                  void *context) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  for (const char *line = text, *end = NULL; *line; line = *end ? end + 1 : end) {
    end = strchrnul(line, '\n');
    g_ptr_array_add(lines, g_strndup(line, (gsize)(end - line)));
  }
  struct shrinker shrinker = {lines, still_fails, context};
  while (remove_runs(&shrinker) || simplify_operands(&shrinker) || remove_a_pair(&shrinker))
    continue;
  return join(&shrinker);
}
