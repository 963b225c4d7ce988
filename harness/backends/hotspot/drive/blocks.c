/* Blocks and their limits on the real library. */
#include "backends/hotspot/drive/drive.h"

/* HotSpot says only NULL. Whether it got as far as the C heap tells the causes apart. */
nmt_status end_allocating(const struct step *step, word memory) {
  end_heap_operation();
  if (memory) return NMT_OK;
  if (heap_was_asked()) return NMT_ERR_OUT_OF_MEMORY;
  return step->bytes > SIZE_MAX - MOST_OVERHEAD_BYTES ? NMT_ERR_SIZE_OVERFLOW : NMT_ERR_LIMIT;
}

static bool needs_missing_canaries(const struct op *op) {
  bool is_corrupt = op->fails == NMT_ERR_OVERRUN || op->fails == NMT_ERR_UNDERRUN ||
                    op->fails == NMT_ERR_DOUBLE_FREE || op->fails == NMT_ERR_WILD_POINTER;
  return is_corrupt && !nmt_profile_has(driver.profile, NMT_FEATURE_CANARIES);
}

#define NO_CANARIES "this release's blocks have no canaries"

struct step_result drive_malloc(const struct step *step) {
  begin_heap_operation(step);
  word block = CALL(BIND_MALLOC, step->bytes, tag_number(step->tag), native_stack());
  return (struct step_result){.status = end_allocating(step, block), .object = (void *)block};
}

struct step_result drive_realloc(const struct step *step) {
  if (needs_missing_canaries(step->op)) return step_unavailable(NO_CANARIES);
  begin_heap_operation(step);
  word block =
      CALL(BIND_REALLOC, step->address, step->bytes, tag_number(step->tag), native_stack());
  return (struct step_result){.status = end_allocating(step, block), .object = (void *)block};
}

struct step_result drive_free(const struct step *step) {
  if (needs_missing_canaries(step->op)) return step_unavailable(NO_CANARIES);
  begin_heap_operation(step);
  CALL(BIND_FREE, step->address, tag_number(step->tag));
  end_heap_operation();
  return step_status(NMT_OK);
}

/* Older releases have the flag too, but their os::malloc does not look at it. */
struct step_result drive_zero_fill(const struct step *step) {
  if (!nmt_profile_has(driver.profile, NMT_FEATURE_ZERO_FILL))
    return step_unavailable("this release has no zero fill");
  VARIABLE(bool, BIND_DUMPING_FLAG) = step->op->choice;
  return step_status(NMT_OK);
}

const char *obstacle_to_own_memory(int tag) {
  if (tag != NMT_TAG_NMT) return NULL;
  for (guint i = 0; i < driver.scenario->ops->len; i++) {
    const struct op *op = scenario_op(driver.scenario, i);
    bool allocates = op->verb == VERB_MALLOC || op->verb == VERB_REALLOC ||
                     op->verb == VERB_ARENA || op->verb == VERB_ARENA_ADJUST;
    if (allocates && op->tag == tag) return NULL;
  }
  return "with no JVM, the tracker's own memory is not counted, so nothing here is mtNMT; only a "
         "live scenario can check or limit it";
}

struct limit {
  size_t bytes;
  bool is_fatal;
};

static void append_limit(GString *option, const struct limit *limit) {
  g_string_append_printf(option, "%zu:%s", limit->bytes, limit->is_fatal ? "fatal" : "oom");
}

/* All the limits so far become one option, as for -XX:MallocLimit. */
struct step_result drive_limit(const struct step *step) {
  static struct limit total, of_tags[NMT_TAG_COUNT + MOST_OWN_TAGS];
  if (release_lacks(NMT_FEATURE_MALLOC_LIMITS, BIND_SET_LIMITS))
    return step_unavailable("this release has no malloc limits");
  const char *obstacle = obstacle_to_own_memory(step->tag);
  if (obstacle) return step_unavailable(obstacle);
  if (step->tag == NMT_TAG_NONE) return step_unavailable("HotSpot takes no limit for mtNone");
  *(step->tag == NMT_TAG_TOTAL ? &total : &of_tags[step->tag]) =
      (struct limit){step->bytes, step->op->choice == NMT_LIMIT_FATAL};

  g_autoptr(GString) option = g_string_new(NULL);
  if (total.bytes > 0) append_limit(option, &total);
  for (int tag = 0; tag < (int)G_N_ELEMENTS(of_tags); tag++) {
    if (of_tags[tag].bytes == 0) continue;
    if (total.bytes > 0)
      return step_unavailable("HotSpot takes a total limit or limits for tags, not both");
    g_string_append_printf(option, "%s%s:", option->len ? "," : "",
                           scenario_tag_name(driver.scenario, tag));
    append_limit(option, &of_tags[tag]);
  }
  if (is_tracking()) CALL(BIND_SET_LIMITS, (word)option->str);
  return step_status(NMT_OK);
}
