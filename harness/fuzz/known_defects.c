/* Each situation is as narrow as its defect. Whatever else it covers, the fuzzer never tries. */
#include "fuzz/known_defects.h"

struct situation {
  const struct model *model;
  const struct defect_memory *memory;
  const struct op *op;
  struct span_of_pages span, region; /* of an op on the map, and of its first page */
  bool is_reserved;                  /* its first page */
};

/* How many committed ranges the tracker lists within the pages. */
static size_t count_commits(const struct page *pages, size_t first, size_t end) {
  size_t count = 0;
  for (size_t i = first; i < end; i++)
    count += pages[i].committed && (i == first || !pages[i - 1].committed ||
                                    pages[i - 1].commit_site != pages[i].commit_site);
  return count;
}

static bool is_kept_section(const struct situation *at) {
  return at->model->release->keeps_shared_sections &&
         at->model->pages[at->span.first].tag == NMT_TAG_CLASS_SHARED;
}

static bool releases_the_middle(const struct situation *at) {
  const struct page *pages = at->model->pages;
  return at->op->verb == VERB_RELEASE && at->is_reserved && !is_kept_section(at) &&
         at->span.first > at->region.first &&
         count_commits(pages, at->region.first, at->span.first) > 0 &&
         count_commits(pages, at->span.end, at->region.end) > 1;
}

static bool releases_across_regions(const struct situation *at) {
  return at->op->verb == VERB_RELEASE && (!at->is_reserved || at->span.end > at->region.end) &&
         !(is_kept_section(at) && at->model->release->takes_class_space);
}

static bool uncommits_released_space(const struct situation *at) {
  return at->op->verb == VERB_UNCOMMIT && !at->is_reserved;
}

/* Where JDK 8 and 11 do not crash, they keep an empty range that spoils later operations. */
static bool has_zero_bytes(const struct situation *at) {
  return (at->op->verb == VERB_COMMIT || at->op->verb == VERB_UNCOMMIT) && at->op->bytes == 0;
}

static bool reserves_over_two_stacks(const struct situation *at) {
  if (at->op->verb != VERB_RESERVE && at->op->verb != VERB_THREAD_START) return false;
  size_t regions = 0;
  for (size_t page = at->span.first; page < at->span.end; page = region_around(at->model, page).end)
    regions += at->model->pages[page].region != 0;
  return regions > 1;
}

static bool reserves_over_a_used_stack(const struct situation *at) {
  if (at->op->verb != VERB_RESERVE && at->op->verb != VERB_THREAD_START) return false;
  for (size_t page = at->span.first; page < at->span.end; page++) {
    struct span_of_pages stack = region_around(at->model, page);
    if (at->model->pages[page].tag == NMT_TAG_THREAD_STACK &&
        count_commits(at->model->pages, stack.first, stack.end) > 0)
      return true;
  }
  return false;
}

static bool starts_a_thread_on_an_old_stack(const struct situation *at) {
  for (size_t page = at->span.first; at->op->verb == VERB_THREAD_START && page < at->span.end;
       page++)
    if (at->model->pages[page].region) return true;
  return false;
}

static bool releases_committed_part_of_a_stack(const struct situation *at) {
  return at->op->verb == VERB_RELEASE &&
         at->model->pages[at->span.first].tag == NMT_TAG_THREAD_STACK &&
         at->span.end - at->span.first < at->region.end - at->region.first &&
         count_commits(at->model->pages, at->span.first, at->span.end) > 0;
}

static bool gets_no_chunk(const struct situation *at) {
  return model_limit_hit(at->model, at->op, 0) == CHUNK_PASSES_LIMIT;
}

static bool commits_near_a_commit(const struct situation *at) {
  if (at->op->verb != VERB_COMMIT || at->model->pages[at->span.first].starts_committed)
    return false;
  return count_commits(at->model->pages, MAX(at->span.first, at->region.first + 1) - 1,
                       MIN(at->span.end + 1, at->region.end)) > 0;
}

static void list_tags_of_sites(const struct model *model, uint64_t tags[MODEL_SITES]) {
  uint64_t bytes[MODEL_SITES][NMT_TAG_COUNT] = {{0}};
  model_add_malloc_sites(model, bytes);
  for (size_t site = 0; site < MODEL_SITES; site++) {
    tags[site] = 0;
    for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++)
      if (bytes[site][tag] >= model->release->smallest_listed_site) tags[site] |= tag_bit(tag);
  }
}

/* A site's entries are paired by their places, so one that stays is missed if another came or
 * went beside it. */
static bool diffs_a_site_with_two_tags(const struct situation *at) {
  if (at->op->verb != VERB_REPORT || at->op->choice != REPORT_DETAIL_DIFF) return false;
  uint64_t tags[MODEL_SITES];
  list_tags_of_sites(at->model, tags);
  for (size_t site = 0; at->model->keeps_sites && site < MODEL_SITES; site++) {
    uint64_t before = at->memory->baseline_tags[site], now = tags[site];
    if (before != now && (before & now) != 0) return true;
  }
  return false;
}

static bool fits_only_if_arenas_count_once(const struct situation *at) {
  uint64_t arena_bytes = model_figure(at->model, NMT_TAG_TOTAL, NMT_ARENA_SIZE);
  return model_limit_hit(at->model, at->op, 0) == WITHIN_LIMITS &&
         model_limit_hit(at->model, at->op, arena_bytes) != WITHIN_LIMITS;
}

/* An operation notes its changes in a table of four slots, and seven tags start at the last one.
 * When the new tag makes the table grow, the old tag's change is lost. */
static bool collide_in_last_slot(nmt_tag old, nmt_tag new) {
  const uint64_t in_last_slot = tag_bit(NMT_TAG_THREAD_STACK) | tag_bit(NMT_TAG_COMPILER) |
                                tag_bit(NMT_TAG_SYMBOL) | tag_bit(NMT_TAG_TEST) |
                                tag_bit(NMT_TAG_STATISTICS) | tag_bit(NMT_TAG_SYNCHRONIZER) |
                                tag_bit(NMT_TAG_STRING_DEDUP);
  return old != new && (in_last_slot & tag_bit(old)) && (in_last_slot & tag_bit(new));
}

/* The new tag enters the table with the first page. */
static bool overwrites_colliding_tag(const struct page *pages, struct span_of_pages span,
                                     nmt_tag tag) {
  return span.first < span.end && collide_in_last_slot(pages[span.first].tag, tag);
}

static bool splits_over_colliding_tag(const struct situation *at) {
  size_t cut = at->span.first + at->op->split_offset / at->model->page_bytes;
  struct span_of_pages low = {at->span.first, cut}, high = {cut, at->span.end};
  return overwrites_colliding_tag(at->model->pages, low, at->op->tag) ||
         overwrites_colliding_tag(at->model->pages, high, at->op->high_tag);
}

static bool retags_colliding_tag(const struct situation *at) {
  EACH_PAGE(i, at->span) {
    if (collide_in_last_slot(at->model->pages[i].tag, at->op->tag)) return true;
  }
  return false;
}

static bool outgrows_the_table_of_changes(const struct situation *at) {
  const struct model *model = at->model;
  const struct op *op = at->op;
  if (op->verb == VERB_RESERVE) return overwrites_colliding_tag(model->pages, at->span, op->tag);
  if (op->verb == VERB_THREAD_START)
    return overwrites_colliding_tag(model->pages, at->span, NMT_TAG_THREAD_STACK);
  if (op->verb == VERB_FILE_ALLOC)
    return overwrites_colliding_tag(model->file_pages, pages_of_op(model, op), op->tag);
  if (op->verb == VERB_SPLIT) return splits_over_colliding_tag(at);
  return op->verb == VERB_RETAG && retags_colliding_tag(at);
}

/* A file's bytes count as committed, and a snapshot asserts that a tag has reserved as many. */
static bool has_more_committed_than_reserved(const struct model *model) {
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++)
    if (model_figure(model, tag, NMT_MMAP_COMMITTED) > model_figure(model, tag, NMT_MMAP_RESERVED))
      return true;
  return false;
}

static bool overwrites_tag_in_list(const struct model *model, const struct op *op) {
  nmt_tag old = model->pages[pages_of_op(model, op).first].tag;
  return !model->release->has_tree && old != NMT_TAG_NONE && old != op->tag;
}

bool breaks_precondition(const struct model *model, const struct op *op) {
  if (op->verb == VERB_RETAG) return overwrites_tag_in_list(model, op);
  if (op->verb == VERB_MALLOC && op->tag == NMT_TAG_NONE && model->keeps_sites) return true;
  /* The player reads every figure around a refusal. */
  bool takes_snapshot = op->verb == VERB_REPORT || op->verb == VERB_BASELINE ||
                        op->verb == VERB_EXPECT || model_refusal(model, op) != NMT_OK;
  return takes_snapshot && has_more_committed_than_reserved(model);
}

#define NOT_FIXED UINT_MAX

static const struct {
  const char *name;
  unsigned first_release, last_release;
  bool (*applies)(const struct situation *at);
} defects[] = {
    {"middle-release", 8, 25, releases_the_middle},
    {"release-across-regions", 8, 25, releases_across_regions},
    {"uncommit-released-space", 8, 25, uncommits_released_space},
    {"commit-zero-bytes", 8, 25, has_zero_bytes},
    {"reserve-over-two-stacks", 8, 25, reserves_over_two_stacks},
    {"stale-stack-commits", 8, 21, reserves_over_a_used_stack},
    {"reused-stack-not-committed", 8, 8, starts_a_thread_on_an_old_stack},
    {"partly-released-stack", 8, 8, releases_committed_part_of_a_stack},
    {"arena-crashes-without-memory", 25, NOT_FIXED, gets_no_chunk},
    {"overlapping-commit", 8, 8, commits_near_a_commit},
    {"diff-site-with-two-tags", 8, NOT_FIXED, diffs_a_site_with_two_tags},
    {"total-limit-counts-arenas-twice", 21, NOT_FIXED, fits_only_if_arenas_count_once},
    {"old-tag-keeps-its-bytes", 27, 27, outgrows_the_table_of_changes},
};

static bool has_defect(const struct release *release, size_t defect) {
  return defects[defect].first_release <= release->number &&
         release->number <= defects[defect].last_release;
}

defect_set defects_of(const struct release *release) {
  defect_set set = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(defects); i++)
    if (has_defect(release, i)) set |= 1U << i;
  return set;
}

defect_set defects_risked(const struct model *model, const struct defect_memory *memory,
                          const struct op *op) {
  struct situation at = {.model = model, .memory = memory, .op = op};
  if (op_family(op) == FAMILY_REGION) {
    at.span = pages_of_op(model, op);
    at.region = region_around(model, at.span.first);
    at.is_reserved = model->pages[at.span.first].region != 0;
  }
  defect_set risked = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(defects); i++)
    if (has_defect(model->release, i) && defects[i].applies(&at)) risked |= 1U << i;
  return risked;
}

void remember_for_defects(struct defect_memory *memory, const struct model *model,
                          const struct op *op) {
  if (op->verb == VERB_BASELINE) list_tags_of_sites(model, memory->baseline_tags);
}

defect_set defect_in_turn(defect_set set, unsigned turn) {
  int bit = g_bit_nth_lsf(set, -1);
  for (unsigned i = 0; i < turn % (unsigned)__builtin_popcount(set); i++)
    bit = g_bit_nth_lsf(set, bit);
  return 1U << bit;
}

const char *defect_name(defect_set set) { return defects[g_bit_nth_lsf(set, -1)].name; }
