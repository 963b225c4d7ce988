/* Finds the known word that a typed one nearly is. */
#ifndef SCN_SUPPORT_SUGGEST_H
#define SCN_SUPPORT_SUGGEST_H

#include <stddef.h>

/* Set `typed`, and offer each known word. */
struct suggestion {
  const char *typed, *best;
  size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *known);
/* "; did you mean 'x'?", or "" if nothing came near. The caller frees it. */
char *suggestion_text(const struct suggestion *suggestion);

#endif
