#include "reader/sums.h"

#include "reader/reader.h"

/* malloc, mmap, arena, and one of stack and tracking overhead. */
enum { SUMMANDS_OF_CATEGORY = 4 };

static uint64_t plus(uint64_t a, uint64_t b) { return a > UINT64_MAX - b ? UINT64_MAX : a + b; }
static uint64_t minus(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

/* The whole and each part, shown or not, may be off by half a unit. */
static uint64_t rounding(const nmt_report *report, size_t parts) {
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
    if (line->kind <= NMT_ROW_CATEGORY || line->kind >= NMT_ROW_METADATA) break;
    sum =
        plus(sum, amount_of(report, i, NMT_FIELD_RESERVED) + amount_of(report, i, NMT_FIELD_SIZE));
  }
  return gap(report, amount_of(report, row, NMT_FIELD_RESERVED), sum, SUMMANDS_OF_CATEGORY);
}

struct missing_categories missing_from_summary(const nmt_report *report) {
  struct missing_categories missing = {0};
  size_t parts = NMT_TAG_COUNT;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++) {
    if (row->kind != NMT_ROW_CATEGORY) continue;
    nmt_tag tag = NMT_TAG_TOTAL;
    parts += !nmt_tag_find(row->title, &tag);
    missing.has_java_heap |= tag == NMT_TAG_JAVA_HEAP;
    missing.ends_in_last_tag = tag == NMT_TAG_NONE || tag == NMT_TAG_COUNT - 1;
  }
  missing.reserved = gap(report, amount_of(report, 0, NMT_FIELD_RESERVED),
                         sum_of(report, NMT_ROW_CATEGORY, NMT_FIELD_RESERVED), parts);
  missing.mapped = gap(report, sum_of(report, NMT_ROW_TOTAL_MMAP, NMT_FIELD_RESERVED),
                       mapped_in_categories(report), parts);
  missing.committed_too = amount_of(report, 0, NMT_FIELD_COMMITTED) >
                          sum_of(report, NMT_ROW_CATEGORY, NMT_FIELD_COMMITTED);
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
