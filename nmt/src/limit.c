#include "limit.h"

nmt_status nmt_set_malloc_limit(nmt_tracker *tracker, nmt_tag tag, size_t bytes,
                                nmt_limit_mode mode) {
  if (tag != NMT_TAG_TOTAL && !tracker_has_tag(tracker, tag)) return NMT_ERR_UNKNOWN_TAG;
  if ((unsigned)mode > NMT_LIMIT_FATAL) return NMT_ERR_BAD_ARGUMENT;
  if (tracker->level == NMT_LEVEL_OFF) return NMT_OK;
  spin_lock(&tracker->counter_lock);
  *(tag == NMT_TAG_TOTAL ? &tracker->total_limit : &tracker->tag_limits[tag]) =
      (struct malloc_limit){bytes, mode};
  spin_unlock(&tracker->counter_lock);
  tracker->heap_mode |= HEAP_LIMITED;
  return NMT_OK;
}

struct quota {
  const char *name;
  struct malloc_limit limit;
  size_t used;
};

static nmt_status check_quota(nmt_tracker *tracker, const struct quota *quota, size_t bytes) {
  size_t limit = quota->limit.bytes;
  if (limit == 0 || (bytes <= limit && quota->used <= limit - bytes)) return NMT_OK;
  if (quota->limit.mode == NMT_LIMIT_FAILS) return NMT_ERR_LIMIT;

  char text[256];
  snprintf(text, sizeof text,
           "NMT: fatal-limit: %s holds %zu bytes, and %zu more would pass its limit of %zu\n",
           quota->name, quota->used, bytes, limit);
  tracker->on_fault(tracker->fault_context,
                    &(nmt_fault){.status = NMT_ERR_FATAL_LIMIT, .text = text});
  return NMT_ERR_FATAL_LIMIT;
}

nmt_status nmti_limit_admit(nmt_tracker *tracker, size_t bytes, nmt_tag tag) {
  if (!(tracker->heap_mode & HEAP_LIMITED)) return NMT_OK;
  const struct counter *all = &tracker->counters.total.malloc;
  const struct usage *own = &tracker->counters.tags[tag];
  spin_lock(&tracker->counter_lock);
  struct quota total = {"the total", tracker->total_limit,
                        all->bytes + all->count * tracker->profile->rules.overhead_per_block};
  struct quota of_tag = {nmt_tag_name(tag), tracker->tag_limits[tag],
                         own->malloc.bytes + own->arena.bytes};
  spin_unlock(&tracker->counter_lock);

  nmt_status status = check_quota(tracker, &total, bytes);
  return status == NMT_OK ? check_quota(tracker, &of_tag, bytes) : status;
}
