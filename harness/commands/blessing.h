/* What the three ways to bless share: goldens, pins and baselines. */
#ifndef SCN_COMMANDS_BLESSING_H
#define SCN_COMMANDS_BLESSING_H

#include "commands/libraries.h"
#include "golden/golden.h"

struct blessing {
  size_t written, unchanged, removed, refused;
  bool bad_input;
  gboolean format_only;
  bool is_quiet; /* about each file that it creates */
};

/* Writes the file unless it has that text, counts it, and says so. False after an error. */
bool bless_file(struct blessing *blessing, const char *path, const GString *text);
/* Makes each of `texts`, by profile, hold for its profile. Where one is NULL, what held still does.
 * A file stays only where the text changes. */
void bless_beside(struct blessing *blessing, const struct scenario *scenario, enum beside kind,
                  GString *const texts[MOST_PROFILES]);
/* Counts and prints an error, and returns false. */
bool refuse_file(struct blessing *blessing, const GError *error);
/* Counts a refusal, and prints it with the outcome's failures, if there is an outcome. */
void refuse_scenario(struct blessing *blessing, const struct scenario *scenario, const char *side,
                     const char *reason, const struct outcome *outcome);

/* bless_jvm.c */
void bless_pins(struct blessing *blessing, const struct libraries *libraries);
void bless_baseline(struct blessing *blessing, const struct libraries *libraries);

#endif
