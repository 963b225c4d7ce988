/* Replays a scenario on a backend. */
#ifndef SCN_REPLAY_REPLAY_H
#define SCN_REPLAY_REPLAY_H

#include "replay/backend.h"
#include "replay/result.h"

/* Either function may be NULL. */
struct observer {
  void (*before)(void *context, uint32_t op);
  /* May add a failure to `result`, and stops the replay by setting its `stopped`. */
  void (*after)(void *context, struct backend *backend, const struct step *step,
                struct result *result);
  void *context;
};

/* `observer` may be NULL. */
struct result *replay(struct backend *backend, const struct observer *observer);
struct result *replay_on_reference(const struct scenario *scenario, const nmt_profile *profile,
                                   const struct observer *observer);

#endif
