/* A running JVM's report is mostly its own memory, so a test checks only its own part of it. */
#include "export/statements.h"
#include "reader/reader.h"

#include <inttypes.h>

#define NEXT_ARGUMENT ",\n" STATEMENT_INDENT STATEMENT_INDENT

static void take_report(struct java_writer *writer, nmt_report_kind kind) {
  g_string_append_c(writer->java, '\n');
  g_string_append_printf(start_statement(writer), "report = report(\"%s\");\n",
                         nmt_report_kind_name(kind));
}

static void append_figure(struct java_writer *writer, const char *pattern) {
  writer->needs.helpers[HELPER_FIGURES] = true;
  g_string_append(writer->java, "figure(report, ");
  append_java_string(writer->java, pattern);
  g_string_append_c(writer->java, ')');
}

void write_expect(struct java_writer *writer, const struct op *op) {
  g_autofree char *source = op_source(writer->scenario, op);
  g_autofree char *message = g_strdup_printf("line %u: %s", op_line(writer->scenario, op), source);
  take_report(writer, NMT_REPORT_SUMMARY);
  g_string_append(start_statement(writer), "check(");
  append_java_string(writer->java, message);
  g_string_append(writer->java, NEXT_ARGUMENT "Long.compareUnsigned(");
  append_figure(writer, test_figure_of(op->figure)->pattern);
  g_string_append(writer->java, ", ");
  append_java_size(writer->java, op->expected);
  g_string_append_printf(writer->java, ") %s 0);\n", comparison_signs[op->choice]);
}

/* All zeros if the report leaves it out. */
static nmt_value value_of(const nmt_report *report, const struct test_figure *figure) {
  const char *test_title = nmt_profile_tag_title(nmt_profile_default(), NMT_TAG_TEST);
  bool in_test = false;
  for (size_t i = 0; nmt_report_row(report, i); i++) {
    const nmt_row *row = nmt_report_row(report, i);
    if (row->kind == NMT_ROW_CATEGORY) in_test = g_str_equal(row->title, test_title);
    const nmt_value *value = nmt_report_value(report, i, figure->field);
    if (in_test && row->kind == figure->row && value) return *value;
  }
  return (nmt_value){0};
}

static void write_figure_checks(struct java_writer *writer, const nmt_report *report,
                                unsigned line) {
  bool is_diff = report_is_diff(report);
  for (size_t i = 0; test_figure_at(i); i++) {
    const struct test_figure *figure = test_figure_at(i);
    const char *pattern = is_diff ? figure->change_pattern : figure->pattern;
    if (!pattern || arenas_disturb(writer->scenario, figure)) continue;
    nmt_value value = value_of(report, figure);
    g_string_append_printf(start_statement(writer), "checkEqual(\"line %u: %s%s\", %" PRId64 "L, ",
                           line, is_diff ? "change of " : "", nmt_figure_name(figure->figure),
                           is_diff ? value.change : (int64_t)value.amount);
    append_figure(writer, pattern);
    g_string_append(writer->java, ");\n");
  }
}

static void add_if_committed(void *spans, const nmt_range_info *range) {
  if (range->committed) spans_add(spans, span_of(range->base, range->bytes));
}

static void write_range_check(struct java_writer *writer, unsigned line, const char *state,
                              const spans_t *spans) {
  writer->needs.helpers[HELPER_RANGES] = true;
  writer->item_count += spans->len;
  g_string_append_printf(start_statement(writer), "checkRanges(\"line %u\", report, \"%s\"", line,
                         state);
  for (guint i = 0; i < spans->len; i++) {
    g_string_append(writer->java, NEXT_ARGUMENT);
    append_address(writer, spans_at(spans, i).start);
    g_string_append(writer->java, ", ");
    append_address(writer, spans_at(spans, i).end);
  }
  g_string_append(writer->java, ");\n");
}

static unsigned pseudo_stack_of_row(const struct java_writer *writer, const nmt_report *report,
                                    size_t row) {
  nmt_stack stack = {{0}};
  for (size_t i = 0; i < NMT_STACK_DEPTH && nmt_report_frame(report, row, i); i++)
    stack.frames[i] = nmt_report_frame(report, row, i)->address;
  return pseudo_stack_of(writer, &stack);
}

static void write_site_check(struct java_writer *writer, const nmt_report *report, unsigned line) {
  const char *chunk_title = nmt_profile_tag_title(nmt_profile_default(), NMT_TAG_CHUNK);
  writer->needs.helpers[HELPER_SITES] = true;
  g_string_append_printf(start_statement(writer), "checkSites(\"line %u\", report", line);
  for (size_t i = 0; nmt_report_row(report, i); i++) {
    const nmt_row *row = nmt_report_row(report, i);
    /* In a JVM, chunks have HotSpot's own stacks. */
    if (row->kind != NMT_ROW_MALLOC_SITE || g_str_equal(row->title, chunk_title)) continue;
    const nmt_value *size = nmt_report_value(report, i, NMT_FIELD_SIZE);
    writer->item_count++;
    g_string_append_printf(writer->java, NEXT_ARGUMENT "\"%u %s %" PRIu64,
                           pseudo_stack_of_row(writer, report, i), row->title, size->amount);
    if (size->change != 0) g_string_append_printf(writer->java, " %+" PRId64, size->change);
    g_string_append_c(writer->java, '"');
  }
  g_string_append(writer->java, ");\n");
}

bool write_report(struct java_writer *writer, nmt_tracker *tracker, const struct op *op) {
  nmt_report_kind kind = (nmt_report_kind)op->choice;
  nmt_report *report = NULL;
  if (nmt_report_take(tracker, kind, "1", &report) != NMT_OK) return false;
  take_report(writer, kind);
  write_figure_checks(writer, report, op_line(writer->scenario, op));
  if (kind == NMT_REPORT_DETAIL && writer->places->all->len > 0) {
    g_autoptr(spans_t) committed = spans_new();
    nmt_visit_ranges(tracker, add_if_committed, committed);
    write_range_check(writer, op_line(writer->scenario, op), "reserved", writer->reserved);
    write_range_check(writer, op_line(writer->scenario, op), "committed", committed);
  }
  bool has_sites = kind == NMT_REPORT_DETAIL || kind == NMT_REPORT_DETAIL_DIFF;
  if (has_sites && writer->stacks->len > 0)
    write_site_check(writer, report, op_line(writer->scenario, op));
  nmt_report_destroy(report);
  return true;
}
