/* What a report's figures say about lines that it should have. A text that was cut between two
 * lines gives itself away only here. */
#ifndef SCN_READER_SUMS_H
#define SCN_READER_SUMS_H

#include <nmt/nmt.h>

/* Each amount is in the report's unit, and is 0 where rounding can explain the gap. */

/* What the category at `row` has reserved beyond its own lines. */
uint64_t missing_from_category(const nmt_report *report, size_t row);

struct missing_categories {
  uint64_t reserved;  /* by the Total line */
  uint64_t mapped;    /* by the total of mmap, where the report has one */
  bool committed_too; /* however little */
  bool has_java_heap; /* as a running JVM's report does */
  bool ends_in_last_tag;
};

struct missing_categories missing_from_summary(const nmt_report *report);

/* What a detail report has reserved or allocated that is at none of its call sites. */
uint64_t missing_from_sites(const nmt_report *report);

#endif
