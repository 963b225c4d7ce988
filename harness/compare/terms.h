/* The categories and keywords that came, went or were renamed, which are what breaks a parser. */
#ifndef SCN_COMPARE_TERMS_H
#define SCN_COMPARE_TERMS_H

#include "compare/changes.h"

/* Either name may be NULL. Two that are equal are no change. */
void note_term(struct changes *changes, enum term_kind kind, const char *old, const char *new);

enum sighting {
  SEEN_IN_OLD = 1 << SIDE_OLD,
  SEEN_IN_NEW = 1 << SIDE_NEW,
  SEEN_IN_PAIR = 1 << SIDES
};

/* A keyword came or went if all of one side lacks it, though both have a report that it stands in.
 */
void note_keywords(struct changes *changes, const char *report, enum sighting sighting);
/* Takes the first lines of two categories that are partners. */
void note_titles(struct changes *changes, const char *old, const char *new);

/* Of struct term, which point into `changes`: first those that came, then by their old name. */
GArray *list_terms(const struct changes *changes, enum term_kind kind);

#endif
