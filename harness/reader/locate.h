/* Finds the reports among other text. */
#ifndef SCN_READER_LOCATE_H
#define SCN_READER_LOCATE_H

#include "reader/lines.h"

struct location {
  struct slice text; /* from the start of the Total line to the next report's, or to the end */
  struct margins margins;
  guint start_line;       /* where `text` starts */
  guint first_line;       /* the heading, or `start_line` if the heading was left off */
  struct slice omissions; /* the line that announces them, or empty */
  guint omissions_line;
  struct slice time; /* or empty */
  guint pid;         /* from jcmd's line, or 0 */
  bool has_heading;
  bool is_lone_total; /* with no heading and no categories, as prose quotes one */
  bool is_fragment;   /* it has no Total line, and starts with some other */
  bool is_unreadable; /* that other is a category, but no release prints its figures so */
  bool double_spaced; /* every line end was doubled on the way here */
  bool follows_scn_heading;
  bool follows_other_text;
};

/* An array of struct location, one for each Total line. */
GArray *locate_reports(struct slice text);

/* Finds the first category, region or call site in a text that has no Total line. */
bool locate_fragment(struct slice text, struct location *location);

/* Sets an error that says what a text with no Total line is instead. */
void explain_absence(const char *path, const GString *text, GError **error);

bool is_report_heading(struct slice line);

#endif
