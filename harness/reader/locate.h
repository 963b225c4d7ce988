/* Finds a report among other text, and takes off what a log or a quotation put before its lines. */
#ifndef SCN_READER_LOCATE_H
#define SCN_READER_LOCATE_H

#include "reader/slice.h"

struct location {
  struct slice rest;   /* from the start of the Total line to the end of the text */
  struct slice prefix; /* what stands before the word Total */
  guint total_line;
  guint first_line;       /* the heading, or the Total line if the heading was left off */
  struct slice omissions; /* the line that announces them, or empty */
  guint omissions_line;
  bool double_spaced; /* every line end was doubled on the way here */
  bool follows_pid;   /* so jcmd printed it */
  bool follows_scn_heading;
  bool follows_other_text;
};

/* Undoes what browsers, word processors and coloured logs do to text: no-break spaces, en dashes
 * and colour codes. */
void undo_typesetting(GString *text);

/* The error says what the text is instead, if it is something else that NMT prints. */
bool locate_report(const char *path, const GString *text, struct location *location,
                   GError **error);

/* The line without a prefix shaped like `prefix`, whose numbers may differ. */
struct slice without_prefix(struct slice line, struct slice prefix);

bool is_report_heading(struct slice line);

#endif
