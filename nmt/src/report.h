/* The second step of reporting: the rows that will be shown, at a scale. */
#ifndef NMT_SRC_REPORT_H
#define NMT_SRC_REPORT_H

#include "allocator.h"

#include <nmt/report.h>

struct report_row {
  nmt_row row;
  size_t first_value, first_frame; /* its own end where the next row's start */
};

struct nmt_report {
  nmt_allocator allocator;
  nmt_report_kind kind;
  size_t unit_bytes;
  struct array rows, values, frames;
  struct string_page *strings;
};

static inline bool is_diff(nmt_report_kind kind) {
  return kind == NMT_REPORT_SUMMARY_DIFF || kind == NMT_REPORT_DETAIL_DIFF;
}

static inline bool is_detail(nmt_report_kind kind) {
  return kind == NMT_REPORT_DETAIL || kind == NMT_REPORT_DETAIL_DIFF;
}

static inline bool is_size_field(nmt_field field) { return field <= NMT_FIELD_WASTE; }

nmt_status nmti_report_create(const nmt_allocator *allocator, nmt_report_kind kind,
                              size_t unit_bytes, nmt_report **report);

/* Adds a frame whose strings the report already owns. */
nmt_status nmti_report_repeat_frame(nmt_report *report, nmt_frame frame);

#endif
