/* Whether a report adds up. */
#ifndef SCN_REPORT_TOTAL_H
#define SCN_REPORT_TOTAL_H

/* NULL if the categories have reserved what the Total line has, as far as rounding lets one tell,
 * or if the text has neither. Else says how they differ; the caller frees it. */
char *total_problem(const char *report);

#endif
