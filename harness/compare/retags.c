/* The functions whose memory has another tag in one build's live JVMs than in another's. */
#include "compare/changes.h"
#include "reader/reader.h"

/* Sets of tags' names, each of them interned. */
struct tags_by_side {
  GPtrArray *of[SIDES];
};

static void free_tags(void *item) {
  struct tags_by_side *tags = item;
  for (enum side side = 0; side < SIDES; side++) g_ptr_array_unref(tags->of[side]);
  g_free(tags);
}

/* The map stands in for the mmap sites, as such a site has the tag of just one of its regions. */
static bool has_tag_and_stack(const nmt_row *row) {
  return row->kind == NMT_ROW_MALLOC_SITE || row->kind == NMT_ROW_REGION;
}

static const char *tag_of(const nmt_row *row) {
  nmt_tag tag = NMT_TAG_NONE;
  return g_intern_string(!*row->title || nmt_tag_find(row->title, &tag) ? nmt_tag_name(tag)
                                                                        : row->title);
}

/* Without its parameters and the offset, which change more often than what it does. */
static char *function_of(const nmt_frame *frame) {
  const char *name = frame->symbol, *offset = g_strrstr(name, "+0x");
  size_t length = offset ? (size_t)(offset - name) : strlen(name);
  return g_strndup(name, length ? MIN(length, 1 + strcspn(name + 1, "(")) : 0);
}

/* `paths` is keyed by the innermost functions of a stack, one a line: by one of them, by two, and
 * so on. Adds the whole stack to `stacks`. */
static void note_stack(GHashTable *paths, GHashTable *stacks, const nmt_report *report, size_t row,
                       enum side side) {
  const char *tag = tag_of(nmt_report_row(report, row));
  g_autoptr(GString) path = g_string_new(NULL);
  const nmt_frame *frame = NULL;
  for (size_t i = 0; (frame = nmt_report_frame(report, row, i)) && *frame->symbol; i++) {
    g_autofree char *function = function_of(frame);
    g_string_append_printf(path, "%s\n", function);
    struct tags_by_side *tags = g_hash_table_lookup(paths, path->str);
    if (!tags) {
      tags = g_new(struct tags_by_side, 1);
      *tags = (struct tags_by_side){{g_ptr_array_new(), g_ptr_array_new()}};
      g_hash_table_insert(paths, g_strdup(path->str), tags);
    }
    if (!g_ptr_array_find(tags->of[side], tag, NULL)) g_ptr_array_add(tags->of[side], (void *)tag);
  }
  if (path->len > 0) g_hash_table_add(stacks, g_strdup(path->str));
}

/* NULL if the other side has them all. */
static char *own_tags(const struct tags_by_side *tags, enum side side) {
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  for (guint i = 0; i < tags->of[side]->len; i++)
    if (!g_ptr_array_find(tags->of[!side], tags->of[side]->pdata[i], NULL))
      g_ptr_array_add(own, tags->of[side]->pdata[i]);
  if (own->len == 0) return NULL;
  sort_strings(own);
  g_ptr_array_add(own, NULL);
  return g_strjoinv(" and ", (char **)own->pdata);
}

static void clear_retag(void *item) {
  struct retag *retag = item;
  g_free(retag->function);
  g_free(retag->stack);
  for (enum side side = 0; side < SIDES; side++) g_free(retag->tags[side]);
}

/* The innermost function that has no tags but the stack's own. Those inside it serve others too. */
static char *owner_of(GHashTable *paths, const char *stack) {
  const struct tags_by_side *own = g_hash_table_lookup(paths, stack);
  for (const char *function = stack;; function = strchr(function, '\n') + 1) {
    size_t length = strcspn(function, "\n");
    g_autofree char *path = g_strndup(stack, (size_t)(function - stack) + length + 1);
    const struct tags_by_side *tags = g_hash_table_lookup(paths, path);
    if (tags->of[SIDE_OLD]->len == own->of[SIDE_OLD]->len &&
        tags->of[SIDE_NEW]->len == own->of[SIDE_NEW]->len)
      return g_strndup(function, length);
  }
}

static char *in_one_line(const char *stack) {
  GString *line = g_string_new_len(stack, (gssize)strlen(stack) - 1);
  g_string_replace(line, "\n", " < ", 0);
  return g_string_free(line, FALSE);
}

static int by_stack(const void *left, const void *right) {
  return strcmp(((const struct retag *)left)->stack, ((const struct retag *)right)->stack);
}

/* A stack or a tag that only one side has may be of code that only that side ran. So one tag must
 * have replaced another, under the same stack. */
GArray *find_retags(const GPtrArray *old, const GPtrArray *new) {
  g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_tags);
  g_autoptr(GHashTable) stacks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (enum side side = 0; side < SIDES; side++) {
    const GPtrArray *readings = side == SIDE_OLD ? old : new;
    for (guint i = 0; i < readings->len; i++) {
      const nmt_report *report = ((const struct reading *)readings->pdata[i])->report;
      for (size_t row = 0; nmt_report_row(report, row); row++)
        if (has_tag_and_stack(nmt_report_row(report, row)))
          note_stack(paths, stacks, report, row, side);
    }
  }
  GArray *retags = g_array_new(FALSE, FALSE, sizeof(struct retag));
  g_array_set_clear_func(retags, clear_retag);
  GHashTableIter each;
  g_hash_table_iter_init(&each, stacks);
  for (void *stack = NULL; g_hash_table_iter_next(&each, &stack, NULL);) {
    const struct tags_by_side *tags = g_hash_table_lookup(paths, stack);
    struct retag retag = {owner_of(paths, stack),
                          in_one_line(stack),
                          {own_tags(tags, SIDE_OLD), own_tags(tags, SIDE_NEW)}};
    if (retag.tags[SIDE_OLD] && retag.tags[SIDE_NEW])
      g_array_append_val(retags, retag);
    else
      clear_retag(&retag);
  }
  g_array_sort(retags, by_stack);
  return retags;
}
