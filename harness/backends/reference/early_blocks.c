/* Blocks from before NMT has started. They have no header, and nothing counts them. */
#include "backends/reference/reference_calls.h"

static nmt_status resize_untracked(struct call *call) {
  const nmt_allocator *heap = &call->reference->heap;
  void *block = (void *)call->step->address;
  size_t bytes = MAX(call->step->bytes, 1);
  call->made = op_makes_name(call->step->op) || !block
                   ? heap->allocate(heap->context, bytes)
                   : heap->reallocate(heap->context, block, bytes);
  return call->made ? NMT_OK : NMT_ERR_OUT_OF_MEMORY;
}

nmt_status call_on_early_block(struct call *call) {
  const struct step *step = call->step;
  const nmt_allocator *heap = &call->reference->heap;
  if (step->op->verb != VERB_FREE) {
    if (step->op->is_early) return resize_untracked(call);
    nmt_status status = nmt_malloc(call->reference->tracker, step->bytes, step->tag, &call->made);
    if (status != NMT_OK) return status;
    memcpy(call->made, step->object, MIN(step->bytes, step->object_bytes));
  }
  if (step->address) heap->release(heap->context, (void *)step->address);
  return NMT_OK;
}
