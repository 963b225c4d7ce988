/* Generated operations as the lines that a person would write. */
#ifndef SCN_FUZZ_OP_TEXT_H
#define SCN_FUZZ_OP_TEXT_H

#include "fuzz/model.h"

/* Until it is written, an op's `site` is below WRITER_SITES and its `text` is one of the scales. */
enum { WRITER_SITES = 6 };
enum { SCALE_DEFAULT, SCALE_BYTES, SCALE_MB, SCALE_GB };

struct op_writer {
  GString *text;
  unsigned region_count;
  struct {
    unsigned number;
    uint64_t address;
  } region_names[MODEL_PAGES]; /* the last reservation made over each page */
};

void start_scenario_text(struct op_writer *writer, const nmt_profile *profile, nmt_level level);
/* Before the op is applied to the model. */
void write_op(struct op_writer *writer, const struct model *model, const struct op *op);

#endif
