/* The folder that a live scenario's JVMs run in. A process of its own removes it, with whatever
 * else they leave, once scn and the JVMs have let go: also if scn is killed. */
#ifndef SCN_LIVE_SCRATCH_H
#define SCN_LIVE_SCRATCH_H

#include "support/cli.h"

struct scratch {
  char *folder;
  GPid remover;
  int lease; /* nothing is removed while a process has this descriptor open */
};

bool scratch_open(struct scratch *scratch, GError **error);
/* Also removes this file, which lies elsewhere. */
void scratch_adopt(const struct scratch *scratch, const char *path);
/* Returns once all is removed. Accepts one that did not open. */
void scratch_close(struct scratch *scratch);

#endif
