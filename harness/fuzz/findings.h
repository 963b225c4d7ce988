/* Disagreements, shrunk and kept once for each kind. */
#ifndef SCN_FUZZ_FINDINGS_H
#define SCN_FUZZ_FINDINGS_H

#include "fuzz/generator.h"
#include "fuzz/trial.h"

struct findings {
  const char *folder;
  GPtrArray *list;
  defect_set seen_enough; /* known defects that further cases should steer clear of */
};

void findings_init(struct findings *findings, const char *folder);
void findings_clear(struct findings *findings);
typedef struct findings findings_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(findings_t, findings_clear)

/* Shrinks a case that failed, and saves it if it is the first or the shortest of its kind. */
bool findings_add(struct findings *findings, const struct case_settings *settings,
                  const struct trial_setup *setup, const char *text, const struct trial *trial,
                  GError **error);
void findings_print(const struct findings *findings);

#endif
