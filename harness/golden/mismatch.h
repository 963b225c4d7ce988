/* Two outcomes that should have been the same. */
#ifndef SCN_GOLDEN_MISMATCH_H
#define SCN_GOLDEN_MISMATCH_H

#include "replay/outcome_text.h"

struct mismatch {
  const char *expected_label, *actual_label;
  const struct outcome *expected, *actual;
  enum outcome_part part;
};

/* For each section that differs: the scenario's line, and a unified diff in which tabs and
 * trailing blanks show. */
void append_mismatch(GString *text, const struct scenario *scenario,
                     const struct mismatch *mismatch);

/* The same for mismatches that are alike: the first line that differs, without its figures. */
char *mismatch_kind(const struct mismatch *mismatch);

#endif
