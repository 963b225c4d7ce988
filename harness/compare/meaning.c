/* Two reports say the same if they make the same statements, each under the same others. A
 * statement is a block of the outline, or one of a category's lines with those that go on from it.
 */
#include "compare/gist.h"
#include "report/outline.h"

/* One statement in one place, and how often each side makes it. */
struct statement {
  const char *lines[SIDES];
  guint counts[SIDES];
};

/* A statement that owns others. The same one may be made twice. */
struct owner {
  const struct statement *statement;
  guint occurrence;
};

struct proof {
  GHashTable *statements; /* of both sides, by their owner and gist */
  enum side side;
};

static const char *second_item(const char *gist) { return strchr(gist, ' ') + 1; }

/* Past a label, its figure and that figure's change; NULL if the label has no figure. */
static const char *field_end(const char *label) {
  const char *end = second_item(label);
  if (*end != *GIST_FIGURE) return NULL;
  while (*end == *GIST_FIGURE) end = second_item(end);
  return end;
}

/* The two may stand in either order, each with its figure. */
static void put_reserved_before_committed(GString *gist) {
  const char *committed = strstr(gist->str, "committed ");
  const char *reserved = committed ? field_end(committed) : NULL;
  const char *end =
      reserved && g_str_has_prefix(reserved, "reserved ") ? field_end(reserved) : NULL;
  if (!end) return;
  g_autofree char *ordered = g_strdup_printf("%.*s%.*s", (int)(end - reserved), reserved,
                                             (int)(reserved - committed), committed);
  g_string_overwrite(gist, (gsize)(committed - gist->str), ordered);
}

/* A statement may move among the others of its owner. */
static struct owner add_statement(struct proof *proof, struct owner owner, const char *line,
                                  GString *gist) {
  put_reserved_before_committed(gist);
  g_autofree char *key =
      g_strdup_printf("%p %u %s", (const void *)owner.statement, owner.occurrence, gist->str);
  struct statement *statement = g_hash_table_lookup(proof->statements, key);
  if (!statement)
    g_hash_table_insert(proof->statements, g_steal_pointer(&key),
                        statement = g_new0(struct statement, 1));
  statement->lines[proof->side] = line;
  return (struct owner){statement, statement->counts[proof->side]++};
}

static bool is_subheading(const GString *gist) {
  return g_str_has_prefix(gist->str, "metadata ") ||
         g_str_has_prefix(gist->str, GIST_TAG "mtClass space ");
}

/* A line that names its figures says the same wherever it stands in its category. */
static bool stands_alone(struct outline_line line) {
  static const char *const labels[] = {"malloc ",  "arena ",    "mmap ", "stack ", "thread ",
                                       "classes ", "tracking ", "used ", "free ",  "waste "};
  g_autoptr(GString) gist = gist_of(line.text, line.end);
  for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
    if (g_str_has_prefix(gist->str, labels[i])) return true;
  return is_subheading(gist);
}

static void add_category(struct proof *proof, struct owner heading, const struct block *block) {
  struct owner category = heading, subheading = heading;
  g_autofree char *own_tag = NULL;
  for (const char *start = block->text, *end = NULL; start < block->end; start = end) {
    end = outline_line_at(start).next;
    while (end < block->end && !stands_alone(outline_line_at(end))) end = outline_line_at(end).next;
    g_autoptr(GString) gist = gist_of(start, end);
    if (!own_tag) {
      own_tag = g_strdup_printf("tag %.*s", (int)(second_item(gist->str) - gist->str), gist->str);
      subheading = category = add_statement(proof, heading, start, gist);
    } else if (is_subheading(gist)) {
      subheading = add_statement(proof, category, start, gist);
    } else {
      g_string_replace(gist, own_tag, "", 1); /* it adds nothing to repeat the category's tag */
      add_statement(proof, subheading, start, gist);
    }
  }
}

/* Categories, regions and sites may move under their heading, and commits under their region. Any
 * other line keeps its place, as it owns the next of its like. */
static void add_statements(struct proof *proof, const GPtrArray *blocks) {
  struct owner fixed = {0}, heading = {0}, region = {0};
  for (const struct block *block = blocks->pdata[0]; block; block = block->next) {
    g_autoptr(GString) gist = gist_of(block->text, block->end);
    if (gist->len == 0) continue;
    if (block->shape == SHAPE_CATEGORY && strstr(gist->str, "reserved ")) {
      add_category(proof, heading, block);
    } else if (block->shape == SHAPE_RANGE && strstr(gist->str, GIST_TAG) == NULL) {
      add_statement(proof, region, block->text, gist);
    } else if (block->shape >= SHAPE_RANGE) {
      region = add_statement(proof, heading, block->text, gist);
    } else {
      region = fixed = add_statement(proof, fixed, block->text, gist);
      if (!g_ascii_isspace(*block->text)) heading = fixed;
    }
  }
}

bool same_meaning(const GPtrArray *old, const GPtrArray *new, const char *lines[SIDES]) {
  g_autoptr(GHashTable) statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  add_statements(&(struct proof){statements, SIDE_OLD}, old);
  add_statements(&(struct proof){statements, SIDE_NEW}, new);
  lines[SIDE_OLD] = lines[SIDE_NEW] = NULL;
  GHashTableIter each;
  g_hash_table_iter_init(&each, statements);
  for (void *value = NULL; g_hash_table_iter_next(&each, NULL, &value);) {
    const struct statement *statement = value;
    if (statement->counts[SIDE_OLD] == statement->counts[SIDE_NEW]) continue;
    enum side side =
        statement->counts[SIDE_OLD] > statement->counts[SIDE_NEW] ? SIDE_OLD : SIDE_NEW;
    if (!lines[side] || statement->lines[side] < lines[side]) lines[side] = statement->lines[side];
  }
  return !lines[SIDE_OLD] && !lines[SIDE_NEW];
}
