/* What a report's figures say about lines that it should have. A text that was cut between two
 * lines gives itself away only here. */
#ifndef SCN_READER_SUMS_H
#define SCN_READER_SUMS_H

#include <nmt/nmt.h>

/* malloc, mmap, arena, and one of stack and tracking overhead. */
enum { SUMMANDS_OF_CATEGORY = 4 };

static inline uint64_t minus(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

/* How far a sum may be from its parts: it and each part may be off by half a unit. */
uint64_t rounding(const nmt_report *report, size_t parts);

/* Each amount below is in the report's unit, and is 0 where rounding can explain the gap. */

/* What the category at `row` has reserved beyond its own lines. */
uint64_t missing_from_category(const nmt_report *report, size_t row);

struct missing_categories {
  uint64_t reserved;   /* by the Total line */
  bool committed_too;  /* however little */
  bool mapped;         /* by the total of mmap, where the report has one */
  bool uncommitted;    /* some of it is, so it is not all malloc's */
  bool is_most;        /* over three quarters of the total, which is too much for a race */
  bool may_have_raced; /* its release takes the total of malloc apart from the categories */
  bool ends_as_whole_reports_do;
};

struct missing_categories missing_from_summary(const nmt_report *report, bool is_jdk7);

/* What a detail report has reserved or allocated that is at none of its call sites. */
uint64_t missing_from_sites(const nmt_report *report);

#endif
