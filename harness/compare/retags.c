#include "compare/retags.h"

#include "reader/reader.h"

/* A function with more tags is an allocator, such as AllocateHeap, whose callers choose them. */
enum { MOST_TAGS_OF_AN_OWNER = 3 };

struct stack {
  const nmt_report *report;
  size_t row;
  enum side side;
};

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

static void note_stack(GHashTable *functions, const struct stack *stack) {
  const char *tag = tag_of(nmt_report_row(stack->report, stack->row));
  const nmt_frame *frame = NULL;
  for (size_t i = 0; (frame = nmt_report_frame(stack->report, stack->row, i)) && *frame->symbol;
       i++) {
    g_autofree char *function = function_of(frame);
    struct tags_by_side *tags = g_hash_table_lookup(functions, function);
    if (!tags) {
      tags = g_new(struct tags_by_side, 1);
      *tags = (struct tags_by_side){{g_ptr_array_new(), g_ptr_array_new()}};
      g_hash_table_insert(functions, g_steal_pointer(&function), tags);
    }
    if (!g_ptr_array_find(tags->of[stack->side], tag, NULL))
      g_ptr_array_add(tags->of[stack->side], (void *)tag);
  }
}

static int by_text(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

/* NULL if the other side has them all. */
static char *own_tags(const struct tags_by_side *tags, enum side side) {
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  for (guint i = 0; i < tags->of[side]->len; i++)
    if (!g_ptr_array_find(tags->of[!side], tags->of[side]->pdata[i], NULL))
      g_ptr_array_add(own, tags->of[side]->pdata[i]);
  if (own->len == 0) return NULL;
  g_ptr_array_sort(own, by_text);
  g_ptr_array_add(own, NULL);
  return g_strjoinv(" and ", (char **)own->pdata);
}

static void clear_retag(void *item) {
  struct retag *retag = item;
  g_free(retag->function);
  for (enum side side = 0; side < SIDES; side++) g_free(retag->tags[side]);
}

/* The owner of a stack's memory is its innermost function that is no allocator. A tag that only
 * came or went there may be of code that only one side ran, so one must have replaced another. */
static void judge_stack(GHashTable *functions, const struct stack *stack, GHashTable *judged,
                        GArray *retags) {
  const nmt_frame *frame = NULL;
  for (size_t i = 0; (frame = nmt_report_frame(stack->report, stack->row, i)) && *frame->symbol;
       i++) {
    g_autofree char *function = function_of(frame);
    struct tags_by_side *tags = g_hash_table_lookup(functions, function);
    if (MAX(tags->of[SIDE_OLD]->len, tags->of[SIDE_NEW]->len) > MOST_TAGS_OF_AN_OWNER) continue;
    if (!g_hash_table_add(judged, tags)) return;
    struct retag retag = {g_steal_pointer(&function),
                          {own_tags(tags, SIDE_OLD), own_tags(tags, SIDE_NEW)}};
    if (retag.tags[SIDE_OLD] && retag.tags[SIDE_NEW])
      g_array_append_val(retags, retag);
    else
      clear_retag(&retag);
    return;
  }
}

static void list_stacks(GArray *stacks, const GPtrArray *readings, enum side side) {
  for (guint i = 0; i < readings->len; i++) {
    struct stack stack = {((const struct reading *)readings->pdata[i])->report, 0, side};
    for (; nmt_report_row(stack.report, stack.row); stack.row++)
      if (has_tag_and_stack(nmt_report_row(stack.report, stack.row)))
        g_array_append_val(stacks, stack);
  }
}

GArray *find_retags(const GPtrArray *old, const GPtrArray *new) {
  g_autoptr(GArray) stacks = g_array_new(FALSE, FALSE, sizeof(struct stack));
  list_stacks(stacks, old, SIDE_OLD);
  list_stacks(stacks, new, SIDE_NEW);
  g_autoptr(GHashTable) functions =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_tags);
  for (guint i = 0; i < stacks->len; i++)
    note_stack(functions, &g_array_index(stacks, struct stack, i));

  g_autoptr(GHashTable) judged = g_hash_table_new(NULL, NULL);
  GArray *retags = g_array_new(FALSE, FALSE, sizeof(struct retag));
  g_array_set_clear_func(retags, clear_retag);
  for (guint i = 0; i < stacks->len; i++)
    judge_stack(functions, &g_array_index(stacks, struct stack, i), judged, retags);
  g_array_sort(retags, by_text); /* a retag starts with its name */
  return retags;
}
