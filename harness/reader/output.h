/* The two ways to print a reading that are not a release's own. */
#ifndef SCN_READER_OUTPUT_H
#define SCN_READER_OUTPUT_H

#include "reader/reader.h"

/* Categories by committed memory, largest first. */
void print_report_table(const struct reading *reading, FILE *out);

/* As docs/reading-reports.md describes it. Prints nothing if a figure is too large for JSON. */
bool print_report_json(const char *path, const struct reading *reading, FILE *out, GError **error);

#endif
