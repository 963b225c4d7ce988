/* Adds all that differs between two replays of a scenario: crashes, refusals, figures found and
 * transcripts. What one side did not reach or try is left out, and noted as an omission. */
#ifndef SCN_COMPARE_OUTCOMES_H
#define SCN_COMPARE_OUTCOMES_H

#include "compare/changes.h"
#include "replay/outcome.h"

/* Returns whether an operation ended otherwise or found something else. */
bool changes_add_outcomes(struct changes *changes, const struct scenario *scenario,
                          const struct outcome *old, const struct outcome *new);

/* `text` is the transcript of `golden_side`. It also stands for a replay in which every line of
 * the scenario held, as no other can be blessed. */
void changes_add_golden(struct changes *changes, const struct scenario *scenario,
                        enum side golden_side, const GString *text, const struct outcome *other);

#endif
