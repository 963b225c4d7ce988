/* The pieces of a report's line. Nothing here depends on a release's wording, only on the names of
 * tags, so it serves for a patched build too. */
#ifndef SCN_REPORT_SCAN_H
#define SCN_REPORT_SCAN_H

#include <glib.h>
#include <nmt/nmt.h>

struct number {
  long double value;
  guint64 unit_bytes; /* 0 if it names no unit */
  bool is_hex, is_signed;
};

/* A category has a dash or a tag before its first figure. A range starts with two addresses, and a
 * frame with one. */
enum line_shape { SHAPE_TEXT, SHAPE_FIGURES, SHAPE_CATEGORY, SHAPE_RANGE, SHAPE_FRAME };

static inline bool is_word_byte(char c) {
  return g_ascii_isalnum(c) || c == '_' || (guchar)c >= 0x80;
}
const char *word_end(const char *text);
bool starts_hex(const char *text);
bool starts_figure(const char *text);
/* Reads the figure that `text` starts with, and returns its end. */
const char *scan_figure(const char *text, struct number *number);
/* Of the longest name or title of a tag that `text` starts with, or 0. */
size_t length_of_tag(const char *text, bool with_titles, nmt_tag *found);
/* Of the line that `text` starts with. */
enum line_shape shape_of(const char *text);

#endif
