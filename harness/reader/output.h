/* The ways to print readings that are not a release's own. */
#ifndef SCN_READER_OUTPUT_H
#define SCN_READER_OUTPUT_H

#include "reader/reader.h"

/* Categories by committed memory, largest first. */
void print_report_table(const struct reading *reading, FILE *out);

/* As docs/reading-reports.md describes it. Prints nothing if a figure is too large for JSON. */
bool print_report_json(const char *path, const struct reading *reading, FILE *out, GError **error);

/* The same for the reports of a log, one on each line, and each with its place in the log. */
bool print_json_lines(const char *path, const GPtrArray *readings, FILE *out, GError **error);

/* Each category's committed memory from the first report to the last, most growth first. */
void print_timeline(const GPtrArray *readings, FILE *out);

#endif
