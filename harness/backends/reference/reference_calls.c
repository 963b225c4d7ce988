#include "backends/reference/reference_calls.h"

#include "backends/reference/embedding/real_frames.h"
#include "support/string_sink.h"

static nmt_status create_arena(struct call *call) {
  struct reference *self = call->reference;
  const struct step *step = call->step;
  if (step->op->choice == STORAGE_CALLER) call->storage = g_new(nmt_arena_storage, 1);
  nmt_arena *arena = NULL;
  nmt_status status =
      FROM_SITE(nmt_arena_create)(self->tracker, step->tag, step->bytes, call->storage, &arena);
  if (status != NMT_OK) {
    nmt_arena_destroy(arena); /* as a program's cleanup would: it is still NULL */
    return status;
  }
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  g_hash_table_insert(self->arenas, call->made = arena, g_steal_pointer(&call->storage));
  return NMT_OK;
}

static nmt_status destroy_arena(struct call *call) {
  struct reference *self = call->reference;
  void *storage = NULL;
  g_mutex_lock(&self->lock);
  g_hash_table_steal_extended(self->arenas, call->step->object, NULL, &storage);
  g_mutex_unlock(&self->lock);
  call->storage = storage;
  nmt_arena_destroy(call->step->object);
  return NMT_OK;
}

/* Writes at both ends, so that memory outside the chunk shows as damage to the chunk. */
static nmt_status allocate_in_arena(struct call *call) {
  const struct step *step = call->step;
  void *memory = NULL;
  nmt_status status = FROM_SITE(nmt_arena_allocate)(step->object, step->bytes, &memory);
  if (status != NMT_OK || step->bytes == 0) return status;
  char *bytes = memory;
  if (!bytes || (uintptr_t)bytes % sizeof(uint64_t) != 0)
    call->misbehaviour = g_strdup("the arena's memory is not aligned to 8 bytes");
  else
    bytes[0] = bytes[step->bytes - 1] = 0;
  return status;
}

static bool embeds(const struct call *call, enum embedded_part part) {
  return call->reference->backend.scenario->embeds[part];
}

static nmt_status allocate_block(struct call *call) {
  nmt_tracker *tracker = call->reference->tracker;
  const struct step *step = call->step;
  if (!embeds(call, EMBED_FAST_CALLS))
    return FROM_SITE(nmt_malloc)(tracker, step->bytes, step->tag, &call->made);
  call->made = FROM_SITE(nmt_fast_malloc)(tracker, step->bytes, step->tag);
  if (call->made) return NMT_OK;
  return call->fault != NMT_OK ? call->fault : NMT_ERR_OUT_OF_MEMORY;
}

/* A bare address may be unmapped, and free() reads the header of any past the first page. */
static nmt_status check_bare_address(const struct call *call) {
  const struct step *step = call->step;
  bool is_safe = step->op->object || step->address < PAGE_BYTES;
  return is_safe ? NMT_OK : nmt_check_block(call->reference->tracker, (void *)step->address);
}

static nmt_status reallocate_block(struct call *call) {
  const struct step *step = call->step;
  nmt_status status = check_bare_address(call);
  call->made = (void *)step->address;
  if (status != NMT_OK) return status;
  return FROM_SITE(nmt_realloc)(call->reference->tracker, step->bytes, step->tag, &call->made);
}

static nmt_status free_block(struct call *call) {
  nmt_tracker *tracker = call->reference->tracker;
  void *block = (void *)call->step->address;
  nmt_status status = check_bare_address(call);
  if (status != NMT_OK) return status;
  if (!embeds(call, EMBED_FAST_CALLS)) return nmt_free(tracker, block);
  nmt_fast_free(tracker, block);
  return call->fault;
}

static nmt_status set_classes(nmt_tracker *tracker, const struct op *op) {
  nmt_set_runtime_figure(tracker, NMT_RUNTIME_INSTANCE_CLASSES, op->classes.instances);
  return nmt_set_runtime_figure(tracker, NMT_RUNTIME_ARRAY_CLASSES, op->classes.arrays);
}

static nmt_status set_metaspace(nmt_tracker *tracker, const struct op *op) {
  static const struct {
    nmt_runtime_figure reserved, committed, used, free;
  } spaces[] = {
      [SPACE_METADATA] = {NMT_RUNTIME_METADATA_RESERVED, NMT_RUNTIME_METADATA_COMMITTED,
                          NMT_RUNTIME_METADATA_USED, NMT_RUNTIME_METADATA_FREE},
      [SPACE_CLASS] = {NMT_RUNTIME_CLASS_SPACE_RESERVED, NMT_RUNTIME_CLASS_SPACE_COMMITTED,
                       NMT_RUNTIME_CLASS_SPACE_USED, NMT_RUNTIME_CLASS_SPACE_FREE},
  };
  nmt_set_runtime_figure(tracker, spaces[op->choice].reserved, op->metaspace.reserved);
  nmt_set_runtime_figure(tracker, spaces[op->choice].committed, op->metaspace.committed);
  nmt_set_runtime_figure(tracker, spaces[op->choice].used, op->metaspace.used);
  return nmt_set_runtime_figure(tracker, spaces[op->choice].free, op->metaspace.free);
}

static nmt_status print_converted(nmt_tracker *tracker, const struct step *step, nmt_sink sink) {
  nmt_report *report = NULL;
  nmt_status status = nmt_report_take(tracker, step->op->choice, step->text, &report);
  if (status == NMT_OK) nmt_report_render(report, op_output_profile(step->op), sink);
  nmt_report_destroy(report);
  return status;
}

static nmt_status print_to(nmt_sink sink, struct call *call) {
  nmt_tracker *tracker = call->reference->tracker;
  const struct step *step = call->step;
  const struct op *op = step->op;
  if (op_output_profile(op)) return print_converted(tracker, step, sink);
  if (op->verb == VERB_BASELINE) return nmt_baseline(tracker);
  if (op->verb == VERB_PP)
    return call->diversion.console ? print_pointer_on_console(call)
                                   : nmt_print_pointer(tracker, step->address, sink);
  if (op->choice == REPORT_AT_EXIT) return nmt_print_exit_report(tracker, sink);
  return nmt_print_report(tracker, op->choice, step->text, sink);
}

/* In a scenario a reply such as "No baseline for comparison" is output like any other. */
static nmt_status print(struct call *call) {
  const struct step *step = call->step;
  FILE *stream = call->diversion.console ? open_string_stream(step->printed) : NULL;
  nmt_status status = print_to(stream ? nmt_stream_sink(stream) : string_sink(step->printed), call);
  if (stream) fclose(stream);
  bool has_reply = status != NMT_ERR_OUT_OF_MEMORY && !op_output_profile(step->op);
  return has_reply && !step->op->fails ? NMT_OK : status;
}

static nmt_status create_file(struct call *call) {
  nmt_memory_file *file = NULL;
  nmt_status status = nmt_memory_file_create(call->reference->tracker, call->step->text, &file);
  call->made = file;
  return status;
}

nmt_status call_tracker(struct call *call) {
  struct reference *self = call->reference;
  nmt_tracker *tracker = self->tracker;
  const struct step *step = call->step;
  const struct op *op = step->op;
  uintptr_t at = step->address;
  size_t bytes = step->bytes;
  bool maps = embeds(call, EMBED_MAPPINGS);
  if (op->is_early || (step->is_early_block && op_has_flag(op, GIVES_UP_BLOCK)))
    return call_on_early_block(call);
  switch ((enum verb)op->verb) {
  case VERB_RESERVE:
    return maps ? map_as_embedded(call)
                : FROM_SITE(nmt_record_reserve)(tracker, at, bytes, step->tag);
  case VERB_COMMIT:
    return maps ? commit_pages(call) : FROM_SITE(nmt_record_commit)(tracker, at, bytes);
  case VERB_UNCOMMIT: return maps ? uncommit_pages(call) : nmt_record_uncommit(tracker, at, bytes);
  case VERB_RELEASE: return maps ? release_pages(call) : nmt_record_release(tracker, at, bytes);
  case VERB_RETAG: return nmt_record_retag(tracker, at, bytes, step->tag);
  case VERB_SPLIT:
    return nmt_record_split(tracker, at, bytes, op->split_offset, step->tag, op->high_tag);
  case VERB_THREAD_START: return FROM_SITE(nmt_record_thread_start)(tracker, at, bytes);
  case VERB_THREAD_END: return nmt_record_thread_end(tracker, at, bytes);
  case VERB_TOUCH: return touch_pages(self, step);
  case VERB_OS_RESERVE: return map_pages(call);
  case VERB_OS_COMMIT: return commit_pages(call);
  case VERB_OS_UNCOMMIT: return uncommit_pages(call);
  case VERB_OS_RELEASE: return release_pages(call);
  case VERB_FILE: return create_file(call);
  case VERB_FILE_ALLOC:
    return FROM_SITE(nmt_memory_file_allocate)(step->object, at, bytes, step->tag);
  case VERB_FILE_FREE: return nmt_memory_file_free(step->object, at, bytes);
  case VERB_MALLOC: return allocate_block(call);
  case VERB_REALLOC: return reallocate_block(call);
  case VERB_FREE: return free_block(call);
  case VERB_ZERO_FILL: nmt_set_zero_fill(tracker, op->choice); break;
  case VERB_LIMIT: return nmt_set_malloc_limit(tracker, step->tag, bytes, op->choice);
  case VERB_START_TRACKING: break; /* the tracker has seen nothing so far */
  case VERB_ARENA: return create_arena(call);
  case VERB_ARENA_ALLOC: return allocate_in_arena(call);
  case VERB_ARENA_MARK: step->mark->reference = nmt_arena_position(step->object); break;
  case VERB_ARENA_ROLLBACK: return nmt_arena_rollback(step->object, step->mark->reference);
  case VERB_ARENA_DESTROY: return destroy_arena(call);
  case VERB_ARENA_ADJUST:
    return nmt_record_arena_change(tracker, step->tag, op->arena_change.bytes,
                                   op->arena_change.count);
  case VERB_POOL_CLEAN: nmt_clean_chunk_pool(tracker); break;
  case VERB_CLASSES: return set_classes(tracker, op);
  case VERB_METASPACE: return set_metaspace(tracker, op);
  case VERB_READONLY: return nmt_set_runtime_figure(tracker, NMT_RUNTIME_SHARED_READONLY, bytes);
  case VERB_VALIDATE: return nmt_tracker_validate(tracker, &self->broken_rule);
  case VERB_BASELINE:
  case VERB_REPORT:
  case VERB_PP: return print(call);
  case VERB_EXPLAIN:
    g_string_assign(step->printed, self->explanation->str);
    break;
  CASES_THAT_NO_BACKEND_GETS:
    g_assert_not_reached();
  }
  return NMT_OK;
}
