#include "backends/reference/reference.h"
#include "commands/commands.h"
#include "commands/single.h"
#include "replay/outcome_text.h"

enum exit_status command_show(char **arguments) {
  g_auto(single_t) single = {.takes_live = true};
  const GOptionEntry entries[] = {
      {"profile", 0, 0, G_OPTION_ARG_STRING, &single.profile_name,
       "Replay on the reference under this profile", "P"},
      {"jvm", 0, 0, G_OPTION_ARG_FILENAME, &single.jvm_path, "Replay on this JDK's libjvm.so",
       "JDK"},
      {0},
  };
  g_auto(GStrv) operands = parse_options(
      arguments, "FILE",
      "Prints a scenario's transcript. Failed expect lines go to standard error.\nFor a live "
      "scenario it prints the outcome, and the JVM's replies go there too.",
      entries);
  enum exit_status status = single_open(&single, operands);
  if (status != EXIT_PASSED) return status;

  g_autoptr(outcome_t) outcome = single.jvm
                                     ? jvm_replay(single.jvm, single.scenario)
                                     : replay_on_reference(single.scenario, single.profile, NULL);
  g_autoptr(GString) transcript =
      outcome_print(outcome, single.scenario->is_live ? WHOLE_OUTCOME : TRANSCRIPT);
  if (outcome->replies) fputs(outcome->replies->str, stderr);
  fputs(transcript->str, stdout);
  return single_conclude(&single, outcome);
}
