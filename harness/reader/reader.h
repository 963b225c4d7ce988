/* Turns the text that a JVM printed back into a report. */
#ifndef SCN_READER_READER_H
#define SCN_READER_READER_H

#include <glib.h>
#include <nmt/nmt.h>

enum { LARGEST_REPORT_MEGABYTES = 128 };

/* A line of the report that is not blank. */
struct source_line {
  guint number;
  guint32 wording; /* see wording_hash */
};

struct reading {
  nmt_report *report;
  GPtrArray *notes;     /* for standard error: lines left out, and sums that do not add up */
  GArray *lines;        /* of struct source_line */
  guint oversized_line; /* the first with a figure past 2^63 - 1 once in bytes, or 0 */
};

/* Reads the first report in `text`, whose lines end in "\n". It may change `text`, and keeps no
 * pointer into it. `path` is for messages. */
struct reading *read_report(const char *path, GString *text, GError **error);
void reading_free(struct reading *reading);

typedef struct reading reading_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reading_t, reading_free)

/* Zero where the row lacks the field. */
static inline uint64_t amount_of(const nmt_report *report, size_t row, nmt_field field) {
  const nmt_value *value = nmt_report_value(report, row, field);
  return value ? value->amount : 0;
}

static inline bool field_is_size(nmt_field field) { return field < NMT_FIELD_COUNT; }

static inline bool report_is_diff(const nmt_report *report) {
  nmt_report_kind kind = nmt_report_get_kind(report);
  return kind == NMT_REPORT_SUMMARY_DIFF || kind == NMT_REPORT_DETAIL_DIFF;
}

#endif
