#include "reader/match.h"

enum { MOST_WRAPS = 6, LONGEST_WRAPPED_LINE = 500, TERMINAL_COLUMNS = 80 };

const char *find_bad_byte(struct slice text) {
  const char *valid_end = NULL;
  g_utf8_validate_len(text.start, slice_length(text), &valid_end);
  for (const char *at = text.start; at < valid_end; at++)
    if (g_ascii_iscntrl(*at) && *at != '\t') return at;
  return valid_end < text.end ? valid_end : NULL;
}

static struct parsed_line blank_line_for(const struct rows *rows) {
  return (struct parsed_line){.unit_bytes = rows->report ? nmt_report_unit_bytes(rows->report) : 0};
}

static bool starts_with_report_line(const struct rows *rows, struct slice text) {
  struct parsed_frame frame;
  struct slice rest = text;
  if (take_frame(&rest, &frame)) return true;
  for (size_t i = 0; line_form_at(i); i++) {
    struct parsed_line line = blank_line_for(rows);
    const char *reached = text.start;
    rest = text;
    if (take_form(line_form_at(i), &rest, &line, &reached)) return true;
  }
  return false;
}

/* Divides `text` where a form or the frames ended. False if the rest spoils the match. */
static bool divide(const struct rows *rows, struct slice text, struct slice tail,
                   struct match *match) {
  match->text = trimmed((struct slice){text.start, tail.start});
  match->more = match->remark = (struct slice){text.end, text.end};
  if (find_bad_byte(match->text)) return false;
  tail = trimmed(tail);
  if (slice_is_empty(tail)) return true;
  if (!starts_with_remark_sign(tail) && starts_with_report_line(rows, tail)) {
    match->more = tail;
    return true;
  }
  match->remark = tail;
  match->reached = MAX(match->reached, tail.start);
  return is_remark(match->text, tail);
}

/* Spares the lines of a large log a trial of every form. */
static bool may_be_report_line(struct slice text) {
  static const char *const openings[] = {"(",       "-",      ":",        "[0x",
                                         "[BOOT",   "Total:", "malloc",   "mmap",
                                         "Virtual", "Memory", "Details:", NULL};
  return starts_with_any(text, openings) ||
         slice_find(slice_front(text, LONGEST_TITLE), "(reserved=");
}

struct match match_line(const struct rows *rows, struct slice text, bool after_gap) {
  struct match match = {.fit = LINE_UNKNOWN, .reached = text.start};
  struct parsed_frame frame;
  struct slice tail = text;
  while (take_frame(&tail, &frame)) match.is_frames = true;
  if (match.is_frames && divide(rows, text, tail, &match))
    match.fit = rows_accept_frame(rows) ? LINE_FITS : LINE_MISPLACED;
  if (match.is_frames || !may_be_report_line(text)) return match;

  for (size_t i = 0; line_form_at(i) && match.fit != LINE_FITS; i++) {
    struct parsed_line line = blank_line_for(rows);
    tail = text;
    if (!take_form(line_form_at(i), &tail, &line, &match.reached)) continue;
    struct match candidate = {.line = line, .reached = match.reached};
    if (!divide(rows, text, tail, &candidate)) {
      match.reached = candidate.reached;
      continue;
    }
    candidate.fit = rows_accept(rows, &line, after_gap) ? LINE_FITS : LINE_MISPLACED;
    if (candidate.fit == LINE_FITS || match.fit == LINE_UNKNOWN) match = candidate;
  }
  return match;
}

/* Whether `next` may be the rest of `line`, and not a line of its own. */
static bool may_continue(struct slice line, struct slice next) {
  static const char *const peaks[] = {"(peak=", "(at", NULL};
  static const char *const own_openings[] = {"(", "[0x", "- ", "-\t", "from [", NULL};
  if (slice_is_empty(next) || slice_length(next) > LONGEST_WRAPPED_LINE) return false;
  if (starts_with(next, "(reserved=")) return !slice_find(line, "(") && *line.start != '[';
  return starts_with_any(next, peaks) || !starts_with_any(next, own_openings);
}

static bool is_whole_frame(struct slice text) {
  struct parsed_frame frame;
  return take_frame(&text, &frame) && slice_is_empty(text) && ends_in_offset(frame.symbol) &&
         !slice_find(frame.library, " ");
}

/* Whether the lines up to `added`, joined as `text`, are one line that could not go on. */
static bool is_mended(const struct rows *rows, struct slice text, size_t added) {
  struct match match = match_line(rows, text, false);
  if (match.fit == LINE_UNKNOWN || match.text.end <= text.end - added) return false;
  if (match.is_frames) return is_whole_frame(text);
  nmt_row_kind kind = match.line.form->row;
  if (kind == NMT_ROW_REGION || kind == NMT_ROW_FILE_RANGE) return ends_with(text, " from");
  return kind != NMT_ROW_FILE && slice_is_empty(match.more);
}

static bool join_with(const char *joint, struct cursor *cursor, const struct rows *rows,
                      GStringChunk *storage) {
  g_autoptr(GString) joined = NULL;
  struct cursor ahead = *cursor;
  for (int wraps = 0; wraps < MOST_WRAPS; wraps++) {
    if (!next_line(&ahead) || !may_continue(cursor->text, ahead.text)) return false;
    if (!joined) joined = g_string_new_len(cursor->text.start, (gssize)slice_length(cursor->text));
    g_string_append(joined, joint);
    g_string_append_len(joined, ahead.text.start, (gssize)slice_length(ahead.text));
    if (!is_mended(rows, slice_of(joined), slice_length(ahead.text))) continue;
    const char *kept = g_string_chunk_insert_len(storage, joined->str, (gssize)joined->len);
    cursor->raw = cursor->text = (struct slice){kept, kept + joined->len};
    cursor->rest = ahead.rest;
    cursor->next_number = ahead.next_number;
    return true;
  }
  return false;
}

void join_wrapped_line(struct cursor *cursor, const struct rows *rows, GStringChunk *storage) {
  if (slice_length(cursor->text) > LONGEST_WRAPPED_LINE || !may_be_report_line(cursor->text))
    return;
  /* A terminal wraps inside words, and nothing tells whether a symbol had a blank there. */
  bool is_frame = starts_with(cursor->text, "[0x") && !slice_find(cursor->text, " - 0x");
  if (is_frame && slice_length(cursor->raw) == TERMINAL_COLUMNS && !ends_with(cursor->text, ","))
    return;
  struct cursor ahead = *cursor;
  if (!next_line(&ahead) || !may_continue(cursor->text, ahead.text)) return;
  if (is_whole_frame(cursor->text) && !starts_with(ahead.text, "in ")) return;
  if (!join_with(" ", cursor, rows, storage)) {
    if (match_line(rows, cursor->text, false).fit != LINE_UNKNOWN) return;
    if (!join_with("", cursor, rows, storage)) return;
  }
  /* What is mended so far may still lack its peak. */
  if (!is_frame) join_with(" ", cursor, rows, storage);
}
