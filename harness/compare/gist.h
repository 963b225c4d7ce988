/* The gist of a text is what it says without how it is laid out: its words, names and figures in
 * their order, each in one spelling and followed by a blank. Whatever is not known to be layout or
 * a respelling stays in it, so two texts with one gist say the same. */
#ifndef SCN_COMPARE_GIST_H
#define SCN_COMPARE_GIST_H

#include "compare/changes.h"

/* In a gist, a tag, a name, an address and another figure start with these. */
#define GIST_TAG "\1"
#define GIST_NAME "\2"
#define GIST_ADDRESS "\3"
#define GIST_FIGURE "\4"

/* From now on, the words after the "=" mean what those before it do. False if it is no such pair.
 */
bool accept_renaming(const char *pair);

GString *gist_of(const char *text, const char *end);
bool same_gist(const char *old_text, const char *new_text);

/* meaning.c: whether two outlines say the same. The rest of this folder guesses which line stands
 * for which, to name changes well. This says yes only where it can show it. If it cannot, `lines`
 * gets the start of a line of each side that the other does not say, or NULL. */
bool same_meaning(const GPtrArray *old, const GPtrArray *new, const char *lines[SIDES]);

#endif
