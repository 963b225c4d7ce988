/* What a test can do through WhiteBox, and see in the report of a running JVM. */
#ifndef SCN_EXPORT_WHITEBOX_H
#define SCN_EXPORT_WHITEBOX_H

#include "language/verbs.h"

/* A figure of mtTest, the one tag that a JVM leaves to tests. */
struct test_figure {
  nmt_figure figure;
  nmt_row_kind row;
  nmt_field field;
  const char *pattern;        /* finds it in the Test section of a report in bytes */
  const char *change_pattern; /* finds its change in a diff; may be NULL */
};

/* NULL past the end. */
const struct test_figure *test_figure_at(size_t index);
/* NULL if no report of every release states it. */
const struct test_figure *test_figure_of(nmt_figure figure);

/* HotSpot's number for the tag, or -1 if that depends on the release. */
int fixed_tag_number(nmt_tag tag);
/* WhiteBox counts each arena's own object as a block of mtTest, of a size that is the build's. */
bool arenas_disturb(const struct scenario *scenario, const struct test_figure *figure);

/* For a verb that WhiteBox has: why a test cannot do this operation or see what it checks, or NULL.
 */
const char *whitebox_lacks(const struct scenario *scenario, const struct op *op);

#endif
