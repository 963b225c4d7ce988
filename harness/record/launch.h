/* scn's end of the channel, and the environment that leads a JVM to it. */
#ifndef SCN_RECORD_LAUNCH_H
#define SCN_RECORD_LAUNCH_H

#include "record/channel.h"
#include "support/cli.h"

struct launch {
  struct channel *channel;
  int channel_id;
  char *link_folder; /* or NULL: see name_recorder */
};

/* Call launch_clear whatever it returns, and on the same thread. */
bool launch_open(struct launch *launch, GError **error);
void launch_clear(struct launch *launch);

/* Takes `environment`, and returns it with the recorder preloaded. */
GStrv launch_environment(const struct launch *launch, GStrv environment);
/* Until the bell rings, or a few milliseconds have passed. */
void launch_doze(struct launch *launch);

#endif
