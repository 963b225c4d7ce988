/* Replays a scenario on a backend. */
#ifndef SCN_REPLAY_REPLAY_H
#define SCN_REPLAY_REPLAY_H

#include "replay/backend.h"
#include "replay/outcome.h"

/* Either function may be NULL. A `together` block is one operation to them. */
struct observer {
  void (*before)(void *context, uint32_t op);
  /* May add a failure to `outcome`, and stops the replay by setting its `stopped`. */
  void (*after)(void *context, struct backend *backend, const struct step *step,
                struct outcome *outcome);
  void *context;
};

/* `observer` may be NULL. */
struct outcome *replay(struct backend *backend, const struct observer *observer);
/* NULL if threads can run side by side here, and else why not. */
const char *lack_of_cpus(void);

#endif
