#ifndef NMT_SRC_NAMES_H
#define NMT_SRC_NAMES_H

#include <nmt/tag.h>

static inline bool is_tag(nmt_tag tag) { return (unsigned)tag < NMT_TAG_COUNT; }

/* The title that the tag has unless a profile renames it. */
const char *nmti_tag_title(nmt_tag tag);

/* Exactly as some release prints it. Leaves `tag` alone if none does. */
void nmti_tag_by_title(const char *title, nmt_tag *tag);

#endif
