/* Frames as text. */
#ifndef NMT_SRC_STACK_TEXT_H
#define NMT_SRC_STACK_TEXT_H

#include "tracker.h"
#include "writer.h"

struct frame_text {
  nmt_frame_name name;
  char symbol[sizeof(nmt_frame_name) + sizeof "+0xffffffffffffffff"];
};

/* Asks the stack source. The result points into `text`. */
nmt_frame nmti_name_frame(const nmt_tracker *tracker, uintptr_t address, struct frame_text *text);

void nmti_write_frame(struct writer *out, const struct profile_format *format,
                      const nmt_frame *frame, const char *indent);
void nmti_write_stack(struct writer *out, const nmt_tracker *tracker, const nmt_stack *stack,
                      const char *indent);

#endif
