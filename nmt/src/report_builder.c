#include "report_builder.h"

#include "stack_text.h"

void nmti_build_titled_row(struct report_builder *builder, nmt_row_kind kind, const char *title) {
  if (builder->status == NMT_OK) builder->status = nmt_report_add_row(builder->report, kind, title);
}

void nmti_build_row(struct report_builder *builder, nmt_row_kind kind, nmt_tag tag) {
  nmti_build_titled_row(builder, kind, nmt_profile_tag_title(builder->tracker->profile, tag));
}

void nmti_build_value(struct report_builder *builder, nmt_field field, size_t now, size_t before) {
  if (builder->status != NMT_OK) return;
  size_t unit = is_size_field(field) ? builder->report->unit_bytes : 1;
  uint64_t change = now >= before ? in_units(now - before, unit) : -in_units(before - now, unit);
  builder->status =
      nmt_report_add_value(builder->report, field, in_units(now, unit), (int64_t)change);
}

void nmti_build_counter(struct report_builder *builder, const struct counter *now,
                        const struct counter *before) {
  nmti_build_value(builder, NMT_FIELD_SIZE, now->bytes, before->bytes);
  nmti_build_value(builder, NMT_FIELD_COUNT, now->count, before->count);
  if (builder->diff) return;
  if (now->peak_bytes == now->bytes) {
    build_flag(builder, NMT_FIELD_AT_PEAK);
  } else {
    nmti_build_value(builder, NMT_FIELD_PEAK, now->peak_bytes, now->peak_bytes);
    nmti_build_value(builder, NMT_FIELD_PEAK_COUNT, now->peak_count, now->peak_count);
  }
}

static nmt_status add_frame(struct report_builder *builder, uintptr_t address) {
  nmt_report *report = builder->report;
  if (!builder->named_frames)
    builder->named_frames =
        nmti_allocate_zeroed(&report->allocator, NAMED_FRAME_SLOTS * sizeof(nmt_frame));
  if (!builder->named_frames) return NMT_ERR_OUT_OF_MEMORY;
  nmt_frame *named = &builder->named_frames[address % NAMED_FRAME_SLOTS];
  if (named->address == address) return nmti_report_repeat_frame(report, *named);

  struct frame_text text;
  nmt_frame frame = nmti_name_frame(builder->tracker, address, &text);
  nmt_status status = nmt_report_add_frame(report, address, frame.symbol, frame.library);
  if (status == NMT_OK)
    *named = ((const nmt_frame *)report->frames.items)[report->frames.count - 1];
  return status;
}

void nmti_build_stack(struct report_builder *builder, const nmt_stack *stack) {
  for (size_t i = 0; i < NMT_STACK_DEPTH && stack->frames[i] && builder->status == NMT_OK; i++)
    builder->status = add_frame(builder, stack->frames[i]);
}
