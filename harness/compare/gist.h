/* The gist of a text is what it says without how it is laid out: its words, names and figures in
 * their order, each in one spelling and followed by a blank. Whatever is not known to be layout or
 * a respelling stays in it, so two texts with one gist say the same. */
#ifndef SCN_COMPARE_GIST_H
#define SCN_COMPARE_GIST_H

#include <glib.h>
#include <stdbool.h>

/* In a gist, a tag, a name, an address and another figure start with these. */
#define GIST_TAG "\1"
#define GIST_NAME "\2"
#define GIST_ADDRESS "\3"
#define GIST_FIGURE "\4"

GString *gist_of(const char *text, const char *end);
bool same_gist(const char *old_text, const char *new_text);

#endif
