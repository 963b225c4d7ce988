/* One run of a generated case: on the reference beside the model, and on a real library if there
 * is one. */
#ifndef SCN_FUZZ_TRIAL_H
#define SCN_FUZZ_TRIAL_H

#include "fuzz/known_defects.h"
#include "golden/verdict.h"

struct trial_setup {
  const struct release *release;
  struct jvm *jvm; /* or NULL */
  uint64_t page_bytes;
  double quickest_trial_seconds; /* so far; 0 before the first */
};

struct trial {
  uint64_t operations;
  defect_set risked; /* the known defects of the real library that it came near */
  char *kind;        /* of the disagreement; NULL if there is none */
  char *expect_line; /* that makes the scenario fail without the model, or NULL */
  char *trouble;     /* why the case could not be tried, which is no finding; or NULL */
};

struct trial run_trial(const struct trial_setup *setup, const char *text);
void trial_clear(struct trial *trial);
typedef struct trial trial_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial_t, trial_clear)

/* NULL unless the case could not be run on the library. The caller frees it. */
char *why_not_run(const struct verdict *verdict);

#endif
