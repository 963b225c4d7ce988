/* One report or pp of a transcript, and which of its parts stand for which on the other side.
 *
 * Partners are chosen by what things are called and where they stand, and by their values only as
 * a last resort. Otherwise two figures that swapped places would pass for two lines that did. */
#ifndef SCN_COMPARE_SECTION_H
#define SCN_COMPARE_SECTION_H

#include "compare/line.h"

/* A category, a range with its stack, a call site, or a paragraph of other lines. */
struct block {
  struct block *partner;
  GPtrArray *lines;
  const struct line *lead;     /* the first line that is no frame, or else the first */
  const struct line *landmark; /* the last line before it that has a tag or an address, or NULL */
};

/* As a malloc line does that names its tag, should new spacing make it a block of its own. */
bool repeats_its_category(const struct block *block);

struct section {
  GPtrArray *lines; /* those that are not blank; the first is the heading, and is in no block */
  GPtrArray *blocks;
  guint64 units; /* the bytes of each unit that it uses, as bits */
};

/* `text` starts with the heading line, which may be empty. */
void section_init(struct section *section, const char *text);
void section_clear(struct section *section);

static inline struct line *section_line(const struct section *section, guint index) {
  return index < section->lines->len ? section->lines->pdata[index] : NULL;
}

/* Gives blocks, lines and figures their partners. */
void pair_sections(struct section *old, struct section *new);

/* Whether two figures are the same number, of bytes where they have units. */
bool same_amount(const struct token *a, const struct token *b);
/* Whether two lines that are partners count different things, however alike their figures are. */
bool subjects_differ(const struct line *old, const struct line *new);

#endif
