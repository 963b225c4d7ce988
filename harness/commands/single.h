/* For the commands that take one scenario and one side to replay it on. */
#ifndef SCN_COMMANDS_SINGLE_H
#define SCN_COMMANDS_SINGLE_H

#include "backends/hotspot/process/jvm.h"

struct single {
  bool takes_live;               /* the command can use a live scenario */
  char *profile_name, *jvm_path; /* for the command's options to set */
  struct scenario *scenario;
  const nmt_profile *profile;
  struct jvm *jvm;
};

/* The profile is the JDK's, the one asked for, the default, or else the newest that the scenario
 * uses. Anything but EXIT_PASSED has been explained on standard error. */
enum exit_status single_open(struct single *single, char **operands);
void single_close(struct single *single);
typedef struct single single_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(single_t, single_close)

/* Prints the outcome's failures to standard error, and says what they amount to. */
enum exit_status single_conclude(const struct single *single, const struct outcome *outcome);

#endif
