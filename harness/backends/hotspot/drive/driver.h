/* The backend that drives a libjvm.so in this process. */
#ifndef SCN_HOTSPOT_DRIVE_DRIVER_H
#define SCN_HOTSPOT_DRIVE_DRIVER_H

#include "hotspot/loaded.h"
#include "replay/backend.h"

/* The status of a child that ends because scn or the machine failed, and not the library. */
enum { EXIT_SCN_FAILED = 125 };

/* In the server: does all that every scenario needs. */
bool load_hotspot(struct library *library, GError **error);
/* Starts an empty tracker, once in a process. The backend lasts until that ends. */
struct backend *driver_start(const struct scenario *scenario, const nmt_profile *profile);

#endif
