#include "golden/golden.h"

#include "replay/result.h"
#include "support/text_file.h"

char *golden_path(const struct scenario *scenario, const nmt_profile *profile) {
  size_t stem_length =
      strlen(scenario->path) -
      (g_str_has_suffix(scenario->path, SCENARIO_SUFFIX) ? strlen(SCENARIO_SUFFIX) : 0);
  return g_strdup_printf("%.*s.%s" GOLDEN_SUFFIX, (int)stem_length, scenario->path,
                         nmt_profile_name(profile));
}

GString *golden_read(const char *path, GError **error) {
  /* Twice the limit leaves room for CRLF. */
  return g_file_test(path, G_FILE_TEST_EXISTS)
             ? read_text_file(path, (size_t)2 * MOST_TRANSCRIPT_MEGABYTES, error)
             : NULL;
}

bool golden_write(const char *path, const GString *transcript, GError **error) {
  return g_file_set_contents(path, transcript->str, (gssize)transcript->len, error);
}
