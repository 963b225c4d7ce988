/* Regions, thread stacks and memory files on the real library. */
#include "backends/hotspot/drive/drive.h"

/* As HotSpot's inline callers do: nothing with tracking off, and else the call under the lock. */
static struct step_result record(enum binding binding, const word arguments[MOST_ARGUMENTS]) {
  if (!is_tracking()) return step_status(NMT_OK);
  lock_regions();
  call_binding(binding, arguments);
  unlock_regions();
  return step_status(NMT_OK);
}

#define RECORD(binding, ...) record(binding, (const word[MOST_ARGUMENTS]){__VA_ARGS__})

struct step_result drive_reserve(const struct step *step) {
  return RECORD(BIND_RESERVE, step->address, step->bytes, native_stack(), tag_number(step->tag));
}

struct step_result drive_commit(const struct step *step) {
  return RECORD(BIND_COMMIT, step->address, step->bytes, native_stack());
}

struct step_result drive_uncommit(const struct step *step) {
  forget_touched_pages(step->address, step->bytes);
  return RECORD(BIND_UNCOMMIT, step->address, step->bytes);
}

struct step_result drive_release(const struct step *step) {
  forget_touched_pages(step->address, step->bytes);
  return RECORD(BIND_RELEASE, step->address, step->bytes);
}

struct step_result drive_retag(const struct step *step) {
  return RECORD(BIND_RETAG, step->address, step->bytes, tag_number(step->tag));
}

struct step_result drive_split(const struct step *step) {
  if (release_lacks(NMT_FEATURE_SPLIT, BIND_SPLIT))
    return step_unavailable("this release cannot split a region");
  return RECORD(BIND_SPLIT, step->address, step->bytes, step->op->split_offset,
                tag_number(step->tag), tag_number(step->op->high_tag));
}

/* ThreadStackTracker takes the lock itself. Before it existed, these steps were inline: an empty
 * block counts the thread, and JDK 8 takes the whole stack as committed. */

struct step_result drive_thread_start(const struct step *step) {
  if (!is_tracking()) return step_status(NMT_OK);
  if (is_bound(BIND_START_THREAD)) {
    CALL(BIND_START_THREAD, step->address, step->bytes, native_stack());
    return step_status(NMT_OK);
  }
  count_stack_as_block(1);
  return RECORD(BIND_RESERVE, step->address, step->bytes, native_stack(),
                tag_number(NMT_TAG_THREAD_STACK), true);
}

struct step_result drive_thread_end(const struct step *step) {
  if (!is_tracking()) return step_status(NMT_OK);
  forget_touched_pages(step->address, step->bytes);
  if (is_bound(BIND_END_THREAD)) {
    CALL(BIND_END_THREAD, step->address, step->bytes);
    return step_status(NMT_OK);
  }
  count_stack_as_block(-1);
  return RECORD(BIND_RELEASE, step->address, step->bytes);
}

static struct step_result record_in_file(enum binding binding,
                                         const word arguments[MOST_ARGUMENTS]) {
  if (release_lacks(NMT_FEATURE_MEMORY_FILES, binding))
    return step_unavailable("this release has no memory files");
  if (!is_bound(binding) && !is_bound(BIND_ZGC))
    return step_unavailable("this build has no ZGC, and so no memory files");
  if (!is_tracking()) return step_status(NMT_OK);
  lock_files();
  word made = call_binding(binding, arguments);
  unlock_files();
  return (struct step_result){.object = binding == BIND_NEW_FILE ? (void *)made : NULL};
}

struct step_result drive_file(const struct step *step) {
  return record_in_file(BIND_NEW_FILE, (const word[MOST_ARGUMENTS]){(word)step->text});
}

struct step_result drive_file_alloc(const struct step *step) {
  return record_in_file(BIND_ALLOCATE_IN_FILE,
                        (const word[MOST_ARGUMENTS]){(word)step->object, step->address, step->bytes,
                                                     native_stack(), tag_number(step->tag)});
}

struct step_result drive_file_free(const struct step *step) {
  return record_in_file(BIND_FREE_IN_FILE, (const word[MOST_ARGUMENTS]){
                                               (word)step->object, step->address, step->bytes});
}

/* A VirtualMemoryWalker. Its one virtual method, do_allocation_site, returns whether to go on. */
struct walker {
  bool (*const *methods)(struct walker *, const struct region_start *);
  GArray *extents;
  word address, bytes_from_address;
};

static bool add_extent(struct walker *walker, const struct region_start *region) {
  struct extent extent = {.base = region->base, .bytes = region->bytes};
  g_array_append_val(walker->extents, extent);
  return true;
}

static bool look_for_address(struct walker *walker, const struct region_start *region) {
  word offset = walker->address - region->base;
  if (offset < region->bytes) walker->bytes_from_address = region->bytes - offset;
  return walker->bytes_from_address == 0;
}

void collect_regions(GArray *extents) {
  static bool (*const methods[])(struct walker *, const struct region_start *) = {add_extent};
  struct walker walker = {methods, .extents = extents};
  CALL(BIND_WALK_REGIONS, (word)&walker);
}

size_t bytes_to_region_end(uintptr_t address) {
  static bool (*const methods[])(struct walker *, const struct region_start *) = {look_for_address};
  struct walker walker = {methods, .address = address};
  CALL(BIND_WALK_REGIONS, (word)&walker);
  return walker.bytes_from_address;
}
