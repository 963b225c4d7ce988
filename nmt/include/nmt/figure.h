/* Exact counters, in bytes. */
#ifndef NMT_FIGURE_H
#define NMT_FIGURE_H

#include <nmt/tag.h>

/* Constant, name. A peak count is the count when the size peaked. */
#define NMT_FIGURE_LIST(X)                                                                         \
  X(NMT_MMAP_RESERVED, "mmap.reserved")                                                            \
  X(NMT_MMAP_COMMITTED, "mmap.committed")                                                          \
  X(NMT_MMAP_PEAK, "mmap.peak")                                                                    \
  X(NMT_MALLOC_SIZE, "malloc.size")                                                                \
  X(NMT_MALLOC_COUNT, "malloc.count")                                                              \
  X(NMT_MALLOC_PEAK, "malloc.peak")                                                                \
  X(NMT_MALLOC_PEAK_COUNT, "malloc.peak_count")                                                    \
  X(NMT_ARENA_SIZE, "arena.size")                                                                  \
  X(NMT_ARENA_COUNT, "arena.count")                                                                \
  X(NMT_ARENA_PEAK, "arena.peak")

typedef enum nmt_figure {
#define NMT_FIGURE_CONSTANT(constant, name) constant,
  NMT_FIGURE_LIST(NMT_FIGURE_CONSTANT)
#undef NMT_FIGURE_CONSTANT
      NMT_FIGURE_COUNT /* of this header; a later library may know more */
} nmt_figure;

/* NULL for a value that is no figure. */
NMT_API const char *nmt_figure_name(nmt_figure figure);

/* One figure of a tag or of NMT_TAG_TOTAL; 0 if either argument is unknown. As in reports, bytes
 * that an arena holds are in its arena.size and not in the malloc.size of mtChunk or the total. */
NMT_API size_t nmt_tag_figure(nmt_tracker *tracker, nmt_tag tag, nmt_figure figure);

/* One figure of what `site` allocated or reserved under `tag`, at detail level. */
NMT_API size_t nmt_site_figure(nmt_tracker *tracker, const nmt_stack *site, nmt_tag tag,
                               nmt_figure figure);

/* Figures that a report shows but only the runtime knows. All start at 0. */
typedef enum nmt_runtime_figure {
  NMT_RUNTIME_INSTANCE_CLASSES,
  NMT_RUNTIME_ARRAY_CLASSES,
  NMT_RUNTIME_SHARED_READONLY,
  NMT_RUNTIME_METADATA_RESERVED,
  NMT_RUNTIME_METADATA_COMMITTED,
  NMT_RUNTIME_METADATA_USED,
  NMT_RUNTIME_METADATA_FREE,
  NMT_RUNTIME_CLASS_SPACE_RESERVED,
  NMT_RUNTIME_CLASS_SPACE_COMMITTED,
  NMT_RUNTIME_CLASS_SPACE_USED,
  NMT_RUNTIME_CLASS_SPACE_FREE,
  NMT_RUNTIME_FIGURE_COUNT /* of this header; a later library may know more */
} nmt_runtime_figure;

NMT_API nmt_status nmt_set_runtime_figure(nmt_tracker *tracker, nmt_runtime_figure figure,
                                          size_t value);

#endif
