/* The files beside a.scn. a.PROFILE.golden has its transcript, and a.PROFILE.xfail the wrong
 * outcome that an xfail stands for. Each holds from that profile until the next such file. */
#ifndef SCN_GOLDEN_GOLDEN_H
#define SCN_GOLDEN_GOLDEN_H

#include "language/scenario.h"

#define SCENARIO_SUFFIX ".scn"

enum beside { GOLDEN, PIN, DEBUG_PIN, BESIDE_KINDS };
extern const char *const beside_suffixes[BESIDE_KINDS];

/* The kind of pin that counts on a build: a debug build's own, if it has an xfail-debug. */
enum beside pin_kind(const struct scenario *scenario, const nmt_profile *profile, bool has_asserts);
/* Of the xfail or the xfail-debug that this kind of pin stands for, or NULL. */
const char *xfail_reason(const struct scenario *scenario, enum beside kind,
                         const nmt_profile *profile);
/* Whether the scenario has a transcript, or an xfail, under this profile. */
bool scenario_needs(const struct scenario *scenario, enum beside kind, const nmt_profile *profile);
/* The caller frees each. The file that is named for the profile. */
char *own_path(const struct scenario *scenario, enum beside kind, const nmt_profile *profile);
/* The file that holds for the profile, or its own if none does. */
char *path_in_force(const struct scenario *scenario, enum beside kind, const nmt_profile *profile);
/* Also for a link that leads nowhere, which must not pass for a file that was never written. */
bool is_stored(const char *path);

/* With "\n" line ends. NULL with no error if the file is not there. A link that leads
 * nowhere is an error. */
GString *golden_read(const char *path, GError **error);

#endif
