/* A recording with reports needs a golden, like any scenario. It shows what they should have been.
 */
#include "backends/reference/reference.h"
#include "golden/golden.h"
#include "record/recording.h"
#include "replay/outcome_text.h"
#include "support/output_file.h"

bool renew_golden(const char *path, const nmt_profile *profile, GError **error) {
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_str_has_suffix(path, SCENARIO_SUFFIX))
    return true;
  for (size_t i = 0; nmt_profile_at(i); i++) {
    g_autofree char *old =
        own_path(&(struct scenario){.path = (char *)path}, GOLDEN, nmt_profile_at(i));
    remove(old);
  }
  if (!profile) return true;
  g_autoptr(scenario_t) scenario = scenario_load(path, error);
  if (!scenario || !scenario->prints) return scenario;
  g_autoptr(outcome_t) outcome = replay_on_reference(scenario, profile, NULL);
  g_autoptr(GString) transcript = outcome_print(outcome, TRANSCRIPT);
  g_autofree char *golden = own_path(scenario, GOLDEN, profile);
  if (!write_output_file(golden, transcript->str, transcript->len, error)) return false;
  fprintf(stderr, "scn: its reports, as the reference prints them, are in %s\n", golden);
  return true;
}
