/* Says what a line is to the report that is being read. */
#ifndef SCN_READER_MATCH_H
#define SCN_READER_MATCH_H

#include "reader/lines.h"
#include "reader/rows.h"

enum fit {
  LINE_FITS,
  LINE_MISPLACED, /* a report has such lines, but not here */
  LINE_UNKNOWN
};

struct match {
  enum fit fit;
  bool is_frames; /* then `line` is not set */
  struct parsed_line line;
  struct slice text;   /* what matched */
  struct slice more;   /* further lines of the report, where the line ends between them were lost */
  struct slice remark; /* or else this may follow */
  const char *reached; /* where an unknown line left the last form that it followed */
};

/* `after_gap` says that a blank line precedes the text. */
struct match match_line(const struct rows *rows, struct slice text, bool after_gap);

/* If mail or a terminal wrapped the present line, makes it whole in `storage` and steps over the
 * rest of it. */
void join_wrapped_line(struct cursor *cursor, const struct rows *rows, GStringChunk *storage);

/* The first byte that is no printable UTF-8, or NULL. */
const char *find_bad_byte(struct slice text);

/* asides.c */
/* An arrow, a comment's mark or a numbered callout. */
bool starts_with_remark_sign(struct slice text);

/* Whether `tail`, which follows the figures of `line`, is a remark and holds none of them. */
bool is_remark(struct slice line, struct slice tail);

/* An author's mark for lines left out, such as "..." or "[snip]". */
bool is_elision(struct slice line);

/* The start or end of a block of code in Markdown or Jira. */
bool is_fence(struct slice line);

/* Whether a line that no release prints is a damaged one of a report. `is_unfinished` says that the
 * text ends in it. */
bool resembles_report_line(struct slice line, bool is_unfinished);

/* Whether any part of it reads like a report's figures. */
bool mentions_figures(struct slice text);

#endif
