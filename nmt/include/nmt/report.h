/* Reports. Most programs need only nmt_baseline and nmt_print_report.
 *
 * A report is a list of rows whose values are already rounded to its unit. It can also be filled
 * by hand, so that a parsed report prints in any release's format. One thread at a time may change
 * a report. */
#ifndef NMT_REPORT_H
#define NMT_REPORT_H

#include <nmt/profile.h>

typedef enum nmt_report_kind {
  NMT_REPORT_SUMMARY,
  NMT_REPORT_DETAIL,
  NMT_REPORT_SUMMARY_DIFF,
  NMT_REPORT_DETAIL_DIFF
} nmt_report_kind;

/* jcmd's word, such as "summary.diff", or NULL for a value that is no kind. */
NMT_API const char *nmt_report_kind_name(nmt_report_kind kind);

/* Remembers the present state for the diff reports. */
NMT_API nmt_status nmt_baseline(nmt_tracker *tracker);

/* Answers as `jcmd VM.native_memory KIND scale=SCALE` does; a NULL scale is "KB". With
 * NMT_ERR_TRACKING_OFF, _BAD_SCALE, _NO_DETAIL or _NO_BASELINE it has printed jcmd's reply. */
NMT_API nmt_status nmt_print_report(nmt_tracker *tracker, nmt_report_kind kind, const char *scale,
                                    nmt_sink sink);

/* What -XX:+PrintNMTStatistics prints at exit: the report of the tracker's level. */
NMT_API nmt_status nmt_print_exit_report(nmt_tracker *tracker, nmt_sink sink);

typedef struct nmt_report nmt_report;

/* Rows come in this order. An indented kind belongs to the unindented row before it. */
typedef enum nmt_row_kind {
  NMT_ROW_TOTAL,        /* reserved, committed */
  NMT_ROW_TOTAL_MALLOC, /* size, count, peak, peak count */
  NMT_ROW_TOTAL_MMAP,   /* reserved, committed */
  NMT_ROW_CATEGORY,     /* reserved, committed, readonly */
  NMT_ROW_CLASSES,      /*   count */
  NMT_ROW_CLASS_KINDS,  /*   instance classes, array classes */
  NMT_ROW_THREADS,      /*   count */
  NMT_ROW_STACK,        /*   reserved, committed, peak */
  NMT_ROW_MALLOC,       /*   size, count, and at peak or peak and peak count */
  NMT_ROW_MMAP,         /*   reserved, committed, and at peak or peak */
  NMT_ROW_ARENA,        /*   as malloc */
  NMT_ROW_OVERHEAD,     /*   size */
  NMT_ROW_METADATA,     /*   reserved, committed, used, free, waste, waste share */
  NMT_ROW_CLASS_SPACE,  /*   as metadata */
  NMT_ROW_REGION,       /* start, end, size, all committed */
  NMT_ROW_COMMITTED,    /*   start, end, size */
  NMT_ROW_FILE,         /* its title only */
  NMT_ROW_FILE_RANGE,   /*   start, end, size */
  NMT_ROW_MALLOC_SITE,  /* as malloc */
  NMT_ROW_MMAP_SITE,    /* reserved, committed */
  NMT_ROW_OMITTED_SITES /* count */
} nmt_row_kind;

typedef enum nmt_field {
  /* In the report's unit. */
  NMT_FIELD_RESERVED,
  NMT_FIELD_COMMITTED,
  NMT_FIELD_SIZE,
  NMT_FIELD_PEAK,
  NMT_FIELD_READONLY,
  NMT_FIELD_USED,
  NMT_FIELD_FREE,
  NMT_FIELD_WASTE,
  /* Plain numbers. */
  NMT_FIELD_COUNT,
  NMT_FIELD_PEAK_COUNT,
  NMT_FIELD_INSTANCE_CLASSES,
  NMT_FIELD_ARRAY_CLASSES,
  NMT_FIELD_WASTE_SHARE, /* in hundredths of a percent */
  NMT_FIELD_START,
  NMT_FIELD_END,
  /* True by being there. */
  NMT_FIELD_AT_PEAK,
  NMT_FIELD_ALL_COMMITTED
} nmt_field;

/* The library owns these three structs, and they last until the report next changes. */
typedef struct nmt_value {
  nmt_field field;
  uint64_t amount;
  int64_t change; /* since the baseline */
} nmt_value;

typedef struct nmt_frame {
  uintptr_t address;
  const char *symbol;  /* "name+0x1f", or empty */
  const char *library; /* or empty */
} nmt_frame;

typedef struct nmt_row {
  nmt_row_kind kind;
  const char *title; /* of the row's tag or file, or empty */
} nmt_row;

/* The report that nmt_print_report would print. Destroy it before its tracker's allocator goes. */
NMT_API nmt_status nmt_report_take(nmt_tracker *tracker, nmt_report_kind kind, const char *scale,
                                   nmt_report **report);
/* An empty report. `unit_bytes` is 1, or 1024 to the power of 1, 2 or 3. */
NMT_API nmt_status nmt_report_create(nmt_report_kind kind, size_t unit_bytes, nmt_report **report);
/* Accepts NULL. */
NMT_API void nmt_report_destroy(nmt_report *report);

/* For a reader that learns the kind only from a later line. */
NMT_API nmt_status nmt_report_set_kind(nmt_report *report, nmt_report_kind kind);
/* Strings are copied, and NULL is empty. Values and frames go to the last row. */
NMT_API nmt_status nmt_report_add_row(nmt_report *report, nmt_row_kind kind, const char *title);
NMT_API nmt_status nmt_report_add_value(nmt_report *report, nmt_field field, uint64_t amount,
                                        int64_t change);
NMT_API nmt_status nmt_report_add_frame(nmt_report *report, uintptr_t address, const char *symbol,
                                        const char *library);

NMT_API nmt_report_kind nmt_report_get_kind(const nmt_report *report);
NMT_API size_t nmt_report_unit_bytes(const nmt_report *report);
/* Each returns NULL where there is no such row, value or frame. */
NMT_API const nmt_row *nmt_report_row(const nmt_report *report, size_t row);
NMT_API const nmt_value *nmt_report_value(const nmt_report *report, size_t row, nmt_field field);
NMT_API const nmt_frame *nmt_report_frame(const nmt_report *report, size_t row, size_t frame);

/* Prints in the profile's wording and order. What the report lacks is left out, and so is what
 * the profile's release would not show. */
NMT_API void nmt_report_render(const nmt_report *report, const nmt_profile *profile, nmt_sink sink);

#endif
