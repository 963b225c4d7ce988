/* Puts parsed lines together into a report, in the order that reports have. */
#ifndef SCN_READER_ROWS_H
#define SCN_READER_ROWS_H

#include "reader/grammar.h"

/* The part of a report that is being read, named by its first kind of row. */
enum section {
  SECTION_TOTALS = NMT_ROW_TOTAL,
  SECTION_CATEGORIES = NMT_ROW_CATEGORY,
  SECTION_MAP = NMT_ROW_REGION,
  SECTION_FILES = NMT_ROW_FILE,
  SECTION_SITES = NMT_ROW_MALLOC_SITE,
  SECTION_END = NMT_ROW_OMITTED_SITES
};

/* All zeros is a report without rows. */
struct rows {
  nmt_report *report; /* NULL until the first row gives the unit */
  size_t count;
  enum section section;
  enum seen_in seen_in;
  unsigned kinds_seen; /* a bit for each, since the start or the last category */
  bool is_broken;      /* lines are missing since the last row, or before the first */
  bool is_jdk7;
  uint64_t region_start, region_end; /* of the last region */
  GArray *site_frames;               /* of struct parsed_frame: they come before their row */
};

/* Whether a line of this form can come next. `after_gap` says that a blank line precedes it. */
bool rows_accept(const struct rows *rows, const struct parsed_line *line, bool after_gap);
void rows_add(struct rows *rows, const struct parsed_line *line);

bool rows_accept_frame(const struct rows *rows);
void rows_add_frame(struct rows *rows, const struct parsed_frame *frame);
/* Forgets the frames that wait for their site. */
void rows_drop_frames(struct rows *rows);

/* What must still come before the report can end, or NULL. */
const char *rows_awaited(const struct rows *rows);

#endif
