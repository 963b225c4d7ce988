#include "commands/single.h"

#include "golden/verdict.h"

static const nmt_profile *own_profile(const struct scenario *scenario) {
  const nmt_profile *newest = nmt_profile_default();
  for (size_t i = 0; nmt_profile_at(i) && !scenario_uses_profile(scenario, nmt_profile_default());
       i++)
    if (scenario_uses_profile(scenario, nmt_profile_at(i))) newest = nmt_profile_at(i);
  return newest;
}

enum exit_status single_open(struct single *single, char **operands) {
  if (!operands) return EXIT_BAD_INPUT;
  if (g_strv_length(operands) != 1)
    return usage_error("name one scenario file; see '%s --help'", g_get_prgname());
  if (single->profile_name && single->jvm_path)
    return usage_error("--profile does not go with --jvm: a JDK's release decides its profile");
  g_autoptr(GError) error = NULL;
  /* The library comes first, as the scenario may use its tags. */
  if (single->jvm_path) single->jvm = jvm_open(single->jvm_path, NULL, &error);
  if (!error) single->scenario = scenario_load(operands[0], &error);
  if (error) return input_error(error);
  if (single->scenario->is_live && !single->takes_live)
    return usage_error("%s is a live scenario, which '%s' cannot take: it has no operations of the "
                       "tracker, only a JVM that makes them",
                       operands[0], g_get_prgname());
  single->profile = single->profile_name ? profile_named(single->profile_name, &error)
                                         : own_profile(single->scenario);
  if (error) return input_error(error);
  if (single->jvm) single->profile = jvm_profile(single->jvm);

  const char *obstacle = why_cannot_run(single->scenario, single->jvm);
  if (obstacle) {
    usage_error("%s is skipped: %s", operands[0], obstacle);
    return EXIT_ALL_SKIPPED;
  }
  nmt_tag tag = NMT_TAG_NONE;
  if (single->scenario->is_hotspot_only ||
      !scenario_foreign_tag(single->scenario, single->profile, &tag))
    return EXIT_PASSED;
  usage_error("%s is skipped: %s has no tag %s", operands[0], nmt_profile_name(single->profile),
              nmt_tag_name(tag));
  return EXIT_ALL_SKIPPED;
}

void single_close(struct single *single) {
  jvm_close(single->jvm);
  scenario_free(single->scenario);
  g_free(single->profile_name);
  g_free(single->jvm_path);
}

enum exit_status single_conclude(const struct single *single, const struct outcome *outcome) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_failures(text, single->scenario, outcome);
  if (outcome->lacks)
    g_string_append_printf(text, "%s: %s: %s\n", single->scenario->path,
                           outcome->stopped ? "the rest is skipped" : "an expect is skipped",
                           outcome->lacks);
  fflush(stdout);
  fputs(text->str, stderr);
  if (outcome->failures->len > 0) return outcome->bad_input ? EXIT_BAD_INPUT : EXIT_CHECK_FAILED;
  return outcome->stopped ? EXIT_ALL_SKIPPED : EXIT_PASSED;
}
