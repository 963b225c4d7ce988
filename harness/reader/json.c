/* Jansson gets one element of a list at a time, so that a large report is never in memory twice. */
#include "reader/dialect.h"
#include "reader/grammar.h"
#include "reader/output.h"
#include "support/cli.h"

#include <inttypes.h>
#include <jansson.h>

enum { FORMAT_VERSION = 1 };

static const struct {
  const char *name, *change_name;
} fields[FIELD_KINDS] = {
    [NMT_FIELD_RESERVED] = {"reserved", "reserved_change"},
    [NMT_FIELD_COMMITTED] = {"committed", "committed_change"},
    [NMT_FIELD_SIZE] = {"size", "size_change"},
    [NMT_FIELD_PEAK] = {"peak", NULL},
    [NMT_FIELD_READONLY] = {"readonly", NULL},
    [NMT_FIELD_USED] = {"used", "used_change"},
    [NMT_FIELD_FREE] = {"free", "free_change"},
    [NMT_FIELD_WASTE] = {"waste", "waste_change"},
    [NMT_FIELD_COUNT] = {"count", "count_change"},
    [NMT_FIELD_PEAK_COUNT] = {"peak_count", NULL},
    [NMT_FIELD_INSTANCE_CLASSES] = {"instance", "instance_change"},
    [NMT_FIELD_ARRAY_CLASSES] = {"array", "array_change"},
    [NMT_FIELD_WASTE_SHARE] = {"waste_percent", NULL},
    [NMT_FIELD_START] = {"start", NULL},
    [NMT_FIELD_END] = {"end", NULL},
    [NMT_FIELD_AT_PEAK] = {"at_peak", NULL},
    [NMT_FIELD_ALL_COMMITTED] = {"all_committed", NULL},
};

/* The member of its owner that a row's figures go to. */
static const char *const parts[NMT_ROW_OMITTED_SITES + 1] = {
    [NMT_ROW_TOTAL_MALLOC] = "malloc", [NMT_ROW_TOTAL_MMAP] = "mmap",
    [NMT_ROW_CLASSES] = "classes",     [NMT_ROW_CLASS_KINDS] = "classes",
    [NMT_ROW_THREADS] = "threads",     [NMT_ROW_STACK] = "stack",
    [NMT_ROW_MALLOC] = "malloc",       [NMT_ROW_MMAP] = "mmap",
    [NMT_ROW_ARENA] = "arena",         [NMT_ROW_OVERHEAD] = "tracking_overhead",
    [NMT_ROW_METADATA] = "metadata",   [NMT_ROW_CLASS_SPACE] = "class_space",
};

static json_t *address_json(uint64_t address) { return json_sprintf("0x%016" PRIx64, address); }

static void add_figures(json_t *object, const nmt_report *report, size_t row) {
  for (int field = 0; field < FIELD_KINDS; field++) {
    const nmt_value *value = nmt_report_value(report, row, (nmt_field)field);
    if (!value) continue;
    json_int_t unit = field_is_size(value->field) ? (json_int_t)nmt_report_unit_bytes(report) : 1;
    json_object_set_new(object, fields[field].name,
                        field >= NMT_FIELD_AT_PEAK ? json_true()
                        : field >= NMT_FIELD_START ? address_json(value->amount)
                        : field == NMT_FIELD_WASTE_SHARE
                            ? json_real((double)value->amount / 100)
                            : json_integer((json_int_t)value->amount * unit));
    if (fields[field].change_name && report_is_diff(report))
      json_object_set_new(object, fields[field].change_name, json_integer(value->change * unit));
  }
}

static void add_text(json_t *object, const char *name, const char *text) {
  if (*text) json_object_set_new(object, name, json_string(text));
}

static json_t *stack_json(const nmt_report *report, size_t row) {
  json_t *stack = json_array();
  const nmt_frame *frame = NULL;
  for (size_t i = 0; (frame = nmt_report_frame(report, row, i)); i++) {
    json_t *object = json_object();
    if (frame->address || !*frame->symbol) /* JDK 7's map has symbols alone */
      json_object_set_new(object, "address", address_json(frame->address));
    add_text(object, "symbol", frame->symbol);
    add_text(object, "library", frame->library);
    json_array_append_new(stack, object);
  }
  return stack;
}

/* The row's own members, and those of the lines under it that `parts` names. */
static json_t *row_json(const nmt_report *report, size_t index) {
  const nmt_row *row = nmt_report_row(report, index);
  json_t *object = json_object();
  nmt_tag tag = NMT_TAG_NONE;
  add_text(object, row->kind == NMT_ROW_CATEGORY ? "name" : "category", row->title);
  if (nmt_tag_find(row->title, &tag)) add_text(object, "tag", nmt_tag_name(tag));
  add_figures(object, report, index);
  if (row->kind >= NMT_ROW_REGION) json_object_set_new(object, "stack", stack_json(report, index));
  while ((row = nmt_report_row(report, ++index)) && parts[row->kind]) {
    if (!json_object_get(object, parts[row->kind]))
      json_object_set_new(object, parts[row->kind], json_object());
    add_figures(json_object_get(object, parts[row->kind]), report, index);
  }
  return object;
}

static json_t *element_json(const nmt_report *report, size_t index) {
  const nmt_row *row = nmt_report_row(report, index);
  bool is_file = row->kind == NMT_ROW_FILE;
  json_t *object = is_file ? json_pack("{ss}", "name", row->title) : row_json(report, index);
  if (!is_file && row->kind != NMT_ROW_REGION) return object;
  json_t *ranges = json_array();
  nmt_row_kind inner = is_file ? NMT_ROW_FILE_RANGE : NMT_ROW_COMMITTED;
  while ((row = nmt_report_row(report, ++index)) && row->kind == inner)
    json_array_append_new(ranges, row_json(report, index));
  json_object_set_new(object, "ranges", ranges);
  return object;
}

/* The white space of a document. */
struct layout {
  const char *before_member, *before_element, *after_list, *after_members;
};

static const struct layout indented = {"\n  ", "\n    ", "\n  ", "\n"};
static const struct layout one_line = {"", "", "", ""};

struct document {
  FILE *out;
  const struct layout *layout;
};

/* Takes the value. */
static void print_value(json_t *value, FILE *out) {
  g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
  if (!text) g_error("out of memory");
  fputs(text, out);
  json_decref(value);
}

static void print_member(const char *name, json_t *value, struct document to) {
  fprintf(to.out, ",%s\"%s\": ", to.layout->before_member, name);
  print_value(value, to.out);
}

static void print_list(const char *name, const nmt_report *report, nmt_row_kind kind,
                       struct document to) {
  fprintf(to.out, ",%s\"%s\": [", to.layout->before_member, name);
  size_t printed = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++) {
    if (row->kind != kind) continue;
    fprintf(to.out, "%s%s", printed++ ? "," : "", to.layout->before_element);
    print_value(element_json(report, i), to.out);
  }
  fprintf(to.out, "%s]", printed ? to.layout->after_list : "");
}

static json_t *dialect_json(const struct reading *reading) {
  struct dialect dialect = find_dialect(reading);
  json_t *profiles = json_array();
  for (size_t i = 0; nmt_profile_at(i); i++)
    if (dialect.profiles & 1U << i)
      json_array_append_new(profiles, json_string(nmt_profile_name(nmt_profile_at(i))));
  return json_pack("{sosbss*}", "profiles", profiles, "exact", dialect.is_exact, "format",
                   reading->is_jdk7 ? "jdk7" : NULL);
}

static json_t *gaps_json(const struct reading *reading) {
  json_t *gaps = json_array();
  for (guint i = 0; i < reading->gaps->len; i++) {
    const struct gap *gap = &g_array_index(reading->gaps, struct gap, i);
    json_array_append_new(
        gaps, json_pack("{sIss}", "line", (json_int_t)gap->line, "reason", gap->reason));
  }
  return gaps;
}

static void print_details(const nmt_report *report, struct document to) {
  if (!report_is_diff(report)) {
    print_list("regions", report, NMT_ROW_REGION, to);
    print_list("memory_files", report, NMT_ROW_FILE, to);
  }
  print_list("malloc_sites", report, NMT_ROW_MALLOC_SITE, to);
  print_list("mmap_sites", report, NMT_ROW_MMAP_SITE, to);
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++)
    if (row->kind == NMT_ROW_OMITTED_SITES)
      print_member("omitted_sites", json_integer((json_int_t)amount_of(report, i, NMT_FIELD_COUNT)),
                   to);
}

static void print_place_in_log(const struct reading *reading, struct document to) {
  print_member("line", json_integer(reading->first_line), to);
  if (reading->time) print_member("time", json_string(reading->time), to);
  if (reading->pid) print_member("pid", json_integer(reading->pid), to);
}

static void print_document(const struct reading *reading, struct document to) {
  const nmt_report *report = reading->report;
  nmt_report_kind kind = nmt_report_get_kind(report);
  size_t unit = nmt_report_unit_bytes(report);
  fprintf(to.out, "{%s\"version\": %d", to.layout->before_member, FORMAT_VERSION);
  if (to.layout == &one_line) print_place_in_log(reading, to);
  print_member("kind", json_string(nmt_report_kind_name(kind)), to);
  if (reading_is_incomplete(reading)) {
    print_member("incomplete", json_true(), to);
    print_member("gaps", gaps_json(reading), to);
  }
  print_member("scale", json_string(unit > 1 ? unit_suffix(unit) : "B"), to);
  print_member("scale_bytes", json_integer((json_int_t)unit), to);
  print_member("dialect", dialect_json(reading), to);
  if (report_has_total(report)) print_member("total", row_json(report, 0), to);
  print_list("categories", report, NMT_ROW_CATEGORY, to);
  if (kind == NMT_REPORT_DETAIL || kind == NMT_REPORT_DETAIL_DIFF) print_details(report, to);
  fprintf(to.out, "%s}\n", to.layout->after_members);
}

static bool fits_json(const char *path, const struct reading *reading, GError **error) {
  if (reading->oversized_line)
    set_error(error,
              "%s:%u:1: a figure here is 2^63 bytes or more, too large for JSON; a counter in "
              "the JVM probably went below zero, and the report can be read without --json",
              path, reading->oversized_line);
  return !reading->oversized_line;
}

bool print_report_json(const char *path, const struct reading *reading, FILE *out, GError **error) {
  if (!fits_json(path, reading, error)) return false;
  print_document(reading, (struct document){out, &indented});
  return true;
}

bool print_json_lines(const char *path, const GPtrArray *readings, FILE *out, GError **error) {
  for (guint i = 0; i < readings->len; i++)
    if (!fits_json(path, readings->pdata[i], error)) return false;
  for (guint i = 0; i < readings->len; i++)
    print_document(readings->pdata[i], (struct document){out, &one_line});
  return true;
}
