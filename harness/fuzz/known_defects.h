/* The defects of real releases that docs/defects.md describes, as situations to steer clear of. */
#ifndef SCN_FUZZ_KNOWN_DEFECTS_H
#define SCN_FUZZ_KNOWN_DEFECTS_H

#include "fuzz/model.h"

/* A bit for each defect. */
typedef uint32_t defect_set;

enum { MOST_SITES = 8 };

/* What some defects depend on beyond the model's state. All zeros at first. */
struct history {
  uint64_t tags_of_site[MOST_SITES]; /* each tag that it has allocated under, as a bit */
};

/* Those that `op` may run into on the model's release. Call it before the op is applied. */
defect_set defects_risked(const struct model *model, const struct history *history,
                          const struct op *op);
void history_note(struct history *history, const struct model *model, const struct op *op);

/* Of the lowest bit: the name of its scenario in scenarios/defects/. */
const char *defect_name(defect_set set);
defect_set defects_of(const struct release *release);

#endif
