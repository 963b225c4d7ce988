/* Walks the lines of a report, and decides where it ends and whether it is whole. */
#include "reader/reader.h"

#include "reader/dialect.h"
#include "reader/locate.h"
#include "reader/rows.h"
#include "reader/sums.h"
#include "support/cli.h"

#include <inttypes.h>

enum { LONGEST_QUOTE = 60, LONGEST_TITLE = 200 };

struct reader {
  const char *path;
  struct location location;
  struct rows rows;
  struct reading *reading;
  GArray *category_lines; /* of guint */

  struct slice rest;
  struct slice raw, text; /* the present line, and the same without prefix and outer blanks */
  guint number;
  guint last_line; /* of the report so far, and not blank */
  guint blank_run; /* since then */
  bool gap_after_total, has_plain_marks;
};

G_GNUC_PRINTF(5, 6)
static bool fail_at(const struct reader *reader, guint line, glong column, GError **error,
                    const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_set_error(error, SCN_ERROR, 0, "%s:%u:%ld: %s", reader->path, line, column, message);
  return false;
}

static void add_note(const struct reader *reader, guint line, const char *message) {
  g_ptr_array_add(reader->reading->notes,
                  g_strdup_printf("%s:%u:1: note: %s", reader->path, line, message));
}

static bool next_line(struct reader *reader) {
  if (slice_is_empty(reader->rest)) return false;
  reader->raw = take_line(&reader->rest);
  reader->text = trimmed(without_prefix(reader->raw, reader->location.prefix));
  reader->number++;
  return true;
}

static bool is_after_gap(const struct reader *reader) {
  return reader->blank_run > (reader->location.double_spaced ? 1 : 0);
}

static size_t unit_bytes(const struct reader *reader) {
  return reader->rows.report ? nmt_report_unit_bytes(reader->rows.report) : 0;
}

/* The first byte that is no printable UTF-8, or NULL. */
static const char *find_bad_byte(struct slice text) {
  const char *valid_end = NULL;
  g_utf8_validate_len(text.start, slice_length(text), &valid_end);
  for (const char *at = text.start; at < valid_end; at++)
    if (g_ascii_iscntrl(*at) && *at != '\t') return at;
  return valid_end < text.end ? valid_end : NULL;
}

static bool is_oversized(const nmt_value *value, size_t unit) {
  if (value->field == NMT_FIELD_START || value->field == NMT_FIELD_END) return false;
  uint64_t most = INT64_MAX / (field_is_size(value->field) ? unit : 1);
  return value->amount > most || (uint64_t)imaxabs(value->change) > most;
}

static void note_clues(struct reader *reader, const struct parsed_line *line) {
  nmt_row_kind kind = line->form->row;
  if (reader->rows.count == 1) reader->gap_after_total = is_after_gap(reader);
  if (kind == NMT_ROW_TOTAL_MALLOC) reader->gap_after_total = false;
  if (kind == NMT_ROW_CATEGORY) g_array_append_val(reader->category_lines, reader->number);
  for (size_t i = 0; i < line->value_count; i++) {
    nmt_field field = line->values[i].field;
    reader->has_plain_marks |= field == NMT_FIELD_PEAK || field == NMT_FIELD_AT_PEAK;
    if (!reader->reading->oversized_line && is_oversized(&line->values[i], line->unit_bytes))
      reader->reading->oversized_line = reader->number;
  }
  /* Summaries end these two lines in a blank, and diffs do not. */
  if (kind == NMT_ROW_MALLOC || kind == NMT_ROW_MMAP)
    reader->has_plain_marks |= slice_equals((struct slice){reader->text.end, reader->raw.end}, " ");
}

enum verdict { LINE_TAKEN, LINE_MISPLACED, LINE_UNKNOWN };

static enum verdict read_line(struct reader *reader, const char **reached) {
  struct slice text = reader->text;
  struct parsed_frame frame;
  *reached = find_bad_byte(text);
  if (*reached) return LINE_UNKNOWN;
  *reached = text.start;
  if (take_frame(&text, &frame)) {
    if (!rows_accept_frame(&reader->rows)) return LINE_MISPLACED;
    do rows_add_frame(&reader->rows, &frame);
    while (take_frame(&text, &frame));
    return LINE_TAKEN;
  }
  enum verdict verdict = LINE_UNKNOWN;
  for (size_t i = 0; line_form_at(i); i++) {
    struct parsed_line line = {.unit_bytes = unit_bytes(reader)};
    if (!parse_line(line_form_at(i), text, &line, reached)) continue;
    if (slice_length(line.title) > LONGEST_TITLE) *reached = line.title.start;
    if (slice_length(line.title) > LONGEST_TITLE) return LINE_UNKNOWN;
    verdict = LINE_MISPLACED;
    if (!rows_accept(&reader->rows, &line, is_after_gap(reader))) continue;
    note_clues(reader, &line);
    rows_add(&reader->rows, &line);
    return LINE_TAKEN;
  }
  return verdict;
}

static bool is_unfinished_last_line(const struct reader *reader) {
  return reader->raw.end == reader->rest.end;
}

/* Whether an unknown line is a damaged one of the report rather than text that follows it. */
static bool resembles_report_line(const struct reader *reader) {
  static const char *const openings[] = {
      "[0x",   "[BOOTSTRAP]", "-  ",   "malloc:", "malloc=",
      "mmap:", "(malloc",     "(mmap", "(arena",  "Virtual memory map"};
  struct slice text = reader->text;
  for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
    if (starts_with(text, openings[i]) ||
        (is_unfinished_last_line(reader) && slice_length(text) < strlen(openings[i]) &&
         memcmp(text.start, openings[i], slice_length(text)) == 0))
      return true;
  bool is_indented = starts_with(without_prefix(reader->raw, reader->location.prefix), "    ");
  if (*text.start == '(' || *text.start == ':')
    return is_indented || slice_length(text) == 1 || g_ascii_isdigit(slice_at(text, 1));
  return *text.start == '-' && slice_find(text, "(reserved");
}

static bool starts_another_report(const struct reader *reader) {
  return is_report_heading(reader->text) || starts_with(reader->text, "Total: reserved=");
}

/* Looks past the present line for more of this report, and for the start of another. */
static bool report_goes_on(struct reader ahead, guint *next_report) {
  do {
    if (starts_another_report(&ahead)) {
      *next_report = ahead.number;
      return false;
    }
    if (slice_at(ahead.text, 0) != '-' && slice_at(ahead.text, 0) != '(' &&
        !starts_with(ahead.text, "Virtual memory map:"))
      continue;
    for (size_t i = 0; line_form_at(i); i++) {
      struct parsed_line line = {.unit_bytes = unit_bytes(&ahead)};
      const char *reached = ahead.text.start;
      if (parse_line(line_form_at(i), ahead.text, &line, &reached)) return true;
    }
  } while (next_line(&ahead));
  return false;
}

static bool reject_line(const struct reader *reader, enum verdict verdict, const char *reached,
                        GError **error) {
  if (verdict == LINE_MISPLACED) reached = reader->text.start;
  g_autofree char *before = g_utf8_make_valid(reader->raw.start, reached - reader->raw.start);
  glong column = g_utf8_strlen(before, -1) + 1;
  if (reached && reached == find_bad_byte(reader->text))
    return fail_at(reader, reader->number, column, error,
                   "byte 0x%02x is not printable UTF-8 text; save the report as plain UTF-8",
                   (unsigned char)*reached);
  if (reached == reader->text.end)
    return fail_at(reader, reader->number, column, error,
                   "the line is truncated: it ends before its figures do");
  g_autofree char *quote = g_utf8_make_valid(
      reached, (gssize)MIN(LONGEST_QUOTE, slice_length((struct slice){reached, reader->text.end})));
  if (verdict == LINE_MISPLACED)
    return fail_at(reader, reader->number, column, error,
                   "'%s' cannot follow line %u of a report; a line is missing or repeated", quote,
                   reader->last_line);
  if (is_unfinished_last_line(reader))
    return fail_at(reader, reader->number, column, error,
                   "the last line is truncated or unreadable at '%s'", quote);
  return fail_at(reader, reader->number, column, error, "no release prints '%s' here%s%s", quote,
                 unit_bytes(reader) > 1 ? ", in a report at scale " : "",
                 unit_bytes(reader) > 1 ? unit_suffix(unit_bytes(reader)) : "");
}

static void remember_line(struct reader *reader, guint number, struct slice text) {
  struct source_line line = {number, wording_hash(text)};
  g_array_append_val(reader->reading->lines, line);
}

static void note_other_text(const struct reader *reader, bool text_follows, guint next_report) {
  bool text_precedes = reader->location.follows_other_text;
  if (!text_precedes && !text_follows) return;
  g_autofree char *message =
      g_strdup_printf("read the report in lines %u to %u; the text %s it is not part of it",
                      reader->location.first_line, reader->last_line,
                      text_precedes && text_follows ? "before and after"
                      : text_precedes               ? "before"
                                                    : "after");
  add_note(reader, reader->location.first_line, message);
  if (next_report) add_note(reader, next_report, "another report starts here, and was not read");
}

static bool read_lines(struct reader *reader, GError **error) {
  while (next_line(reader)) {
    if (slice_is_empty(reader->text)) {
      reader->blank_run++;
      continue;
    }
    const char *reached = NULL;
    enum verdict verdict = read_line(reader, &reached);
    if (verdict == LINE_TAKEN) {
      remember_line(reader, reader->number, reader->text);
      reader->last_line = reader->number;
      reader->blank_run = 0;
      continue;
    }
    guint next_report = 0;
    if (!reader->rows.report || resembles_report_line(reader) ||
        report_goes_on(*reader, &next_report))
      return reject_line(reader, verdict, reached, error);
    note_other_text(reader, true, next_report);
    return true;
  }
  note_other_text(reader, false, 0);
  return true;
}

/* A diff in which nothing changed differs from a summary only in its spacing. */
static void settle_kind(const struct reader *reader) {
  const struct rows *rows = &reader->rows;
  bool has_gap = rows->count == 1 ? is_after_gap(reader) : reader->gap_after_total;
  bool diff =
      rows->seen_in == IN_ANY ? has_gap && !reader->has_plain_marks : rows->seen_in == IN_DIFF;
  if (rows->section >= SECTION_MAP)
    nmt_report_set_kind(rows->report, diff ? NMT_REPORT_DETAIL_DIFF : NMT_REPORT_DETAIL);
  else if (diff)
    nmt_report_set_kind(rows->report, NMT_REPORT_SUMMARY_DIFF);
}

/* A gap in the sums is an error where a cut at the end explains it, and else a note on `line`. */
static bool judge_gap(const struct reader *reader, uint64_t gap, const char *whole, guint line,
                      bool is_cut, GError **error) {
  if (gap == 0) return true;
  g_autofree char *message =
      g_strdup_printf("%" PRIu64 "%s of %s", gap,
                      unit_bytes(reader) > 1 ? unit_suffix(unit_bytes(reader)) : " bytes", whole);
  if (is_cut)
    return fail_at(reader, reader->last_line, 1, error,
                   "the report is truncated after this line: %s", message);
  add_note(reader, line, message);
  return true;
}

static bool check_categories(const struct reader *reader, GError **error) {
  const nmt_report *report = reader->rows.report;
  const GArray *lines = reader->category_lines;
  bool is_summary = reader->rows.section < SECTION_MAP;
  guint seen = 0;
  for (size_t row = 0; seen < lines->len; row++) {
    if (nmt_report_row(report, row)->kind != NMT_ROW_CATEGORY) continue;
    guint line = g_array_index(lines, guint, seen++);
    bool is_cut = is_summary && seen == lines->len;
    if (!judge_gap(reader, missing_from_category(report, row),
                   "the category is on none of its lines", line, is_cut, error))
      return false;
  }
  /* Whole reports fall short too: blocks tagged as thread stacks, which only scenarios have, are in
   * no category, and a busy JVM may count a block in its total alone. */
  struct missing_categories missing = missing_from_summary(report);
  bool is_from_jvm = !reader->location.follows_scn_heading &&
                     (reader->location.follows_pid || missing.has_java_heap ||
                      (lines->len == 0 && reader->rows.count == 1));
  bool is_cut =
      missing.mapped || (is_from_jvm && missing.committed_too && !missing.ends_in_last_tag);
  return judge_gap(reader, missing.reserved, "the total is in no category",
                   reader->location.total_line, is_summary && is_cut, error);
}

static bool check_whole(const struct reader *reader, GError **error) {
  const nmt_report *report = reader->rows.report;
  const char *awaited = rows_awaited(&reader->rows);
  if (awaited)
    return fail_at(reader, reader->last_line, 1, error,
                   "the report is truncated after this line: it lacks %s", awaited);
  if (reader->reading->oversized_line) return true; /* a counter that wrapped adds up to nothing */
  return check_categories(reader, error) &&
         (nmt_report_get_kind(report) != NMT_REPORT_DETAIL ||
          judge_gap(reader, missing_from_sites(report), "its memory is at no call site",
                    reader->last_line, true, error));
}

struct reading *read_report(const char *path, GString *text, GError **error) {
  struct reader reader = {.path = path};
  undo_typesetting(text);
  if (!locate_report(path, text, &reader.location, error)) return NULL;

  g_autoptr(reading_t) result = reader.reading = g_new0(struct reading, 1);
  reader.category_lines = g_array_new(FALSE, FALSE, sizeof(guint));
  result->notes = g_ptr_array_new_with_free_func(g_free);
  result->lines = g_array_new(FALSE, FALSE, sizeof(struct source_line));
  reader.rest = reader.location.rest;
  reader.number = reader.location.total_line - 1;
  if (reader.location.omissions_line)
    remember_line(&reader, reader.location.omissions_line, reader.location.omissions);

  bool is_read = read_lines(&reader, error);
  if (is_read) settle_kind(&reader);
  is_read = is_read && check_whole(&reader, error);
  result->report = reader.rows.report;
  rows_clear(&reader.rows);
  g_array_unref(reader.category_lines);
  return is_read ? g_steal_pointer(&result) : NULL;
}

void reading_free(struct reading *reading) {
  nmt_report_destroy(reading->report);
  g_ptr_array_unref(reading->notes);
  g_array_unref(reading->lines);
  g_free(reading);
}
