#include "stack_text.h"

#include <inttypes.h>

nmt_frame nmti_name_frame(const nmt_tracker *tracker, uintptr_t address, struct frame_text *text) {
  nmt_frame_name *name = &text->name;
  text->symbol[0] = name->function[0] = name->library[0] = '\0';
  name->offset = 0;
  tracker->stack_source.name(tracker->stack_source.context, address, name);
  if (name->function[0])
    snprintf(text->symbol, sizeof text->symbol, "%s+0x%zx", name->function, name->offset);
  return (nmt_frame){address, text->symbol, name->library};
}

void nmti_write_frame(struct writer *out, const struct profile_format *format,
                      const nmt_frame *frame, const char *indent) {
  nmti_writef(out, "%s[0x%016" PRIxPTR "]%s", indent, frame->address,
              frame->symbol[0] ? format->before_symbol : "");
  nmti_write(out, frame->symbol);
  if (format->frames_name_library && frame->library[0]) {
    nmti_write(out, " in ");
    nmti_write(out, frame->library);
  }
  nmti_write(out, "\n");
}

void nmti_write_stack(struct writer *out, const nmt_tracker *tracker, const nmt_stack *stack,
                      const char *indent) {
  const struct profile_format *format = &tracker->profile->format;
  if (!stack->frames[0]) nmti_write(out, format->empty_stack);
  for (size_t i = 0; i < NMT_STACK_DEPTH && stack->frames[i]; i++) {
    struct frame_text text;
    nmt_frame frame = nmti_name_frame(tracker, stack->frames[i], &text);
    nmti_write_frame(out, format, &frame, indent);
  }
}
