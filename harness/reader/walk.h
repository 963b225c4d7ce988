/* One pass over the lines of one report. */
#ifndef SCN_READER_WALK_H
#define SCN_READER_WALK_H

#include "reader/locate.h"
#include "reader/match.h"
#include "reader/reader.h"

enum pass {
  PASS_WHOLE,         /* up to the first fence, and nothing may be missing */
  PASS_ACROSS_BLOCKS, /* for a report that an article shows piece by piece */
  PASS_PARTIAL        /* what is missing is a gap, not an error */
};

struct walk {
  const char *path;
  const struct location *location;
  enum pass pass;
  GError *error;
  struct reading *reading;
  struct rows rows;
  struct cursor cursor;
  GStringChunk *joined_lines;

  GHashTable *category_names;
  uint64_t rest_of_total;    /* reserved, and in no category so far */
  uint64_t rest_of_category; /* reserved by the last, and on none of its lines so far */
  bool has_category_lines, has_lost_dashes;
  bool is_prefixed; /* the last line had the prefix, which may also be on the first alone */
  bool gap_after_total, has_plain_marks; /* which tell a diff without changes from a summary */

  guint last_line; /* of the report so far */
  struct line_count {
    guint first_line, count;
  } remarks, other_lines, orphans;
  bool text_follows;
  guint trailing_elision; /* the line of one that follows the report, or 0 */
  guint unread_line;      /* the first after the report that could be a report's, or 0 */
  bool unread_map;        /* that line starts a memory map */
};

/* Sets `walk->reading`, which the caller frees, or `walk->error`. The caller sets the members
 * before those two and zeroes the rest. */
bool walk_report(struct walk *walk);

/* Reports that lines are missing or unreadable here. True if the pass goes on without them. */
G_GNUC_PRINTF(4, 5) bool lose(struct walk *walk, guint line, glong column, const char *format, ...);
/* The same for the line at `cursor`, which does not fit. */
bool lose_line(struct walk *walk, const struct cursor *cursor);

bool lose_at_elision(struct walk *walk, guint line);

G_GNUC_PRINTF(3, 4) void add_note(struct walk *walk, guint line, const char *format, ...);

static inline void count_line(struct line_count *lines, guint line) {
  if (lines->count++ == 0) lines->first_line = line;
}

static inline bool is_after_gap(const struct walk *walk, const struct cursor *cursor) {
  return cursor->blanks_before > (walk->location->double_spaced ? 1 : 0);
}

static inline struct match match_at(const struct walk *walk, const struct cursor *cursor) {
  return match_line(&walk->rows, cursor->text, is_after_gap(walk, cursor));
}

/* interruption.c decides whether other text ends a report, interrupts it, or stands for lines left
 * out. */

enum progress { WALK_ON, WALK_END, WALK_FAIL };

/* The cursor is at an unknown line. With WALK_ON it has moved to the next line of the report. */
enum progress cross_interruption(struct walk *walk);

/* Whether the match is a category that this report cannot have, and so quotes another. */
bool is_stray_category(const struct walk *walk, const struct match *match);

/* Whether the misplaced line at the cursor stands by itself under a summary that adds up. */
bool is_lone_quotation(const struct walk *walk);

/* whole.c judges by its sums whether a report is whole. */

/* At the end of a walk. What is missing goes to lose(), and other gaps in the sums are notes. */
bool check_whole(struct walk *walk);

/* Whether the lines so far are a detail report that lacks nothing. */
bool is_whole_detail(const struct walk *walk);

/* Whether they are a summary whose categories leave no room for another. */
bool is_exact_summary(const struct walk *walk);

#endif
