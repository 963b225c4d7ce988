/* A scenario's lines, and which of them are best removed together. */
#include "fuzz/shrinker.h"
#include "language/verbs.h"

static void clear_line(void *line) { g_free(((struct scenario_line *)line)->text); }

static bool makes_object(const struct op *op) { return op->object && op_makes_name(op); }

/* A name that is used again starts a new unit, as in a recording. */
static void find_units(struct scenario_line *lines, const struct scenario *scenario) {
  g_autofree unsigned *unit_of_object = g_new0(unsigned, scenario->object_names->len);
  g_autoptr(GArray) open_blocks = g_array_new(FALSE, FALSE, sizeof(unsigned));
  for (size_t i = 0; i < scenario->ops->len; i++) {
    const struct op *op = scenario_op(scenario, i);
    unsigned *unit = &lines[op_line(scenario, op) - 1].groups[BY_UNIT];
    if (op->verb == VERB_END) {
      *unit = g_array_index(open_blocks, unsigned, open_blocks->len - 1);
      g_array_set_size(open_blocks, open_blocks->len - 1);
    } else if (op_family(op) == FAMILY_LOOP) {
      g_array_append_val(open_blocks, *unit);
    } else if (makes_object(op)) {
      unit_of_object[op->object] = *unit;
    } else if (op->object) {
      *unit = unit_of_object[op->object];
    }
  }
}

static char *first_word(const char *line) {
  line += strspn(line, " \t");
  return g_strndup(line, strcspn(line, " \t"));
}

static void find_kinds(struct scenario_line *lines, unsigned count,
                       const struct scenario *scenario) {
  g_autofree int *tags = g_new0(int, count);
  for (size_t i = 0; scenario && i < scenario->ops->len; i++)
    tags[op_line(scenario, scenario_op(scenario, i)) - 1] = (int)scenario_op(scenario, i)->tag;
  g_autofree unsigned *last_lines = g_new0(unsigned, count);
  for (unsigned i = 0; i < count; i++) last_lines[lines[i].groups[BY_UNIT]] = i;

  g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < count; i++) {
    unsigned unit = lines[i].groups[BY_UNIT];
    g_autofree char *first = first_word(lines[unit].text);
    g_autofree char *last = first_word(lines[last_lines[unit]].text);
    g_autofree char *key = g_strdup_printf("%s %d %s", first, tags[unit], last);
    if (!g_hash_table_contains(kinds, key))
      g_hash_table_insert(kinds, g_strdup(key), GUINT_TO_POINTER(i));
    lines[i].groups[BY_KIND] = GPOINTER_TO_UINT(g_hash_table_lookup(kinds, key));
  }
}

GArray *split_into_lines(const char *text) {
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct scenario_line));
  g_array_set_clear_func(lines, clear_line);
  for (const char *start = text; *start;) {
    const char *end = strchrnul(start, '\n');
    struct scenario_line line = {g_strndup(start, (gsize)(end - start)),
                                 {[BY_LINE] = lines->len, [BY_UNIT] = lines->len}};
    g_array_append_val(lines, line);
    start = *end ? end + 1 : end;
  }
  g_autoptr(scenario_t) scenario = scenario_parse("", g_string_new(text), NULL);
  if (scenario) find_units((struct scenario_line *)lines->data, scenario);
  find_kinds((struct scenario_line *)lines->data, lines->len, scenario);
  return lines;
}
