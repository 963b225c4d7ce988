#include "replay/outcome.h"

#include "language/printer.h"

#define PACKED_TYPE "(a(uuayay)a(uss)msbbbu)"

static void clear_section(void *item) {
  struct outcome_section *section = item;
  g_free(section->heading);
  g_free(section->text);
}

static void clear_failure(void *item) {
  struct failure *failure = item;
  g_free(failure->kind);
  g_free(failure->message);
}

struct outcome *outcome_new(void) {
  struct outcome *outcome = g_new0(struct outcome, 1);
  outcome->sections = g_array_new(FALSE, FALSE, sizeof(struct outcome_section));
  g_array_set_clear_func(outcome->sections, clear_section);
  outcome->last_events = g_hash_table_new(NULL, NULL);
  outcome->failures = g_array_new(FALSE, FALSE, sizeof(struct failure));
  g_array_set_clear_func(outcome->failures, clear_failure);
  return outcome;
}

void outcome_free(struct outcome *outcome) {
  if (!outcome) return;
  g_array_unref(outcome->sections);
  g_hash_table_unref(outcome->last_events);
  g_array_unref(outcome->failures);
  g_free(outcome->lacks);
  if (outcome->replies) g_string_free(outcome->replies, TRUE);
  if (outcome->details) g_ptr_array_unref(outcome->details);
  g_free(outcome);
}

void outcome_add_failure(struct outcome *outcome, uint32_t op, const char *kind,
                         const char *message) {
  struct failure failure = {op, g_strdup(kind), g_strchomp(g_utf8_make_valid(message, -1))};
  g_array_append_val(outcome->failures, failure);
}

void outcome_add_section(struct outcome *outcome, struct outcome_section section) {
  g_array_append_val(outcome->sections, section);
}

void drop_source_lines(GString *text) {
  static const char words[] = "fatal error (";
  for (char *at = text->str; (at = strstr(at, words));) {
    at += strlen("fatal error");
    const char *colon = at + 2 + strcspn(at + 2, " ():\n");
    size_t digits = *colon == ':' ? strspn(colon + 1, G_CSET_DIGITS) : 0;
    if (digits > 0 && colon[digits + 1] == ')')
      g_string_erase(text, at - text->str, colon + digits + 2 - at);
  }
}

void outcome_add_event(struct outcome *outcome, const struct scenario *scenario, uint32_t op,
                       enum event_kind kind, const char *text) {
  g_autofree char *first = g_strchomp(g_utf8_make_valid(text, (gssize)strcspn(text, "\n")));
  g_autoptr(GString) line = g_string_append_c(g_string_new(first), '\n');
  drop_source_lines(line);
  if (g_strcmp0(line->str, g_hash_table_lookup(outcome->last_events, GUINT_TO_POINTER(op))) == 0)
    return;
  char *kept = g_strdup(line->str);
  g_hash_table_insert(outcome->last_events, GUINT_TO_POINTER(op), kept);
  GString *heading = g_string_new(HEADING_MARK);
  append_scenario_op(heading, scenario, scenario_op(scenario, op));
  g_string_append_c(heading, '\n');
  outcome_add_section(outcome,
                      (struct outcome_section){op, kind, g_string_free(heading, FALSE), kept});
}

void outcome_add_crash(struct outcome *outcome, const struct scenario *scenario, uint32_t op,
                       const char *kind, const char *message) {
  g_autoptr(GRegex) unstable =
      g_regex_new(" \\([^ ()]+:\\d+\\)|(?<=0x)[0-9a-f]{8,}| of [0-9.]+ s\\b", G_REGEX_RAW, 0, NULL);
  g_autofree char *stable = g_regex_replace_literal(unstable, message, -1, 0, "", 0, NULL);
  outcome_add_event(outcome, scenario, op, EVENT_CRASH, stable);
  outcome_add_failure(outcome, op, kind, message);
  outcome->stopped = outcome->crashed = true;
}

bool outcome_checked_something(const struct outcome *outcome) {
  for (guint i = 0; i < outcome->sections->len; i++)
    if (section_at(outcome, i)->kind != EVENT_NOT_TRIED) return true;
  return false;
}

void append_op_location(GString *text, const struct scenario *scenario, uint32_t op) {
  g_autofree char *source = op_source(scenario, scenario_op(scenario, op));
  g_string_append_printf(text, "%s:%u: %s\n", scenario->path,
                         op_line(scenario, scenario_op(scenario, op)), source);
}

void append_failures(GString *text, const struct scenario *scenario,
                     const struct outcome *outcome) {
  for (size_t i = 0; i < outcome->failures->len; i++) {
    const struct failure *failure = &g_array_index(outcome->failures, struct failure, i);
    append_op_location(text, scenario, failure->op);
    g_auto(GStrv) lines = g_strsplit(failure->message, "\n", -1);
    for (char **line = lines; *line; line++) g_string_append_printf(text, "  %s\n", *line);
  }
}

GBytes *outcome_pack(const struct outcome *outcome) {
  GVariantBuilder sections, failures;
  g_variant_builder_init(&sections, G_VARIANT_TYPE("a(uuayay)"));
  for (guint i = 0; i < outcome->sections->len; i++) {
    const struct outcome_section *section = section_at(outcome, i);
    g_variant_builder_add(&sections, "(uu^ay^ay)", section->op, section->kind, section->heading,
                          section->text);
  }
  g_variant_builder_init(&failures, G_VARIANT_TYPE("a(uss)"));
  for (size_t i = 0; i < outcome->failures->len; i++) {
    const struct failure *failure = &g_array_index(outcome->failures, struct failure, i);
    g_variant_builder_add(&failures, "(uss)", failure->op, failure->kind, failure->message);
  }
  g_autoptr(GVariant) packed = g_variant_ref_sink(
      g_variant_new(PACKED_TYPE, &sections, &failures, outcome->lacks, outcome->stopped,
                    outcome->crashed, outcome->bad_input, outcome->withheld));
  return g_variant_get_data_as_bytes(packed);
}

struct outcome *outcome_unpack(GBytes *bytes) {
  struct outcome *outcome = outcome_new();
  g_autoptr(GVariant) packed =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), bytes, TRUE));
  g_autoptr(GVariantIter) sections = NULL, failures = NULL;
  gboolean stopped = FALSE, crashed = FALSE, bad_input = FALSE;
  g_variant_get(packed, PACKED_TYPE, &sections, &failures, &outcome->lacks, &stopped, &crashed,
                &bad_input, &outcome->withheld);
  outcome->stopped = stopped;
  outcome->crashed = crashed;
  outcome->bad_input = bad_input;
  for (struct outcome_section section; g_variant_iter_next(
           sections, "(uu^ay^ay)", &section.op, &section.kind, &section.heading, &section.text);)
    outcome_add_section(outcome, section);
  uint32_t op = 0;
  for (const char *kind = NULL, *message = NULL;
       g_variant_iter_next(failures, "(u&s&s)", &op, &kind, &message);)
    outcome_add_failure(outcome, op, kind, message);
  return outcome;
}
