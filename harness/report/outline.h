/* A report's text, cut into its parts. It goes by content before layout, as a change of format may
 * take away blank lines or indentation. */
#ifndef SCN_REPORT_OUTLINE_H
#define SCN_REPORT_OUTLINE_H

#include "report/scan.h"

/* A line that is not blank. Where a release prints a stack on one line, each frame is one. */
struct outline_line {
  const char *text, *end;
  const char *next; /* past its line end and the blank lines after it */
  enum line_shape shape;
};

/* A category with its lines, a range with its stack, a call site, or any other single line. */
struct block {
  struct block *partner; /* in a report that this one is compared with */
  const struct block *next;
  guint index;
  enum line_shape shape; /* of its first line */
  const char *text, *end;
  const char *lead; /* its first line that is no frame, or else its first */
};

struct outline_line outline_line_at(const char *text);
/* Of struct block, which point into `text`. There is one at least. */
GPtrArray *outline_of(const char *text);

/* total.c */
/* NULL if the categories have reserved what the Total line has, as far as rounding lets one tell,
 * or if the text has neither. Else says how they differ; the caller frees it. */
char *total_problem(const char *report);

#endif
