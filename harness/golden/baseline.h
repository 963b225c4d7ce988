/* A folder of the outcomes that a user has blessed from a build of their own.
 *
 * Each folder of scenarios has a place in it: the outcome of .../topic/a.scn is
 * DIR/topic/a.outcome, with more of the path if another folder has that place. A place's origin.txt
 * leads from DIR to the folder that was blessed. Baselines of release 1.1 have none. */
#ifndef SCN_GOLDEN_BASELINE_H
#define SCN_GOLDEN_BASELINE_H

#include "golden/selection.h"

struct baseline;

/* Finds a place for each scenario of the selection. It creates nothing. */
struct baseline *baseline_new(const char *folder, const struct selection *selection);
void baseline_free(struct baseline *baseline);
typedef struct baseline baseline_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(baseline_t, baseline_free)

/* As it was given. */
const char *baseline_folder(const struct baseline *baseline);
/* The caller frees it. */
char *baseline_path(const struct baseline *baseline, const struct scenario *scenario);
/* Makes the scenario's place, and notes its origin, so that no other folder takes it. */
bool baseline_claim(struct baseline *baseline, const struct scenario *scenario, GError **error);
/* If the scenario has no outcome yet, and an orphan has its file name and this text, the scenario
 * has moved. Moves the orphan along, and returns its old path for the caller to free. */
char *baseline_follow_move(struct baseline *baseline, const struct scenario *scenario,
                           const GString *text);
/* Adds to the selection's orphans each outcome whose scenario is gone from the selected folders. */
void baseline_add_orphans(const struct baseline *baseline, struct selection *selection);

#endif
