#include "commands/commands.h"
#include "commands/single.h"
#include "export/jtreg.h"
#include "hotspot/releases.h"

enum exit_status command_export(char **arguments) {
  g_auto(single_t) single = {0};
  gboolean is_jtreg = FALSE;
  const GOptionEntry entries[] = {
      {"jtreg", 0, 0, G_OPTION_ARG_NONE, &is_jtreg, "As a jtreg test on WhiteBox's NMT calls",
       NULL},
      {"profile", 0, 0, G_OPTION_ARG_STRING, &single.profile_name,
       "Expect what the reference does under this profile", "P"},
      {0},
  };
  g_auto(GStrv) operands = parse_options(
      arguments, "--jtreg FILE",
      "Prints a scenario as a Java test that needs nothing of scn, to go with a bug report.",
      entries);
  if (operands && !is_jtreg) return usage_error("name the format: scn export --jtreg FILE");
  enum exit_status status = single_open(&single, operands);
  if (status != EXIT_PASSED) return status;
  if (nmt_profile_release(single.profile) < FIRST_RELEASE_WITH_WHITEBOX)
    return usage_error(
        "a test needs jdk.test.whitebox.WhiteBox, which %s lacks; name a later --profile",
        nmt_profile_name(single.profile));

  g_autoptr(GError) error = NULL;
  g_autoptr(GString) java = export_jtreg(single.scenario, single.profile, &error);
  if (!java) return input_error(error);
  fputs(java->str, stdout);
  return EXIT_PASSED;
}
