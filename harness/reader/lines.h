/* Steps through the lines of a text, without what a log or a quotation put around each. */
#ifndef SCN_READER_LINES_H
#define SCN_READER_LINES_H

#include "reader/slice.h"

/* What surrounds the Total line of a report, and so its other lines. */
struct margins {
  struct slice prefix;
  char closer; /* the quotation mark or bar that ends the text of a line, or NUL */
};

/* Copy it to look ahead. */
struct cursor {
  struct margins margins;
  struct slice rest; /* after the present line */
  guint next_number;

  struct slice raw;
  struct slice text; /* without margins and outer blanks */
  guint number;
  guint blanks_before; /* lines, since the last with text */
  bool has_prefix;
};

/* Both are false at the end of the text. */
bool next_line(struct cursor *cursor);
bool next_line_with_text(struct cursor *cursor);

/* Whether the text ends in the present line, with no line end. */
static inline bool is_unfinished(const struct cursor *cursor) {
  return cursor->raw.end == cursor->rest.end;
}

/* Undoes what browsers, mail, Markdown and loggers do to a report's characters. A line end that was
 * written as an escape or a tag becomes "\r", so that lines keep the numbers that they have in the
 * file. */
void undo_typesetting(GString *text);

/* The text of a line. In its prefix, words with digits and the names of dates may differ. */
struct slice without_margins(struct slice line, struct margins margins);

/* The first time of day in a line, with its date, or a JVM's uptime. Empty if there is none. */
struct slice find_time(struct slice line);

#endif
