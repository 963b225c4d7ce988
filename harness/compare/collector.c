#include "compare/collector.h"

const struct change_kind_row change_kinds[CHANGE_KINDS] = {
    [CHANGE_CRASH] = {1, "crash", "Crashes, hangs and errors", "a crash came or went"},
    [CHANGE_FOUND] = {2, "found", "Figures found by checks", "a check found something else"},
    [CHANGE_TAG] = {3, "tag", "Functions whose memory changed its tag",
                    "a function chose another tag"},
    [CHANGE_REFUSAL] = {4, "refusal", "Refusals", "an operation got another answer"},
    [CHANGE_VALUE] = {5, "value", "Figures whose value changed", "a figure changed its value"},
    [CHANGE_PRESENCE] = {6, "presence", "Lines or figures added or removed",
                         "figures were added or removed, or a line was"},
    [CHANGE_MEANING] = {7, "meaning", "Words that may carry a fact",
                        "it may no longer say the same"},
    [CHANGE_ORDER] = {8, "order", "Order", NULL},
    [CHANGE_WORDING] = {9, "wording", "Wording or spacing", NULL},
};

static void line_pair_clear(struct line_pair *pair) {
  for (size_t side = 0; side < SIDES; side++) {
    g_free(pair->text[side]);
    g_free(pair->marks[side]);
  }
}

static void group_free(struct change_group *group) {
  line_pair_clear(&group->example);
  g_ptr_array_unref(group->transcripts);
  g_free(group->key);
  g_string_free(group->title, TRUE);
  g_free(group->example_heading);
  g_free(group);
}

static void transcript_free(struct changed_transcript *transcript) {
  g_array_set_clear_func(transcript->lines, (GDestroyNotify)line_pair_clear);
  g_array_unref(transcript->lines);
  g_free(transcript->name);
  g_free(transcript);
}

struct changes *changes_new(bool keeps_lines) {
  struct changes *changes = g_new0(struct changes, 1);
  changes->groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
  changes->transcripts = g_ptr_array_new_with_free_func((GDestroyNotify)transcript_free);
  for (size_t kind = 0; kind < OMISSION_KINDS; kind++)
    changes->omissions[kind] = g_ptr_array_new_with_free_func(g_free);
  changes->keeps_lines = keeps_lines;
  for (size_t kind = 0; kind < TERM_KINDS; kind++)
    changes->terms[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  changes->keywords = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  changes->names = g_string_chunk_new(256);
  for (size_t kind = 0; kind < CHANGE_KINDS; kind++)
    changes->groups_by_title[kind] = g_hash_table_new(g_str_hash, g_str_equal);
  return changes;
}

void changes_free(struct changes *changes) {
  for (size_t kind = 0; kind < CHANGE_KINDS; kind++)
    g_hash_table_unref(changes->groups_by_title[kind]);
  for (size_t kind = 0; kind < OMISSION_KINDS; kind++) g_ptr_array_unref(changes->omissions[kind]);
  for (size_t kind = 0; kind < TERM_KINDS; kind++) g_hash_table_unref(changes->terms[kind]);
  g_hash_table_unref(changes->keywords);
  g_string_chunk_free(changes->names);
  g_ptr_array_unref(changes->groups);
  g_ptr_array_unref(changes->transcripts);
  g_free(changes);
}

void changes_omit(struct changes *changes, enum omission omission, const char *name,
                  const char *reason) {
  g_ptr_array_add(changes->omissions[omission], g_strconcat(name, ": ", reason, NULL));
}

struct collector collector_for(struct changes *changes, const char *name) {
  struct changed_transcript *transcript = g_new(struct changed_transcript, 1);
  *transcript = (struct changed_transcript){g_utf8_make_valid(name, -1), changes->transcripts->len,
                                            g_array_new(FALSE, FALSE, sizeof(struct line_pair))};
  g_ptr_array_add(changes->transcripts, transcript);
  return (struct collector){.changes = changes, .transcript = transcript, .heading = ""};
}

static int reading_order(const void *left, const void *right) {
  const struct change_group *a = *(void *const *)left, *b = *(void *const *)right;
  if (a->kind != b->kind) return change_kinds[a->kind].rank - change_kinds[b->kind].rank;
  return (a->count < b->count) - (a->count > b->count);
}

void changes_sort(struct changes *changes) { g_ptr_array_sort(changes->groups, reading_order); }

static void set_side(struct line_pair *pair, enum side side, char *text, enum highlight mark) {
  pair->text[side] = text;
  pair->marks[side] = memset(g_malloc(strlen(text) + 1), (int)mark, strlen(text) + 1);
}

static void copy_line(struct line_pair *pair, enum side side, const struct line *line,
                      bool with_gap) {
  if (!line) return;
  set_side(pair, side, g_strconcat(line->text, with_gap ? line->gap : "", NULL), MARK_WORDING);
  for (guint i = 0; i < line->tokens->len; i++) {
    const struct token *token = line_token(line, i);
    memset(pair->marks[side] + (token->text - line->text), with_gap ? MARK_NONE : (int)token->mark,
           (size_t)token->length);
  }
}

static void add_label(struct change_group *group, const char *label) {
  enum { LONGEST_LIST = 200 };
  const char *list = group->title->str + strlen(group->key);
  g_autofree char *listed = g_strconcat(list, ",", NULL), *item = g_strdup_printf(" %s,", label);
  if (strlen(list) < LONGEST_LIST && !strstr(listed, item))
    g_string_append_printf(group->title, "%s %s", *list ? "," : ":", label);
}

static void add_to_group(struct collector *collector, const struct change *change) {
  enum change_kind kind = change->kind;
  GHashTable *by_title = collector->changes->groups_by_title[kind];
  const char *key = change->key ? change->key : change->title;
  struct change_group *group = g_hash_table_lookup(by_title, key);
  if (!group) {
    group = g_new(struct change_group, 1);
    *group = (struct change_group){.kind = kind,
                                   .key = g_strdup(key),
                                   .title = g_string_new(change->title),
                                   .transcripts = g_ptr_array_new(),
                                   .example_heading = g_strdup(collector->heading)};
    copy_line(&group->example, SIDE_OLD, change->old, change->is_in_gap);
    copy_line(&group->example, SIDE_NEW, change->new, change->is_in_gap);
    g_hash_table_insert(by_title, group->key, group);
    g_ptr_array_add(collector->changes->groups, group);
  }
  GPtrArray *touched = group->transcripts;
  if (touched->len == 0 || touched->pdata[touched->len - 1] != collector->transcript)
    g_ptr_array_add(touched, collector->transcript);
  for (guint i = 0; change->labels && i < change->labels->len; i++)
    add_label(group, change->labels->pdata[i]);
  group->count++;
  collector->collected++;
  collector->collected_facts += change_kinds[kind].refusal != NULL;
}

/* Line by line, a line that was joined to another looks lost, and its figures look new. What is
 * known of the whole report overrules that. */
void collect_change(struct collector *collector, const struct change *change) {
  struct change layout = {.kind = CHANGE_WORDING,
                          .title = "lines were joined, split or rearranged",
                          .old = change->old,
                          .new = change->new};
  bool is_layout = collector->keeps_meaning && change_kinds[change->kind].refusal;
  add_to_group(collector, is_layout ? &layout : change);
}

/* Takes the next blank line of a gap, which stands after its first "\n"; NULL at the end. */
static char *take_blank_line(const char **gap) {
  if (!**gap || !(*gap)[1]) return NULL;
  const char *start = *gap + 1;
  *gap = strchrnul(start, '\n');
  return g_strndup(start, (gsize)(*gap - start));
}

void collect_lines(struct collector *collector, const struct line *old, const struct line *new) {
  if (!collector->changes->keeps_lines) return;
  struct line_pair pair = {0};
  copy_line(&pair, SIDE_OLD, old, false);
  copy_line(&pair, SIDE_NEW, new, false);
  g_array_append_val(collector->transcript->lines, pair);
  for (const char *old_gap = old ? old->gap : "", *new_gap = new ? new->gap : "";;) {
    char *blank[SIDES] = {take_blank_line(&old_gap), take_blank_line(&new_gap)};
    if (!blank[SIDE_OLD] && !blank[SIDE_NEW]) return;
    enum highlight mark = g_strcmp0(blank[SIDE_OLD], blank[SIDE_NEW]) ? MARK_WORDING : MARK_NONE;
    pair = (struct line_pair){0};
    for (enum side side = 0; side < SIDES; side++)
      if (blank[side]) set_side(&pair, side, blank[side], mark);
    g_array_append_val(collector->transcript->lines, pair);
  }
}
