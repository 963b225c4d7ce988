/* The functions whose memory has another tag in one build's live JVMs than in another's. */
#ifndef SCN_COMPARE_RETAGS_H
#define SCN_COMPARE_RETAGS_H

#include "compare/changes.h"

struct retag {
  char *function;
  char *stack;       /* its functions, from the innermost, with " < " between them */
  char *tags[SIDES]; /* that only this side has there, such as "mtGC" */
};

/* Each side has detail reports, of struct reading. Returns a struct retag for each stack that
 * changed.
 */
GArray *find_retags(const GPtrArray *old, const GPtrArray *new);

#endif
