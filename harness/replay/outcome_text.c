#include "replay/outcome_text.h"

static bool is_in_part(const struct outcome_section *section, enum outcome_part part) {
  return part != TRANSCRIPT || section->kind == EVENT_PRINTED;
}

GString *outcome_print(const struct outcome *outcome, enum outcome_part part) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < outcome->sections->len; i++) {
    const struct outcome_section *section = section_at(outcome, i);
    if (is_in_part(section, part))
      g_string_append(g_string_append(text, section->heading), section->text);
  }
  return text;
}

static const char *after_line(const char *line) {
  const char *end = strchrnul(line, '\n');
  return end + (*end == '\n');
}

struct outcome *outcome_parse(const GString *text) {
  struct outcome *outcome = outcome_new();
  for (const char *start = text->str, *end = NULL; *start; start = end) {
    const char *body = g_str_has_prefix(start, HEADING_MARK) ? after_line(start) : start;
    for (end = body; *end && !g_str_has_prefix(end, HEADING_MARK);) end = after_line(end);
    outcome_add_section(outcome,
                        (struct outcome_section){.heading = g_strndup(start, (gsize)(body - start)),
                                                 .text = g_strndup(body, (gsize)(end - body))});
  }
  return outcome;
}

size_t lines_above(const struct outcome *outcome, enum outcome_part part,
                   const struct outcome_section *section) {
  size_t lines = 0;
  for (const struct outcome_section *above = section_at(outcome, 0); above < section; above++) {
    if (!is_in_part(above, part)) continue;
    lines += *above->heading != '\0';
    for (const char *at = above->text; *at; at = after_line(at)) lines++;
  }
  return lines;
}

/* The sections of one side, by what pairs them with those of the other. */
struct grouped_sections {
  const struct outcome *outcome;
  GHashTable *groups; /* of GPtrArray of sections, in order */
  guint *ranks;       /* of each section in its group */
};

static const void *key_of(const struct outcome_section *section, enum outcome_part part) {
  return part == WHAT_BOTH_TRIED ? (const void *)&section->op : section->heading;
}

static struct grouped_sections side_new(const struct outcome *outcome, enum outcome_part part) {
  bool by_op = part == WHAT_BOTH_TRIED;
  struct grouped_sections side = {outcome,
                                  g_hash_table_new_full(by_op ? g_int_hash : g_str_hash,
                                                        by_op ? g_int_equal : g_str_equal, NULL,
                                                        (GDestroyNotify)g_ptr_array_unref),
                                  g_new(guint, outcome->sections->len)};
  for (guint i = 0; i < outcome->sections->len; i++) {
    const struct outcome_section *section = section_at(outcome, i);
    if (!is_in_part(section, part)) continue;
    GPtrArray *group = g_hash_table_lookup(side.groups, key_of(section, part));
    if (!group)
      g_hash_table_insert(side.groups, (void *)key_of(section, part), group = g_ptr_array_new());
    side.ranks[i] = group->len;
    g_ptr_array_add(group, (void *)section);
  }
  return side;
}

static bool stopped_before(const struct outcome *outcome, const struct outcome_section *section) {
  guint count = outcome->sections->len;
  return outcome->stopped && (section->kind == EVENT_PRINTED || count == 0 ||
                              section_at(outcome, count - 1)->op < section->op);
}

/* Adds how each section of `own` differs from its partner. */
static void add_differences(GArray *differences, const struct grouped_sections *own,
                            const struct grouped_sections *other, enum outcome_part part,
                            bool own_is_old) {
  const struct outcome_section *previous = NULL;
  for (guint i = 0; i < own->outcome->sections->len; i++) {
    const struct outcome_section *section = section_at(own->outcome, i), *partner = NULL;
    if (!is_in_part(section, part)) continue;
    const GPtrArray *group = g_hash_table_lookup(other->groups, key_of(section, part));
    if (group && own->ranks[i] < group->len) {
      if (!own_is_old) continue;
      partner = group->pdata[own->ranks[i]];
    } else if (part != WHOLE_OUTCOME && stopped_before(other->outcome, section)) {
      continue;
    } else if (group && part == WHAT_BOTH_TRIED && section->kind != EVENT_PRINTED) {
      partner = group->pdata[group->len - 1]; /* the other side's later rounds repeated it */
    }
    bool is_moved = part != WHAT_BOTH_TRIED && partner && previous && partner < previous;
    if (partner) previous = partner;
    if (partner && !is_moved && g_str_equal(section->text, partner->text)) continue;
    const struct outcome_section *last = group ? group->pdata[group->len - 1] : section;
    if (part == WHAT_BOTH_TRIED &&
        (section->kind == EVENT_NOT_TRIED || last->kind == EVENT_NOT_TRIED))
      continue;
    struct difference difference = {own_is_old ? section : partner, own_is_old ? partner : section,
                                    is_moved};
    g_array_append_val(differences, difference);
  }
}

GArray *outcome_differences(const struct outcome *old, const struct outcome *new,
                            enum outcome_part part) {
  GArray *differences = g_array_new(FALSE, FALSE, sizeof(struct difference));
  /* A report may have a line like a heading, at which the parser cuts it and a replay does not. */
  g_autoptr(GString) old_text = outcome_print(old, part), new_text = outcome_print(new, part);
  if (g_string_equal(old_text, new_text)) return differences;
  struct grouped_sections sides[] = {side_new(old, part), side_new(new, part)};
  for (size_t i = 0; i < 2; i++) add_differences(differences, &sides[i], &sides[!i], part, i == 0);
  for (size_t i = 0; i < 2; i++) {
    g_hash_table_unref(sides[i].groups);
    g_free(sides[i].ranks);
  }
  return differences;
}

bool outcomes_differ(const struct outcome *old, const struct outcome *new, enum outcome_part part) {
  g_autoptr(GArray) differences = outcome_differences(old, new, part);
  return differences->len > 0;
}
