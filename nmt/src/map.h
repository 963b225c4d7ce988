/* The virtual memory map and its rules. Everything here needs the map lock.
 *
 * An operation is first planned, which checks it and gets all the memory it needs, and then
 * applied, which cannot fail. A system call can go between the two. */
#ifndef NMT_SRC_MAP_H
#define NMT_SRC_MAP_H

#include "tracker.h"

enum map_verb {
  MAP_RESERVE,
  MAP_COMMIT,
  MAP_UNCOMMIT,
  MAP_RELEASE,
  MAP_RETAG,
  MAP_SPLIT,
  MAP_THREAD_START,
  MAP_THREAD_END
};

struct map_request {
  enum map_verb verb;
  uintptr_t base;
  size_t bytes;
  nmt_stack stack;
  nmt_tag tag;
  size_t split_offset;
  nmt_tag high_tag;
};

struct map_plan {
  void (*apply)(nmt_tracker *tracker, const struct map_plan *plan); /* NULL: nothing changes */
  uintptr_t start, end;
  struct range *region;
  struct site *site, *high_site;
  int thread_change;
};

nmt_status nmti_map_plan(nmt_tracker *tracker, const struct map_request *request,
                         struct map_plan *plan);
void nmti_map_apply(nmt_tracker *tracker, const struct map_plan *plan);

/* The edits that plans apply, in map_edit.c. They keep the counters in step with the ranges. */
void nmti_map_reserve(nmt_tracker *tracker, const struct map_plan *plan);
void nmti_map_commit(nmt_tracker *tracker, const struct map_plan *plan);
void nmti_map_uncommit(nmt_tracker *tracker, const struct map_plan *plan);
void nmti_map_release(nmt_tracker *tracker, const struct map_plan *plan);
void nmti_map_change_site(nmt_tracker *tracker, const struct map_plan *plan);
void nmti_map_split(nmt_tracker *tracker, const struct map_plan *plan);

/* Of a range that lies in one region. */
size_t nmti_map_committed_in(const nmt_tracker *tracker, uintptr_t start, uintptr_t end);

#endif
