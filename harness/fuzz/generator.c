/* Proposes operations at random, and keeps those that the model allows. Each case draws its own
 * verbs, tags and sizes, so that rare mixes come up as often as common ones. */
#include "fuzz/generator.h"

#include "fuzz/op_text.h"

enum {
  LONGEST_CASE = 1200,
  LONGEST_RISKY_CASE = 150,
  MOST_OBJECTS = 150,
  CASE_TAGS = 4,
  MOST_CASE_TAGS = 12,
  PROPOSALS_PER_OP = 20,
  KB = 1024,
  MB = KB * KB,
  HEADER_BYTES = 16,    /* of a block */
  SEARCHED_BYTES = 4096 /* how far into a block pp looks, about */
};

/* The parser numbers marks and refused blocks too. */
G_STATIC_ASSERT((int)LONGEST_CASE < MODEL_OBJECTS);

#define ONE_OF(generator, ...)                                                                     \
  one_of(generator, (const uint64_t[]){__VA_ARGS__},                                               \
         sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

struct generator {
  const struct case_settings *settings;
  GRand *random;
  struct model *model;
  struct defect_memory memory;
  struct op_writer writer;

  unsigned weights[VERB_COUNT], total_weight;
  nmt_tag tags[MOST_CASE_TAGS];
  size_t tag_count, site_count;
  bool sites_follow_tags, limits_total;
};

static size_t below(struct generator *generator, size_t bound) {
  return g_rand_int(generator->random) % bound;
}
static bool one_in(struct generator *generator, size_t chances) {
  return below(generator, chances) == 0;
}
static uint64_t one_of(struct generator *generator, const uint64_t *values, size_t count) {
  return values[below(generator, count)];
}

/* One less, the same, or one more. */
static uint64_t near(struct generator *generator, uint64_t value) {
  return value - 1 + below(generator, 3);
}

static bool is_edge(const struct page *pages, size_t i) {
  return i == 0 || i == MODEL_PAGES || pages[i].region != pages[i - 1].region ||
         pages[i].site != pages[i - 1].site || pages[i].committed != pages[i - 1].committed;
}

/* A boundary in [low, high]: often one where something begins or ends, or the one beside it. */
static size_t pick_boundary(struct generator *generator, const struct page *pages, size_t low,
                            size_t high) {
  size_t at = low + below(generator, high - low + 1);
  if (one_in(generator, 2)) return at;
  bool upward = one_in(generator, 2);
  while (at > low && at < high && !is_edge(pages, at)) at = upward ? at + 1 : at - 1;
  if (!one_in(generator, 3)) return at;
  if (upward) return at > low ? at - 1 : at;
  return at < high ? at + 1 : at;
}

static struct span_of_pages pick_span_within(struct generator *generator, const struct page *pages,
                                             struct span_of_pages bounds, bool is_short) {
  size_t first = pick_boundary(generator, pages, bounds.first, bounds.end - 1);
  if (one_in(generator, 100)) return (struct span_of_pages){first, first};
  size_t furthest = is_short ? MIN(bounds.end, first + 3) : bounds.end;
  return (struct span_of_pages){first, pick_boundary(generator, pages, first + 1, furthest)};
}

static const struct span_of_pages all_pages = {0, MODEL_PAGES};

static struct span_of_pages pick_region(struct generator *generator) {
  return region_around(generator->model, below(generator, MODEL_PAGES));
}

/* The list takes few ranges that are not within one region. */
static struct span_of_pages pick_list_span(struct generator *generator, enum verb verb) {
  struct span_of_pages bounds = pick_region(generator);
  bool takes_whole = verb == VERB_SPLIT || verb == VERB_THREAD_END;
  if (takes_whole || one_in(generator, verb == VERB_COMMIT ? 12 : 5)) return bounds;

  bool makes_region = verb == VERB_RESERVE || verb == VERB_THREAD_START;
  if (makes_region ? !one_in(generator, 6) : one_in(generator, 7)) bounds = all_pages;
  bool is_short = verb != VERB_RESERVE && one_in(generator, 2);
  return pick_span_within(generator, generator->model->pages, bounds, is_short);
}

/* The tree takes any range. A long one wipes out what was built up, so most are short. */
static struct span_of_pages pick_tree_span(struct generator *generator) {
  if (one_in(generator, 10)) return pick_region(generator);
  struct span_of_pages bounds = one_in(generator, 3) ? pick_region(generator) : all_pages;
  return pick_span_within(generator, generator->model->pages, bounds, !one_in(generator, 3));
}

static uint64_t pick_heap_bytes(struct generator *generator) {
  if (one_in(generator, 3)) return below(generator, 3000);
  uint64_t edge = ONE_OF(generator, 1, 16, 216, KB / 2, 984, KB, 3 * KB / 2, 4096, 10200, 32728,
                         100000, MB / 2);
  return one_in(generator, 2) ? edge : near(generator, edge);
}

/* The model turns down an object of the wrong kind, if none of the right one is found. */
static uint32_t pick_object(struct generator *generator, enum object_kind kind) {
  size_t count = generator->model->object_count, start = below(generator, count + 1);
  for (size_t i = 0; i < count; i++) {
    uint32_t object = (uint32_t)(1 + (start + i) % count);
    if (generator->model->objects[object].kind == kind) return object;
  }
  return 0;
}

static void set_range(struct op *op, uint64_t base, struct span_of_pages span,
                      uint64_t page_bytes) {
  op->address = base + span.first * page_bytes;
  op->bytes = (span.end - span.first) * page_bytes;
}

static void fill_region(struct generator *generator, struct op *op) {
  const struct model *model = generator->model;
  struct span_of_pages span =
      model->release->has_tree ? pick_tree_span(generator) : pick_list_span(generator, op->verb);
  set_range(op, MODEL_BASE, span, model->page_bytes);
}

static void fill_split(struct generator *generator, struct op *op) {
  uint64_t page_bytes = generator->model->page_bytes;
  fill_region(generator, op);
  op->split_offset = below(generator, op->bytes / page_bytes + 1) * page_bytes;
}

static void fill_file_range(struct generator *generator, struct op *op) {
  const struct model *model = generator->model;
  op->object = pick_object(generator, MEMORY_FILE);
  set_range(op, 0, pick_span_within(generator, model->file_pages, all_pages, one_in(generator, 2)),
            model->page_bytes);
}

static void fill_new_object(struct generator *generator, struct op *op) {
  op->object = (uint32_t)generator->model->object_count + 1;
}

static void fill_new_arena(struct generator *generator, struct op *op) {
  fill_new_object(generator, op);
  op->has_bytes = one_in(generator, 2);
  op->choice = (uint8_t)ONE_OF(generator, STORAGE_HEAP, STORAGE_CALLER);
}

static void fill_block(struct generator *generator, struct op *op) {
  op->object = pick_object(generator, LIVE_BLOCK);
}

static void fill_arena(struct generator *generator, struct op *op) {
  op->object = pick_object(generator, LIVE_ARENA);
}

static void fill_limit(struct generator *generator, struct op *op) {
  op->bytes *= 20;
  if (op->tag == NMT_TAG_NONE) op->tag = NMT_TAG_TEST; /* HotSpot takes no limit for it */
  if (generator->limits_total) op->tag = NMT_TAG_TOTAL;
}

static void fill_classes(struct generator *generator, struct op *op) {
  op->classes.instances = pick_heap_bytes(generator);
  op->classes.arrays = below(generator, 100);
}

/* From the block's start; an offset into its header wraps below zero. */
static uint64_t pick_offset_in_block(struct generator *generator, uint64_t size) {
  if (one_in(generator, 7)) return -(uint64_t)HEADER_BYTES;
  uint64_t past_end = size + HEADER_BYTES;
  uint64_t offset =
      ONE_OF(generator, 0, size / 2, size, past_end, SEARCHED_BYTES, SEARCHED_BYTES + 8);
  return MIN(offset, past_end);
}

static void fill_pointer(struct generator *generator, struct op *op) {
  const struct model *model = generator->model;
  if (one_in(generator, 2))
    op->object = pick_object(generator, one_in(generator, 3) ? DEAD_BLOCK : LIVE_BLOCK);
  if (op->object) {
    op->address = pick_offset_in_block(generator, model->objects[op->object].bytes);
  } else {
    size_t page = pick_boundary(generator, model->pages, 0, MODEL_PAGES);
    op->address = MODEL_BASE + page * model->page_bytes;
  }
  op->address = near(generator, op->address);
}

static void fill_metaspace(struct generator *generator, struct op *op) {
  op->choice = (uint8_t)ONE_OF(generator, SPACE_METADATA, SPACE_CLASS);
  struct metaspace_figures *space = &op->metaspace;
  space->used = pick_heap_bytes(generator) * 8;
  space->free = one_in(generator, 2) ? 0 : pick_heap_bytes(generator) * 8;
  space->committed =
      space->used + space->free + (one_in(generator, 4) ? 0 : pick_heap_bytes(generator) * 8);
  space->reserved = space->committed * (1 + below(generator, 5000));
}

static void fill_report(struct generator *generator, struct op *op) {
  op->formats.as = op->formats.reread = NULL;
  op->choice = (uint8_t)ONE_OF(generator, REPORT_SUMMARY, REPORT_DETAIL, REPORT_DETAIL,
                               REPORT_SUMMARY_DIFF, REPORT_DETAIL_DIFF, REPORT_DETAIL_DIFF);
  op->text = (uint32_t)ONE_OF(generator, SCALE_BYTES, SCALE_BYTES, SCALE_DEFAULT, SCALE_DEFAULT,
                              SCALE_MB, SCALE_GB);
}

/* How often each verb is proposed, and what it needs beyond a tag, a size and a site. */
static const struct {
  unsigned weight;
  void (*fill)(struct generator *generator, struct op *op);
} proposals[VERB_COUNT] = {
    [VERB_RESERVE] = {12, fill_region},
    [VERB_COMMIT] = {24, fill_region},
    [VERB_UNCOMMIT] = {10, fill_region},
    [VERB_RELEASE] = {8, fill_region},
    [VERB_RETAG] = {3, fill_region},
    [VERB_SPLIT] = {4, fill_split},
    [VERB_THREAD_START] = {4, fill_region},
    [VERB_THREAD_END] = {4, fill_region},
    [VERB_FILE] = {3, fill_new_object},
    [VERB_FILE_ALLOC] = {5, fill_file_range},
    [VERB_FILE_FREE] = {3, fill_file_range},
    [VERB_MALLOC] = {10, fill_new_object},
    [VERB_REALLOC] = {5, fill_block},
    [VERB_FREE] = {7, fill_block},
    [VERB_LIMIT] = {1, fill_limit},
    [VERB_ARENA] = {4, fill_new_arena},
    [VERB_ARENA_ALLOC] = {10, fill_arena},
    [VERB_ARENA_MARK] = {2, fill_arena},
    [VERB_ARENA_ROLLBACK] = {2, fill_arena},
    [VERB_ARENA_DESTROY] = {3, fill_arena},
    [VERB_POOL_CLEAN] = {1, NULL},
    [VERB_CLASSES] = {1, fill_classes},
    [VERB_METASPACE] = {1, fill_metaspace},
    [VERB_READONLY] = {1, NULL},
    [VERB_BASELINE] = {2, NULL},
    [VERB_REPORT] = {4, fill_report},
    [VERB_PP] = {1, fill_pointer},
};
REQUIRE_ROWS(proposals, is_fuzzed(op), proposals[op->verb].weight > 0)

static enum verb pick_verb(struct generator *generator) {
  size_t ticket = below(generator, generator->total_weight);
  enum verb verb = 0;
  for (; ticket >= generator->weights[verb]; verb++) ticket -= generator->weights[verb];
  return verb;
}

/* A site for each of the case's first tags, and one for all the others. */
static uint32_t site_of_its_tag(const struct generator *generator, const struct op *op) {
  nmt_tag tag = NMT_TAG_CHUNK;
  if (op->verb == VERB_MALLOC) tag = (nmt_tag)op->tag;
  if (op->verb == VERB_REALLOC) tag = generator->model->objects[op->object].tag;
  uint32_t site = 0;
  while (site < CASE_TAGS && generator->tags[site] != tag) site++;
  return site;
}

static struct op propose(struct generator *generator) {
  struct op op = {.verb = (uint8_t)pick_verb(generator), .has_bytes = true};
  op.tag = (int8_t)generator->tags[below(generator, generator->tag_count)];
  op.high_tag = (int8_t)generator->tags[below(generator, generator->tag_count)];
  op.bytes = pick_heap_bytes(generator);
  op.site = (uint32_t)below(generator, generator->site_count);
  if (proposals[op.verb].fill) proposals[op.verb].fill(generator, &op);
  if (generator->sites_follow_tags && is_heap_op(&op)) op.site = site_of_its_tag(generator, &op);
  return op;
}

static bool real_library_has(const nmt_profile *profile, const struct op *op) {
  if (op_family(op) == FAMILY_FILE) return nmt_profile_has(profile, NMT_FEATURE_MEMORY_FILES);
  if (op->verb == VERB_SPLIT) return nmt_profile_has(profile, NMT_FEATURE_SPLIT);
  if (op->verb == VERB_PP) return nmt_profile_has(profile, NMT_FEATURE_POINTER_LOOKUP);
  if (op->verb == VERB_LIMIT) return nmt_profile_has(profile, NMT_FEATURE_MALLOC_LIMITS);
  return true;
}

static void draw_verbs(struct generator *generator) {
  enum theme { ONLY_MAP, ONLY_HEAP, MAP_AND_HEAP };
  const struct case_settings *settings = generator->settings;
  uint64_t theme = ONE_OF(generator, ONLY_MAP, ONLY_HEAP, MAP_AND_HEAP);
  for (enum verb verb = 0; verb < VERB_COUNT; verb++) {
    struct op sample = {.verb = (uint8_t)verb};
    if (proposals[verb].weight == 0) continue;
    if (settings->for_real_library && !real_library_has(settings->release->profile, &sample))
      continue;
    if (theme == ONLY_MAP && is_heap_op(&sample)) continue;
    if (theme == ONLY_HEAP && is_map_op(&sample)) continue;
    bool is_basic = verb == VERB_RESERVE || verb == VERB_MALLOC || verb == VERB_REPORT;
    if (!is_basic && one_in(generator, 4)) continue;
    generator->weights[verb] = proposals[verb].weight;
    generator->total_weight += proposals[verb].weight;
  }
}

/* Mostly a few of the tags that have rules of their own, and sometimes many of any kind. */
static void draw_tags(struct generator *generator) {
  bool takes_any = one_in(generator, 4);
  generator->tag_count = takes_any ? 2 + below(generator, MOST_CASE_TAGS - 1) : CASE_TAGS;
  for (size_t i = 0; i < MOST_CASE_TAGS; i++) {
    uint64_t tag = below(generator, NMT_TAG_COUNT);
    if (!takes_any)
      tag = ONE_OF(generator, NMT_TAG_NONE, NMT_TAG_TEST, NMT_TAG_GC, NMT_TAG_CLASS_SHARED,
                   NMT_TAG_CLASS, NMT_TAG_JAVA_HEAP, NMT_TAG_THREAD, NMT_TAG_THREAD_STACK,
                   NMT_TAG_NMT, NMT_TAG_CHUNK, tag);
    bool exists = nmt_profile_has_tag(generator->settings->release->profile, (nmt_tag)tag);
    generator->tags[i] = exists ? (nmt_tag)tag : NMT_TAG_TEST;
  }
  if (one_in(generator, 4)) {
    generator->tags[0] = NMT_TAG_CLASS_SHARED;
    generator->tags[1] = NMT_TAG_CLASS;
  }
}

static bool try_op(struct generator *generator, struct op op) {
  if (op.object > MOST_OBJECTS || !model_allows(generator->model, &op)) return false;
  /* The driver does not count the tracker's own memory, so it may skip such a limit. */
  if (generator->settings->for_real_library && op.verb == VERB_LIMIT && op.tag == NMT_TAG_NMT)
    return false;
  if (generator->settings->for_debug_build && breaks_precondition(generator->model, &op))
    return false;
  if (defects_risked(generator->model, &generator->memory, &op) & generator->settings->avoided)
    return false;
  op.fails = (uint8_t)model_refusal(generator->model, &op);
  write_op(&generator->writer, generator->model, &op);
  remember_for_defects(&generator->memory, generator->model, &op);
  model_apply(generator->model, &op);
  return true;
}

GString *generate_case(const struct case_settings *settings, uint64_t *page_bytes) {
  g_autoptr(GRand) random =
      g_rand_new_with_seed_array((const guint32[]){settings->seed, settings->number}, 2);
  struct generator self = {.settings = settings, .random = random}, *generator = &self;
  const uint64_t GB = (uint64_t)KB * MB;
  *page_bytes =
      ONE_OF(generator, 100, KB / 2, 4096, 4096, UINT64_C(64) * KB, MB / 2, GB / 2, 5 * GB);
  nmt_level level = one_in(generator, 8) ? NMT_LEVEL_SUMMARY : NMT_LEVEL_DETAIL;
  g_autofree struct model *model = self.model = model_new(settings->release, *page_bytes, level);
  self.site_count = 1 + below(generator, WRITER_SITES);
  self.sites_follow_tags = one_in(generator, 2);
  self.limits_total = one_in(generator, 2);
  draw_verbs(generator);
  draw_tags(generator);

  start_scenario_text(&self.writer, settings->release->profile, level);
  /* Long cases fork less often, but one that may meet a known defect will probably be shrunk. */
  bool may_fail = settings->for_real_library && settings->avoided != ALL_DEFECTS;
  size_t length = 1 + below(generator, may_fail ? LONGEST_RISKY_CASE : LONGEST_CASE);
  for (size_t made = 0, tries = 0; made < length && tries < length * PROPOSALS_PER_OP; tries++)
    made += try_op(generator, propose(generator));
  bool has_bytes = nmt_profile_scale_bytes(settings->release->profile, "1") != 0;
  struct op report = {.verb = VERB_REPORT,
                      .choice = level == NMT_LEVEL_DETAIL ? REPORT_DETAIL : REPORT_SUMMARY,
                      .text = has_bytes ? SCALE_BYTES : SCALE_DEFAULT};
  if (!try_op(generator, report)) { /* a debug build takes none with so much in the file */
    struct op emptying = {
        .verb = VERB_FILE_FREE, .has_bytes = true, .object = pick_object(generator, MEMORY_FILE)};
    set_range(&emptying, 0, all_pages, *page_bytes);
    try_op(generator, emptying);
    try_op(generator, report);
  }
  return self.writer.text;
}
