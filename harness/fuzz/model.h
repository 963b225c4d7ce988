/* A deliberately naive tracker: a record for each page and each block, and figures that are
 * added up afresh after every operation. It uses libnmt's enumerations and none of its code. */
#ifndef SCN_FUZZ_MODEL_H
#define SCN_FUZZ_MODEL_H

#include "fuzz/releases.h"
#include "language/verbs.h"

enum {
  MODEL_PAGES = 48,
  MODEL_OBJECTS = 1280,
  MODEL_SITES = 8,
  MODEL_CHUNKS = 24, /* in one arena */
  POOLED_SIZES = 4,
  MODEL_BASE = 0x10000000,
  MODEL_ROWS = NMT_TAG_COUNT + 1 /* see row_of */
};

struct page {
  unsigned region; /* 0: not reserved. Pages of one region have the same number. */
  nmt_tag tag;
  uint32_t site, commit_site;
  bool committed;
  bool is_running_stack, starts_committed; /* under the list's rules */
};

/* Pages [first, end). */
struct span_of_pages {
  size_t first, end;
};

#define EACH_PAGE(i, span) for (size_t i = (span).first; (i) < (span).end; (i)++)

struct chunk {
  uint64_t payload;
  uint32_t site; /* that first allocated it */
};

enum object_kind { NO_OBJECT, LIVE_BLOCK, DEAD_BLOCK, LIVE_ARENA, MEMORY_FILE };

struct object {
  enum object_kind kind;
  nmt_tag tag;
  uint32_t site;
  uint64_t bytes; /* of a block */

  struct chunk chunks[MODEL_CHUNKS];
  uint64_t used, marked_used;             /* of the newest chunk */
  size_t chunk_count, marked_chunk_count; /* the second is 0 while there is no mark */
};

struct pool {
  size_t count;
  uint32_t sites[MODEL_OBJECTS]; /* the last chunk in is the first out */
};

struct model {
  const struct release *release;
  uint64_t page_bytes; /* anything from a few bytes to gigabytes */
  bool keeps_sites;

  struct page pages[MODEL_PAGES], file_pages[MODEL_PAGES]; /* one memory file at most */
  unsigned regions_made, running_threads;
  struct object objects[MODEL_OBJECTS];
  size_t object_count;
  struct pool pools[POOLED_SIZES];
  size_t chunks_made;
  uint64_t limits[MODEL_ROWS];

  uint64_t figures[MODEL_ROWS][NMT_FIGURE_COUNT];
  uint64_t region_peaks[MODEL_ROWS];
};

/* Each tag has a row, and so has the total. */
static inline size_t row_of(nmt_tag tag) {
  return tag == NMT_TAG_TOTAL ? NMT_TAG_COUNT : (size_t)tag;
}

static inline uint64_t model_figure(const struct model *model, nmt_tag tag, nmt_figure figure) {
  return model->figures[row_of(tag)][figure];
}

static inline uint64_t tag_bit(nmt_tag tag) { return UINT64_C(1) << row_of(tag); }

static inline bool is_map_op(const struct op *op) {
  return op_family(op) == FAMILY_REGION || op_family(op) == FAMILY_FILE;
}

static inline bool is_heap_op(const struct op *op) {
  return op_family(op) == FAMILY_BLOCK || op_family(op) == FAMILY_ARENA;
}

/* Free it with g_free. `release` must outlive it. */
struct model *model_new(const struct release *release, uint64_t page_bytes, nmt_level level);

/* Whether the generator proposes its verb, and so the model must follow it. */
bool is_fuzzed(const struct op *op);
/* Whether the operation is valid now, and within what the model can hold. */
bool model_allows(const struct model *model, const struct op *op);
void model_apply(struct model *model, const struct op *op);

/* The pages of an operation on regions or on the file, which the model allows. */
struct span_of_pages pages_of_op(const struct model *model, const struct op *op);
/* The region that the page is in; one page if it is in none. */
struct span_of_pages region_around(const struct model *model, size_t page);
/* The site that a report shows for the page's region, or for its commit. */
uint32_t shown_site(const struct model *model, size_t page, bool of_commit);

enum limit_hit { WITHIN_LIMITS, REQUEST_PASSES_LIMIT, CHUNK_PASSES_LIMIT };

/* What the limits say to the operation, with `extra_bytes` more in the total than there are. */
enum limit_hit model_limit_hit(const struct model *model, const struct op *op,
                               uint64_t extra_bytes);
/* NMT_ERR_LIMIT if a limit refuses the operation, and otherwise NMT_OK. */
nmt_status model_refusal(const struct model *model, const struct op *op);
/* Adds the bytes of each block and chunk under its site and its tag. */
void model_add_malloc_sites(const struct model *model, uint64_t bytes[MODEL_SITES][NMT_TAG_COUNT]);

#endif
