/* The command and the files with which a `java` line starts its JVM. */
#ifndef SCN_LIVE_LAUNCHER_H
#define SCN_LIVE_LAUNCHER_H

#include "backends/live/live.h"
#include "backends/live/scratch.h"

/* Links the workload into the folder. It is compiled once, into the user's cache. */
bool provide_workload(const struct live_jdk *jdk, const struct scratch *scratch, GError **error);

/* The caller frees both. The environment has a fixed locale, and no variable that adds options. */
GStrv launcher_command(const struct live_jdk *jdk, const struct scenario *scenario,
                       const struct op *java);
GStrv launcher_environment(void);

#endif
