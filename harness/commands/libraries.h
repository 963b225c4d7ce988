/* For the commands that replay a selection of scenarios on real libraries. */
#ifndef SCN_COMMANDS_LIBRARIES_H
#define SCN_COMMANDS_LIBRARIES_H

#include "backends/hotspot/process/jvm.h"
#include "golden/baseline.h"

struct libraries {
  /* For the command's options to set. */
  GStrv paths;
  char *baseline_folder;
  int time_limit_seconds;

  GPtrArray *jvms;
  struct selection *selection;
  struct baseline *baseline; /* or NULL */
};

#define LIBRARIES_INIT                                                                             \
  { .time_limit_seconds = DEFAULT_TIME_LIMIT_SECONDS }
#define TIMEOUT_OPTION(libraries)                                                                  \
  {                                                                                                \
    "timeout", 0, 0, G_OPTION_ARG_INT, &(libraries).time_limit_seconds,                            \
        "Give a real library S seconds for a scenario (default: 30)", "S"                          \
  }

/* Opens the libraries, if there are any, and then loads the scenarios, which may use their tags.
 * Anything but EXIT_PASSED has been explained on standard error. */
enum exit_status libraries_open(struct libraries *libraries, char **scenario_paths, unsigned jobs);
/* False, after an error, if a baseline is named and is not there. */
bool require_baseline(const char *folder);
void libraries_close(struct libraries *libraries);
typedef struct libraries libraries_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(libraries_t, libraries_close)

#endif
