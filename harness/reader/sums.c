#include "reader/sums.h"

#include "reader/reader.h"

/* What can be large after Metaspace is Object Monitors, whose blocks are far smaller than this. */
enum { LARGE_BLOCK_BYTES = 512 };

static uint64_t plus(uint64_t a, uint64_t b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }

uint64_t rounding(const nmt_report *report, size_t parts) {
  return nmt_report_unit_bytes(report) == 1 ? 0 : (parts + 1) / 2;
}

static uint64_t gap(const nmt_report *report, uint64_t whole, uint64_t sum, size_t parts) {
  return minus(whole, sum) > rounding(report, parts) ? whole - sum : 0;
}

static uint64_t sum_of(const nmt_report *report, nmt_row_kind kind, nmt_field field) {
  uint64_t sum = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++)
    if (row->kind == kind) sum = plus(sum, amount_of(report, i, field));
  return sum;
}

static uint64_t mapped_in_categories(const nmt_report *report) {
  return plus(sum_of(report, NMT_ROW_MMAP, NMT_FIELD_RESERVED),
              sum_of(report, NMT_ROW_STACK, NMT_FIELD_RESERVED));
}

uint64_t missing_from_category(const nmt_report *report, size_t row) {
  uint64_t sum = 0;
  const nmt_row *line = NULL;
  for (size_t i = row + 1; (line = nmt_report_row(report, i)); i++) {
    if (!is_line_of_category(line->kind)) break;
    if (!is_part_of_category(line->kind)) continue;
    sum =
        plus(sum, amount_of(report, i, NMT_FIELD_RESERVED) + amount_of(report, i, NMT_FIELD_SIZE));
  }
  return gap(report, amount_of(report, row, NMT_FIELD_RESERVED), sum, SUMMANDS_OF_CATEGORY);
}

/* Releases that print it have the fix for JDK-8298992. */
static bool has_total_peak(const nmt_report *report) {
  return sum_of(report, NMT_ROW_TOTAL_MALLOC, NMT_FIELD_PEAK) > 0;
}

/* Whether categories after `last` cannot hold the `missing` part of the total. */
static bool ends_as_whole_reports_do(const nmt_report *report, nmt_tag last, uint64_t missing) {
  if (last == NMT_TAG_NONE) return true;
  if (has_total_peak(report)) return false;
  if (last == NMT_TAG_OBJECT_MONITOR) return true;
  if (last != NMT_TAG_METASPACE && last != NMT_TAG_STRING_DEDUP) return false;
  uint64_t all_blocks = sum_of(report, NMT_ROW_TOTAL_MALLOC, NMT_FIELD_COUNT);
  uint64_t blocks = minus(all_blocks, sum_of(report, NMT_ROW_MALLOC, NMT_FIELD_COUNT));
  return all_blocks > 0 && (double)missing * (double)nmt_report_unit_bytes(report) >=
                               (double)blocks * LARGE_BLOCK_BYTES;
}

static uint64_t sum_of_categories(const nmt_report *report, nmt_field field, bool is_jdk7) {
  bool thread_lacks_stacks = is_jdk7 && report_is_diff(report);
  return plus(sum_of(report, NMT_ROW_CATEGORY, field),
              thread_lacks_stacks ? sum_of(report, NMT_ROW_STACK, field) : 0);
}

struct missing_categories missing_from_summary(const nmt_report *report, bool is_jdk7) {
  struct missing_categories missing = {0};
  size_t parts = NMT_TAG_COUNT;
  nmt_tag last = NMT_TAG_TOTAL;
  bool has_mapped_lines = false, has_java_heap = false;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++) {
    has_mapped_lines |= row->kind == NMT_ROW_MMAP || row->kind == NMT_ROW_STACK;
    if (row->kind != NMT_ROW_CATEGORY) continue;
    last = NMT_TAG_TOTAL;
    parts += !nmt_tag_find(row->title, &last);
    has_java_heap |= last == NMT_TAG_JAVA_HEAP;
  }
  missing.reserved = gap(report, amount_of(report, 0, NMT_FIELD_RESERVED),
                         sum_of_categories(report, NMT_FIELD_RESERVED, is_jdk7), parts);
  uint64_t committed = minus(amount_of(report, 0, NMT_FIELD_COMMITTED),
                             sum_of_categories(report, NMT_FIELD_COMMITTED, is_jdk7));
  missing.is_most = missing.reserved / 3 > amount_of(report, 0, NMT_FIELD_RESERVED) / 4;
  missing.committed_too = committed > 0;
  missing.uncommitted = committed > 0 && gap(report, missing.reserved, committed, 2 * parts) > 0;
  missing.mapped = (has_mapped_lines || !has_java_heap) &&
                   gap(report, sum_of(report, NMT_ROW_TOTAL_MMAP, NMT_FIELD_RESERVED),
                       mapped_in_categories(report), parts) > 0;
  missing.may_have_raced =
      !has_total_peak(report) && !is_jdk7 &&
      (report_is_diff(report) || sum_of(report, NMT_ROW_TOTAL_MALLOC, NMT_FIELD_COUNT) > 0);
  missing.ends_as_whole_reports_do = ends_as_whole_reports_do(report, last, missing.reserved);
  return missing;
}

/* Sites are left out for being small, so only blocks of a unit or more on average must have one. */
static uint64_t largest_line_of_large_blocks(const nmt_report *report) {
  uint64_t largest = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++) {
    uint64_t size = amount_of(report, i, NMT_FIELD_SIZE),
             count = amount_of(report, i, NMT_FIELD_COUNT);
    if (row->kind == NMT_ROW_MALLOC && count > 0 && size > count) largest = MAX(largest, size);
  }
  return largest;
}

/* The sites of regions come last, and a region that shows has a site that shows. */
uint64_t missing_from_sites(const nmt_report *report) {
  uint64_t region_bytes = 0;
  size_t mmap_sites = 0, malloc_sites = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++) {
    if (row->kind == NMT_ROW_OMITTED_SITES) return 0;
    mmap_sites += row->kind == NMT_ROW_MMAP_SITE;
    malloc_sites += row->kind == NMT_ROW_MALLOC_SITE;
    if (row->kind == NMT_ROW_REGION)
      region_bytes = plus(region_bytes, minus(amount_of(report, i, NMT_FIELD_END),
                                              amount_of(report, i, NMT_FIELD_START)));
  }
  uint64_t mapped = MIN(region_bytes / nmt_report_unit_bytes(report), mapped_in_categories(report));
  if (mmap_sites + malloc_sites == 0) return MAX(mapped, largest_line_of_large_blocks(report));
  return gap(report, mapped, sum_of(report, NMT_ROW_MMAP_SITE, NMT_FIELD_RESERVED), mmap_sites);
}
