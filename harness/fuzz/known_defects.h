/* The defects of real releases that docs/defects.md describes, as situations to steer clear of. */
#ifndef SCN_FUZZ_KNOWN_DEFECTS_H
#define SCN_FUZZ_KNOWN_DEFECTS_H

#include "fuzz/model.h"

/* A bit for each defect. */
typedef uint32_t defect_set;

#define ALL_DEFECTS UINT32_MAX

/* What some defects depend on beyond the model's state. All zeros at first. */
struct defect_memory {
  uint64_t baseline_tags[MODEL_SITES]; /* that the last baseline lists for each malloc site */
};

/* Those that `op` may run into on the model's release. Call both before the op is applied. */
defect_set defects_risked(const struct model *model, const struct defect_memory *memory,
                          const struct op *op);
void remember_for_defects(struct defect_memory *memory, const struct model *model,
                          const struct op *op);

/* Whether a debug build asserts against `op`, though a product build and the reference take it. */
bool breaks_precondition(const struct model *model, const struct op *op);

defect_set defects_of(const struct release *release);
/* One of a set that is not empty. Turns past the last one start again. */
defect_set defect_in_turn(defect_set set, unsigned turn);
/* The name of the set's first. */
const char *defect_name(defect_set set);

#endif
