/* The backend that drives a libjvm.so in this process. */
#ifndef SCN_HOTSPOT_DRIVE_DRIVER_H
#define SCN_HOTSPOT_DRIVE_DRIVER_H

#include "hotspot/loaded.h"
#include "replay/backend.h"
#include "replay/outcome.h"

/* The status of a child that ends because scn or the machine failed, and not the library. */
enum { EXIT_SCN_FAILED = 125 };

/* In the server: does all that every scenario needs. */
bool load_hotspot(struct library *library, GError **error);
/* Starts an empty tracker, once in a process. The backend lasts until that ends. */
struct backend *driver_start(const struct scenario *scenario, const nmt_profile *profile);
/* Before its outcome is handed on. A copy of the process in which nothing failed ends here. */
void driver_finish(struct outcome *outcome);
/* exit() would run the library's destructors, which expect a JVM. */
G_NORETURN void leave_process(int status);

#endif
