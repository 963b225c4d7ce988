/* A process that has loaded a library, and forks a child for each scenario that it is sent.
 *
 * On its first turn it leaves lines in the exchange's file: the JDK's version and then the tags
 * that no profile has, or else why it cannot serve. */
#ifndef SCN_HOTSPOT_PROCESS_SERVER_H
#define SCN_HOTSPOT_PROCESS_SERVER_H

#include "backends/hotspot/process/exchange.h"
#include "hotspot/library.h"

/* For a process that was just forked. `runtime` is the folder of the C runtime to load the library
 * under, or NULL for this process's own. */
G_NORETURN void serve(struct library *library, const char *runtime,
                      const struct exchange *exchange);

#endif
