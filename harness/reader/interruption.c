#include "reader/match.h"
#include "reader/sums.h"
#include "reader/walk.h"

enum { LOG_PREFIX_COLUMNS = 60 };

/* The lines between one of a report and the next that could be. */
struct interruption {
  struct cursor next; /* the line after them */
  struct match match; /* of that line; unknown at the end of the text */
  struct line_count lines;
  struct cursor damaged; /* the first that looks like a report's; its number is 0 if none does */
  guint elision;         /* the line of the first, or 0 */
  bool opens_with_damage, opens_with_elision; /* before any prose or fence */
  bool has_prose, has_fence, has_blank_line;
};

/* Another writer's line in the same log, or a reply between quoted lines. */
static bool is_from_elsewhere(const struct walk *walk, const struct cursor *line) {
  bool lacks_prefix = !line->has_prefix && walk->is_prefixed;
  return lacks_prefix || !slice_is_empty(find_time(slice_front(line->text, LOG_PREFIX_COLUMNS)));
}

/* Whether a line of the report may be in it, under another prefix or with other text. */
static bool may_hold_report_line(const struct walk *walk, struct slice text) {
  static const char *const of_summary[] = {"(reserved=", "(malloc=", "(mmap: ", "(arena=", NULL};
  if (walk->rows.section >= SECTION_MAP) return mentions_figures(text);
  return walk->pass != PASS_ACROSS_BLOCKS && contains_any(text, of_summary);
}

static void classify(const struct walk *walk, struct interruption *found) {
  const struct cursor *line = &found->next;
  bool is_opening = !found->has_prose && !found->has_fence;
  bool is_damaged = resembles_report_line(line->text, is_unfinished(line));
  count_line(&found->lines, line->number);
  if (is_fence(line->text)) {
    found->has_fence = true;
  } else if (!is_damaged && is_elision(line->text)) {
    if (!found->elision) found->elision = line->number;
    found->opens_with_elision |= is_opening;
  } else if (is_damaged) {
    found->opens_with_damage |= found->lines.count == 1;
  } else if (!found->has_prose && !is_from_elsewhere(walk, line)) {
    found->has_prose = true;
  }
  if (!found->damaged.number && (is_damaged || may_hold_report_line(walk, line->text)))
    found->damaged = *line;
}

static struct interruption survey(const struct walk *walk) {
  struct interruption found = {.next = walk->cursor,
                               .match.fit = LINE_UNKNOWN,
                               .has_blank_line = is_after_gap(walk, &walk->cursor)};
  guint blanks = walk->cursor.blanks_before;
  while (found.match.fit == LINE_UNKNOWN) {
    classify(walk, &found);
    if (!next_line_with_text(&found.next)) break;
    found.has_blank_line |= is_after_gap(walk, &found.next);
    blanks = found.next.blanks_before = MAX(blanks, found.next.blanks_before);
    join_wrapped_line(&found.next, &walk->rows, walk->joined_lines);
    found.match = match_at(walk, &found.next);
  }
  return found;
}

static bool is_category(const struct match *match) {
  return !match->is_frames && match->line.form->row == NMT_ROW_CATEGORY;
}

static bool starts_map(const struct match *match) {
  return !match->is_frames && match->line.form->row == NMT_ROW_REGION &&
         match->line.form->role == LINE_STARTS_SECTION;
}

static bool total_has_room_for(const struct walk *walk, const struct parsed_line *category) {
  const nmt_report *report = walk->rows.report;
  if (!report || !report_has_total(report)) return false;
  uint64_t slack = rounding(report, g_hash_table_size(walk->category_names) + 1);
  return minus(category->values[0].amount, slack) <= walk->rest_of_total;
}

bool is_stray_category(const struct walk *walk, const struct match *match) {
  if (!is_category(match)) return false;
  const struct parsed_line *line = &match->line;
  g_autofree char *name = slice_dup(line->title);
  if (g_hash_table_contains(walk->category_names, name)) return true;
  if (line->is_known_category) return false;
  /* Prose can look like a category with a new name. */
  if (line->form->lacks_dash && !walk->has_lost_dashes) return true;
  return (line->form->lacks_dash || !slice_is_empty(match->remark)) &&
         !total_has_room_for(walk, line);
}

/* Whether the figures so far leave room for the line after the interruption. */
static bool summary_resumes(const struct walk *walk, const struct interruption *found) {
  const struct match *match = &found->match;
  if (match->fit != LINE_FITS || match->is_frames) return false;
  nmt_row_kind kind = match->line.form->row;
  if (is_category(match)) return total_has_room_for(walk, &match->line);
  if (starts_map(match)) return walk->pass != PASS_WHOLE;
  if (!is_line_of_category(kind)) return !is_site(kind) && !walk->rows.is_broken;
  uint64_t slack = rounding(walk->rows.report, SUMMANDS_OF_CATEGORY);
  if (is_part_of_category(kind) &&
      minus(match->line.values[0].amount, slack) > walk->rest_of_category)
    return false;
  bool is_awaited = walk->rest_of_category > slack &&
                    (walk->has_category_lines || g_hash_table_size(walk->category_names) == 1);
  return !found->has_blank_line || is_awaited || rows_awaited(&walk->rows);
}

static bool ends_report(const struct walk *walk, const struct interruption *found) {
  if (found->match.fit == LINE_UNKNOWN || walk->rows.section == SECTION_END) return true;
  if (found->has_fence && walk->pass != PASS_ACROSS_BLOCKS) return true;
  if (is_stray_category(walk, &found->match)) return true;
  if (!walk->rows.report) return false;
  bool is_log = !found->has_prose && !found->has_fence;
  if (is_log && (found->damaged.number || found->elision)) return false;
  if (is_log && found->match.fit == LINE_FITS) return false;
  if (walk->rows.section >= SECTION_MAP) return is_category(&found->match) || is_whole_detail(walk);
  bool resumes_after_cut =
      found->elision && is_category(&found->match) && total_has_room_for(walk, &found->match.line);
  return !resumes_after_cut && !summary_resumes(walk, found);
}

/* An author may put a list or a sum under a report, and its lines may start with "-" or "malloc:"
 * too. If the report already adds up, such a line is no damaged part of it. */
static bool is_comment_on_report(const struct walk *walk) {
  const struct cursor *line = &walk->cursor;
  if (walk->rows.section == SECTION_END) return true;
  return is_after_gap(walk, line) && *line->text.start != '[' && *line->text.start != 'V' &&
         match_at(walk, line).reached < line->text.end && is_exact_summary(walk);
}

bool is_lone_quotation(const struct walk *walk) {
  struct cursor next = walk->cursor;
  return is_after_gap(walk, &walk->cursor) && is_exact_summary(walk) &&
         !(next_line_with_text(&next) && match_at(walk, &next).fit != LINE_UNKNOWN);
}

static enum progress end_report(struct walk *walk, const struct interruption *found) {
  walk->text_follows = true;
  if (found->opens_with_elision) walk->trailing_elision = found->elision;
  if (found->match.fit != LINE_UNKNOWN) {
    walk->unread_line = found->next.number;
    walk->unread_map = starts_map(&found->match);
  }
  if (!found->opens_with_damage || is_comment_on_report(walk)) return WALK_END;
  return lose_line(walk, &walk->cursor) ? WALK_END : WALK_FAIL;
}

/* False if the pass cannot go on. */
static bool account_for(struct walk *walk, const struct interruption *found) {
  /* The sums of a summary show whether prose took the place of lines. Nothing else has any. */
  bool may_hide_lines = found->has_prose && walk->rows.section >= SECTION_MAP;
  if (!found->elision && !found->damaged.number && !may_hide_lines) {
    if (walk->other_lines.count == 0) walk->other_lines.first_line = found->lines.first_line;
    walk->other_lines.count += found->lines.count;
    return true;
  }
  bool goes_on = found->elision          ? lose_at_elision(walk, found->elision)
                 : found->damaged.number ? lose_line(walk, &found->damaged)
                                         : lose_line(walk, &walk->cursor);
  if (found->has_blank_line) rows_drop_frames(&walk->rows);
  walk->rows.is_broken = true;
  return goes_on;
}

enum progress cross_interruption(struct walk *walk) {
  struct interruption found = survey(walk);
  if (ends_report(walk, &found)) return end_report(walk, &found);
  if (!account_for(walk, &found)) return WALK_FAIL;
  /* Blank lines around a remark must not make a diff's line a call site. */
  if (found.has_prose && walk->rest_of_category > 0 && walk->rows.section < SECTION_MAP)
    found.next.blanks_before = 0;
  walk->cursor = found.next;
  return WALK_ON;
}
