/* Guesses which parts of a report stand for which of another, so that changes can be named.
 *
 * Partners are chosen by what things are called and where they stand, and by their values only as
 * a last resort. Otherwise two figures that swapped places would pass for two lines that did. */
#ifndef SCN_COMPARE_PAIRING_H
#define SCN_COMPARE_PAIRING_H

#include "compare/line.h"

void pair_blocks(const GPtrArray *old, const GPtrArray *new);
/* Gives the lines of two blocks their partners, and their figures too. */
void pair_lines(const GPtrArray *old, const GPtrArray *new);

/* Whether two figures are the same number, of bytes where they have units. */
bool same_amount(const struct token *a, const struct token *b);
/* Whether two lines that are partners count different things, however alike their figures are. */
bool subjects_differ(const struct line *old, const struct line *new);

#endif
