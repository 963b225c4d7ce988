/* Whether two reports say the same. The rest of this folder guesses which line stands for which, to
 * name changes well. This does not guess: it says yes only where it can show it. */
#ifndef SCN_COMPARE_MEANING_H
#define SCN_COMPARE_MEANING_H

#include "compare/changes.h"

/* Takes two outlines. If it is false, `lines` gets the start of a line of each that the other does
 * not say, or NULL. */
bool same_meaning(const GPtrArray *old, const GPtrArray *new, const char *lines[SIDES]);

#endif
