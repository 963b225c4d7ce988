#include "reader/walk.h"

#include "reader/dialect.h"
#include "reader/sums.h"
#include "support/cli.h"

#include <inttypes.h>

enum { LONGEST_QUOTE = 60, MOST_GAPS = 100 };

void add_note(struct walk *walk, guint line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(walk->reading->notes,
                  g_strdup_printf("%s:%u:1: note: %s", walk->path, line, message));
}

bool lose(struct walk *walk, guint line, glong column, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (walk->pass != PASS_PARTIAL)
    return set_error(&walk->error, "%s:%u:%ld: %s", walk->path, line, column, reason);
  if (walk->reading->gaps->len == MOST_GAPS) return true;
  add_note(walk, line, "incomplete: %s", reason);
  struct gap gap = {line, g_steal_pointer(&reason)};
  g_array_append_val(walk->reading->gaps, gap);
  return true;
}

bool lose_at_elision(struct walk *walk, guint line) {
  return lose(walk, line, 1, "the report was cut here: this line stands for lines left out");
}

bool lose_line(struct walk *walk, const struct cursor *cursor) {
  if (walk->reading->gaps->len == MOST_GAPS) return true;
  struct match match = match_at(walk, cursor);
  struct slice text = cursor->text;
  const char *bad_byte = find_bad_byte(text);
  const char *at = bad_byte ? bad_byte : match.fit == LINE_UNKNOWN ? match.reached : text.start;
  g_autofree char *before = g_utf8_make_valid(cursor->raw.start, at - cursor->raw.start);
  glong column = g_utf8_strlen(before, -1) + 1;
  guint line = cursor->number;
  if (bad_byte)
    return lose(walk, line, column,
                "byte 0x%02x is not printable UTF-8 text; save the report as plain UTF-8",
                (unsigned char)*bad_byte);
  if (at == text.end)
    return lose(walk, line, column, "the line is truncated: it ends before its figures do");
  g_autofree char *quote = g_utf8_make_valid(at, MIN(LONGEST_QUOTE, text.end - at));
  if (match.fit != LINE_UNKNOWN)
    return lose(walk, line, column,
                "'%s' cannot follow line %u of a report; a line is missing or repeated", quote,
                walk->last_line);
  if (is_unfinished(cursor))
    return lose(walk, line, column, "the last line is truncated or unreadable at '%s'", quote);
  size_t unit = walk->rows.report ? nmt_report_unit_bytes(walk->rows.report) : 1;
  return lose(walk, line, column, "no release prints '%s' here%s%s", quote,
              unit > 1 ? ", in a report at scale " : "", unit_suffix(unit));
}

static bool is_oversized(const nmt_value *value, size_t unit) {
  if (value->field == NMT_FIELD_START || value->field == NMT_FIELD_END) return false;
  uint64_t most = INT64_MAX / (field_is_size(value->field) ? unit : 1);
  return value->amount > most || (uint64_t)imaxabs(value->change) > most;
}

static void note_clues(struct walk *walk, const struct match *match) {
  const struct parsed_line *line = &match->line;
  nmt_row_kind kind = line->form->row;
  if (walk->rows.count == 1) walk->gap_after_total = is_after_gap(walk, &walk->cursor);
  if (kind == NMT_ROW_TOTAL_MALLOC) walk->gap_after_total = false;
  for (size_t i = 0; i < line->value_count; i++) {
    nmt_field field = line->values[i].field;
    walk->has_plain_marks |= field == NMT_FIELD_PEAK || field == NMT_FIELD_AT_PEAK;
    if (!walk->reading->oversized_line && is_oversized(&line->values[i], line->unit_bytes))
      walk->reading->oversized_line = walk->cursor.number;
  }
  /* Summaries end these two lines in a blank, and diffs do not. */
  if (kind == NMT_ROW_MALLOC || kind == NMT_ROW_MMAP)
    walk->has_plain_marks |=
        slice_equals((struct slice){match->text.end, walk->cursor.raw.end}, " ");
}

static void keep_sums(struct walk *walk, const struct parsed_line *line) {
  nmt_row_kind kind = line->form->row;
  uint64_t amount = line->values[0].amount;
  if (kind == NMT_ROW_TOTAL) walk->rest_of_total = amount;
  if (is_part_of_category(kind)) walk->rest_of_category = minus(walk->rest_of_category, amount);
  walk->has_category_lines |= is_line_of_category(kind);
  if (kind != NMT_ROW_CATEGORY) return;
  walk->rest_of_total = minus(walk->rest_of_total, amount);
  walk->rest_of_category = amount;
  walk->has_lost_dashes = line->form->lacks_dash;
  walk->rows.is_jdk7 |= slice_equals(line->title, "Pooled Free Chunks");
  g_hash_table_add(walk->category_names, slice_dup(line->title));
}

static void remember_line(struct walk *walk, guint number, guint32 wording) {
  struct source_line line = {number, wording};
  g_array_append_val(walk->reading->lines, line);
}

static void take_match(struct walk *walk, const struct match *match) {
  guint number = walk->cursor.number;
  struct slice worded = match->text;
  if (match->is_frames) {
    if (walk->rows.is_broken && is_after_gap(walk, &walk->cursor)) rows_drop_frames(&walk->rows);
    struct parsed_frame frame;
    for (struct slice rest = match->text; take_frame(&rest, &frame);)
      rows_add_frame(&walk->rows, &frame);
  } else {
    note_clues(walk, match);
    keep_sums(walk, &match->line);
    rows_add(&walk->rows, &match->line);
    if (match->line.form->role == LINE_STARTS_ROW)
      g_array_append_val(walk->reading->row_lines, number);
    if (match->line.form->row == NMT_ROW_CATEGORY) worded.start = match->line.title.start;
  }
  remember_line(walk, number, wording_hash(worded));
  if (!slice_is_empty(match->remark)) count_line(&walk->remarks, number);
  walk->is_prefixed = walk->cursor.has_prefix && number > walk->location->start_line;
  walk->last_line = number;
}

/* Moves past the match, to more of its line or to the next line with text. */
static enum progress advance(struct walk *walk, struct slice more) {
  if (!slice_is_empty(more)) {
    walk->cursor.text = more;
    walk->cursor.blanks_before = 0;
    return WALK_ON;
  }
  if (!next_line_with_text(&walk->cursor)) return WALK_END;
  join_wrapped_line(&walk->cursor, &walk->rows, walk->joined_lines);
  return WALK_ON;
}

/* Where the text stops in a line that no bracket closes, its last figure or word may be cut. */
static bool may_be_cut_short(const struct walk *walk, const struct match *match) {
  if (!is_unfinished(&walk->cursor) || match->text.end != walk->cursor.raw.end) return false;
  if (ends_with(match->text, "B") && !match->is_frames)
    return match->line.has_change || match->line.form->row == NMT_ROW_REGION;
  return match->is_frames || (!ends_with(match->text, ")") && !ends_with(match->text, ":"));
}

static enum progress skip_misplaced(struct walk *walk, const struct match *match) {
  if (walk->rows.is_broken) {
    count_line(&walk->orphans, walk->cursor.number);
    rows_drop_frames(&walk->rows);
    return advance(walk, match->more);
  }
  walk->rows.is_broken = true; /* the line gets another try as the first after a gap */
  return WALK_ON;
}

static enum progress step(struct walk *walk) {
  struct match match = match_at(walk, &walk->cursor);
  guint number = walk->cursor.number;
  if (match.fit == LINE_UNKNOWN) {
    if (walk->rows.report || walk->rows.is_broken) return cross_interruption(walk);
    if (!lose_line(walk, &walk->cursor)) return WALK_FAIL;
    walk->rows.is_broken = true;
    return advance(walk, (struct slice){0});
  }
  if (walk->rows.section == SECTION_END || is_stray_category(walk, &match) ||
      (match.fit == LINE_MISPLACED && !walk->rows.is_broken && is_lone_quotation(walk))) {
    walk->text_follows = true;
    walk->unread_line = number;
    return WALK_END;
  }
  if (match.fit == LINE_MISPLACED) {
    if (!walk->rows.is_broken && !lose_line(walk, &walk->cursor)) return WALK_FAIL;
    return skip_misplaced(walk, &match);
  }
  if (walk->pass == PASS_PARTIAL && may_be_cut_short(walk, &match)) {
    lose(walk, number, 1, "the text ends inside this line, which was left out");
    return WALK_END;
  }
  take_match(walk, &match);
  return advance(walk, match.more);
}

/* A diff in which nothing changed differs from a summary only in its spacing. */
static void settle_kind(const struct walk *walk) {
  const struct rows *rows = &walk->rows;
  bool has_gap = rows->count == 1 ? is_after_gap(walk, &walk->cursor) : walk->gap_after_total;
  /* JDK 7 has the gap in both, and a change in every diff. A paste may have lost or gained it. */
  bool trusts_spacing = !rows->is_jdk7 && walk->pass != PASS_PARTIAL &&
                        walk->remarks.count + walk->other_lines.count == 0 &&
                        (walk->has_category_lines || g_hash_table_size(walk->category_names) == 0);
  bool diff = rows->seen_in == IN_ANY ? trusts_spacing && has_gap && !walk->has_plain_marks
                                      : rows->seen_in == IN_DIFF;
  if (rows->section >= SECTION_MAP)
    nmt_report_set_kind(rows->report, diff ? NMT_REPORT_DETAIL_DIFF : NMT_REPORT_DETAIL);
  else if (diff)
    nmt_report_set_kind(rows->report, NMT_REPORT_SUMMARY_DIFF);
}

static void note_lines(struct walk *walk, struct line_count lines, const char *verb,
                       const char *what) {
  if (lines.count > 0)
    add_note(walk, lines.first_line, "%s %u line%s%s%s", verb, lines.count, plural(lines.count),
             what, lines.count > 1 ? "; this is the first" : "");
}

static void clear_gap(void *gap) { g_free(((struct gap *)gap)->reason); }

static struct reading *new_reading(const struct location *location) {
  struct reading *reading = g_new0(struct reading, 1);
  reading->notes = g_ptr_array_new_with_free_func(g_free);
  reading->gaps = g_array_new(FALSE, FALSE, sizeof(struct gap));
  g_array_set_clear_func(reading->gaps, clear_gap);
  reading->lines = g_array_new(FALSE, FALSE, sizeof(struct source_line));
  reading->row_lines = g_array_new(FALSE, FALSE, sizeof(guint));
  reading->first_line = location->first_line;
  reading->pid = location->pid;
  if (!slice_is_empty(location->time)) reading->time = slice_dup(location->time);
  return reading;
}

void reading_free(struct reading *reading) {
  nmt_report_destroy(reading->report);
  g_ptr_array_unref(reading->notes);
  g_array_unref(reading->gaps);
  g_array_unref(reading->lines);
  g_array_unref(reading->row_lines);
  g_free(reading->time);
  g_free(reading);
}

static bool read_lines(struct walk *walk) {
  const struct location *location = walk->location;
  if (location->omissions_line)
    remember_line(walk, location->omissions_line, wording_hash(location->omissions));
  walk->rows.is_broken = location->is_fragment;
  if (location->is_fragment &&
      !lose(walk, location->start_line, 1,
            "the report is truncated before this line: it has no 'Total: reserved='"))
    return false;
  enum progress next = advance(walk, (struct slice){0});
  while (next == WALK_ON) next = step(walk);
  if (next == WALK_FAIL || !walk->rows.report) return false;
  settle_kind(walk);
  note_lines(walk, walk->remarks, "ignored the remark on", "");
  note_lines(walk, walk->other_lines, "skipped", " of other text inside the report");
  note_lines(walk, walk->orphans, "left out", " whose heading may be missing");
  return check_whole(walk);
}

bool walk_report(struct walk *walk) {
  const struct location *location = walk->location;
  walk->reading = new_reading(location);
  walk->cursor = (struct cursor){
      .margins = location->margins, .rest = location->text, .next_number = location->start_line};
  walk->joined_lines = g_string_chunk_new(1024);
  walk->category_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  bool is_read = read_lines(walk);
  walk->reading->report = walk->rows.report;
  walk->reading->is_jdk7 = walk->rows.is_jdk7;
  g_clear_pointer(&walk->rows.site_frames, g_array_unref);
  g_hash_table_unref(walk->category_names);
  g_string_chunk_free(walk->joined_lines);
  if (!is_read) g_clear_pointer(&walk->reading, reading_free);
  return is_read;
}
