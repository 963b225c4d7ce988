/* The categories and keywords that came, went or were renamed, which are what breaks a parser. */
#include "compare/changes.h"
#include "report/outline.h"

#define FILE_HEADING "Memory map of " /* the file's name follows */

const char *const term_titles[TERM_KINDS] = {"Categories", "Keywords"};

void note_term(struct changes *changes, enum term_kind kind, const char *old, const char *new) {
  if (g_strcmp0(old, new) == 0) return;
  struct term term = {{old ? g_string_chunk_insert_const(changes->names, old) : NULL,
                       new ? g_string_chunk_insert_const(changes->names, new) : NULL}};
  g_hash_table_insert(changes->terms[kind], g_strconcat(old ? old : "", "\n", new, NULL),
                      g_memdup2(&term, sizeof term));
}

/* What stands between a category's dash and its figures. */
static char *title_of(const char *line) {
  g_autofree char *text = g_strndup(line, strcspn(line, "(\n"));
  char *figures = strcasestr(text, "reserved");
  if (figures) *figures = '\0';
  return g_strstrip(g_strdup(text + strspn(text, "- \t")));
}

void note_titles(struct changes *changes, const char *old, const char *new) {
  g_autofree char *old_title = title_of(old), *new_title = title_of(new);
  note_term(changes, TERM_CATEGORY, old_title, new_title);
}

static void note_keyword(struct changes *changes, const char *word, const char *end,
                         enum sighting sighting) {
  g_autofree char *keyword = g_utf8_make_valid(word, end - word);
  unsigned seen = GPOINTER_TO_UINT(g_hash_table_lookup(changes->keywords, keyword));
  if (!(seen & sighting))
    g_hash_table_insert(changes->keywords, g_steal_pointer(&keyword),
                        GUINT_TO_POINTER(seen | sighting));
}

void note_keywords(struct changes *changes, const char *report, enum sighting sighting) {
  for (struct outline_line line = outline_line_at(report); *line.text;
       line = outline_line_at(line.next)) {
    const char *start = line.text;
    if (line.shape == SHAPE_CATEGORY) start += strcspn(start, "(\n");
    if (g_str_has_prefix(start, FILE_HEADING)) line.end = start + strlen(FILE_HEADING);
    for (const char *end = NULL; line.shape != SHAPE_FRAME && start < line.end; start = end) {
      size_t tag_length = line.shape == SHAPE_TEXT ? 0 : length_of_tag(start, true, &(nmt_tag){0});
      end = starts_figure(start) ? scan_figure(start, &(struct number){0})
            : tag_length > 0     ? start + tag_length
                                 : MAX(word_end(start), start + 1);
      if (g_ascii_isalpha(*start) && tag_length == 0) note_keyword(changes, start, end, sighting);
    }
  }
}

static bool is_only_on(const struct changes *changes, enum side side, const char *keyword) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(changes->keywords, keyword)) ==
         (SEEN_IN_PAIR | 1U << side);
}

/* A title that no profile has reads as plain words where a line names its tag. */
static gboolean has_word(void *both_titles, G_GNUC_UNUSED void *term, void *word) {
  return g_ascii_isupper(*(char *)word) && strstr(both_titles, word);
}

static int by_names(const void *left, const void *right) {
  const struct term *a = left, *b = right;
  int order = g_strcmp0(a->names[SIDE_OLD], b->names[SIDE_OLD]);
  return order ? order : g_strcmp0(a->names[SIDE_NEW], b->names[SIDE_NEW]);
}

GArray *list_terms(const struct changes *changes, enum term_kind kind) {
  GArray *terms = g_array_new(FALSE, FALSE, sizeof(struct term));
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  GHashTableIter each;
  g_hash_table_iter_init(&each, changes->terms[kind]);
  for (void *value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
    const char *const *names = ((const struct term *)value)->names;
    /* If both sides have both words, a line only says something else. */
    if (kind == TERM_KEYWORD && !is_only_on(changes, SIDE_OLD, names[SIDE_OLD]) &&
        !is_only_on(changes, SIDE_NEW, names[SIDE_NEW]))
      continue;
    g_array_append_vals(terms, value, 1);
    for (enum side side = 0; kind == TERM_KEYWORD && side < SIDES; side++)
      g_hash_table_add(listed, (void *)names[side]);
  }
  g_hash_table_iter_init(&each, changes->keywords);
  for (void *keyword = NULL;
       kind == TERM_KEYWORD && g_hash_table_iter_next(&each, &keyword, NULL);) {
    struct term term = {{is_only_on(changes, SIDE_OLD, keyword) ? keyword : NULL,
                         is_only_on(changes, SIDE_NEW, keyword) ? keyword : NULL}};
    if (term.names[SIDE_OLD] != term.names[SIDE_NEW] && !g_hash_table_contains(listed, keyword) &&
        !g_hash_table_find(changes->terms[TERM_CATEGORY], has_word, keyword))
      g_array_append_val(terms, term);
  }
  g_array_sort(terms, by_names);
  return terms;
}
