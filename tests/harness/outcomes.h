/* Replays a scenario on the reference, or on one that misbehaves, and checks how it ends. */
#ifndef SCN_TESTS_OUTCOMES_H
#define SCN_TESTS_OUTCOMES_H

#include "backends/reference/reference.h"
#include "replay/outcome_text.h"
#include "replay/replay.h"
#include "scenario_text.h"

#define OVERRUN "site g g\nmalloc a 8 tag=gc site=f\nwrite a+8 0\nfree a fails=overrun\n"

static const struct backend_functions *honest;

/* Replays on the reference, with the functions that `faults` has in place of its own. */
static inline struct outcome *replay_with(const struct scenario *scenario,
                                          struct backend_functions faults) {
  struct backend *backend = reference_backend_new(scenario, nmt_profile_default());
  honest = backend->functions;
  struct backend_functions functions = *honest;
  if (faults.apply) functions.apply = faults.apply;
  if (faults.validate) functions.validate = faults.validate;
  backend->functions = &functions;
  struct outcome *result = replay(backend, NULL);
  backend->functions = honest;
  reference_backend_free(backend);
  return result;
}

/* `message` is part of the only failure, or NULL if there must be none. */
static inline void assert_outcome(const char *text, struct backend_functions faults,
                                  const char *message) {
  g_autoptr(scenario_t) scenario = scenario_of(text);
  g_autoptr(outcome_t) result = replay_with(scenario, faults);
  g_autoptr(GString) failures = g_string_new(NULL);
  append_failures(failures, scenario, result);
  if (result->failures->len != (message != NULL)) fail_msg("%s\ngave:\n%s", text, failures->str);
  if (message) assert_has(failures->str, message);
}

static inline void assert_fails(const char *text, const char *message) {
  assert_outcome(text, (struct backend_functions){0}, message);
}

static inline void assert_passes(const char *text) { assert_fails(text, NULL); }

#endif
