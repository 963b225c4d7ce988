/* Changes as text for a terminal, as JSON, and as one self-contained page for a browser. */
#ifndef SCN_COMPARE_PRINT_H
#define SCN_COMPARE_PRINT_H

#include "compare/changes.h"

/* `names` are those of the two sides. Returns whether it had room to name every scenario. */
bool print_changes(const struct changes *changes, const char *const names[SIDES]);
/* The decision of `scn bless --format-only`. NULL if `new` is shown to say what `old` says, or else
 * a line with the reason and the change that shows it. The caller frees it. `old` may be NULL. */
char *format_only_refusal(const GString *old, const GString *new);

void print_changes_as_json(const struct changes *changes, const char *const names[SIDES]);
/* The caller frees it. */
GString *changes_as_html(const struct changes *changes, const char *const names[SIDES]);

/* Such as "3 of 40 transcripts differ, in 2 ways. No figure changed its value." The caller frees
 * it. */
char *changes_summary(const struct changes *changes);
/* A line each for those that came, went and were renamed, or "". The caller frees it. */
char *terms_summary(const struct changes *changes, enum term_kind kind);
/* Such as "Skipped 2 scenarios that ...", or NULL if there are none. The caller frees it. */
char *omissions_summary(const struct changes *changes, enum omission omission);
/* With a sign for each space, tab and line end. The caller frees it. */
char *with_visible_blanks(const char *text);

#endif
