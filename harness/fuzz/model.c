/* The choice of a rule, the memory file, and the figures. */
#include "fuzz/model_rules.h"

struct model *model_new(const struct release *release, uint64_t page_bytes, nmt_level level) {
  struct model *model = g_new0(struct model, 1);
  model->release = release;
  model->page_bytes = page_bytes;
  model->keeps_sites = level == NMT_LEVEL_DETAIL;
  return model;
}

static uint64_t offset_of_op(const struct op *op) {
  return op_family(op) == FAMILY_FILE ? op->address : op->address - MODEL_BASE;
}

struct span_of_pages pages_of_op(const struct model *model, const struct op *op) {
  size_t first = offset_of_op(op) / model->page_bytes;
  return (struct span_of_pages){first, first + op->bytes / model->page_bytes};
}

static bool names_whole_pages(const struct model *model, const struct op *op) {
  if (!op->has_bytes || offset_of_op(op) % model->page_bytes != 0) return false;
  struct span_of_pages span = pages_of_op(model, op);
  return op->bytes % model->page_bytes == 0 && span.first < MODEL_PAGES && span.end <= MODEL_PAGES;
}

struct span_of_pages region_around(const struct model *model, size_t page) {
  unsigned region = model->pages[page].region;
  struct span_of_pages span = {page, page + 1};
  while (region && span.first > 0 && model->pages[span.first - 1].region == region) span.first--;
  while (region && span.end < MODEL_PAGES && model->pages[span.end].region == region) span.end++;
  return span;
}

uint32_t shown_site(const struct model *model, size_t page, bool of_commit) {
  if (!of_commit) return model->pages[region_around(model, page).first].site;
  return model->release->commits_show_reserving_site ? model->pages[page].site
                                                     : model->pages[page].commit_site;
}

static bool has_no_file(const struct model *model, G_GNUC_UNUSED const struct op *op) {
  for (size_t i = 0; i <= model->object_count; i++)
    if (model->objects[i].kind == MEMORY_FILE) return false;
  return true;
}

static bool is_in_the_file(const struct model *model, const struct op *op) {
  return model->objects[op->object].kind == MEMORY_FILE && names_whole_pages(model, op);
}

static void make_file(struct model *model, const struct op *op) {
  model->objects[op->object].kind = MEMORY_FILE;
}

static void allocate_in_file(struct model *model, const struct op *op) {
  fill_pages(model->file_pages, pages_of_op(model, op),
             (struct page){.tag = op->tag, .committed = true});
}

static void free_in_file(struct model *model, const struct op *op) {
  fill_pages(model->file_pages, pages_of_op(model, op), (struct page){0});
}

static const struct rule file_rules[VERB_COUNT] = {
    [VERB_FILE] = {has_no_file, make_file},
    [VERB_FILE_ALLOC] = {is_in_the_file, allocate_in_file},
    [VERB_FILE_FREE] = {is_in_the_file, free_in_file},
};
REQUIRE_ROWS(file_rules, is_fuzzed(op) && op_family(op) == FAMILY_FILE, file_rules[op->verb].apply)
REQUIRE_ROWS(list_rules, is_fuzzed(op) && op_family(op) == FAMILY_REGION,
             list_rules[op->verb].apply)
REQUIRE_ROWS(tree_rules, is_fuzzed(op) && op_family(op) == FAMILY_REGION,
             tree_rules[op->verb].apply)
REQUIRE_ROWS(heap_rules, is_fuzzed(op) && is_heap_op(op), heap_rules[op->verb].apply)

bool is_fuzzed(const struct op *op) {
  switch (op_family(op)) {
  case FAMILY_REGION:
  case FAMILY_FILE:
  case FAMILY_BLOCK:
  case FAMILY_ARENA:
  case FAMILY_RUNTIME:
  case FAMILY_QUERY: return !op_has_flag(op, NOT_FUZZED);
  case FAMILY_OS:
  case FAMILY_LIVE:
  case FAMILY_PLAYER:
  case FAMILY_LOOP: break;
  }
  return false;
}

/* NULL for an operation that changes nothing that the model keeps. */
static const struct rule *rule_of(const struct model *model, const struct op *op) {
  static const struct rule no_rule = {0};
  switch (op_family(op)) {
  case FAMILY_REGION:
    return model->release->has_tree ? &tree_rules[op->verb] : &list_rules[op->verb];
  case FAMILY_FILE: return &file_rules[op->verb];
  case FAMILY_BLOCK:
  case FAMILY_ARENA: return &heap_rules[op->verb];
  case FAMILY_OS:
  case FAMILY_LIVE:
  case FAMILY_LOOP: return &no_rule;
  case FAMILY_RUNTIME:
  case FAMILY_QUERY:
  case FAMILY_PLAYER: break;
  }
  return NULL;
}

bool model_allows(const struct model *model, const struct op *op) {
  if (op->object >= MODEL_OBJECTS || op->site >= MODEL_SITES) return false;
  const struct rule *rule = rule_of(model, op);
  if (!rule) return true;
  if (op_family(op) == FAMILY_REGION && !names_whole_pages(model, op)) return false;
  return rule->apply && (!rule->allows || rule->allows(model, op));
}

struct sums {
  uint64_t of[MODEL_ROWS][NMT_FIGURE_COUNT];
};

/* Both for the tag and for the total. */
static void add(struct sums *sums, nmt_tag tag, nmt_figure figure, uint64_t amount) {
  sums->of[row_of(NMT_TAG_TOTAL)][figure] += amount;
  sums->of[row_of(tag)][figure] += amount;
}

static void add_blocks(struct sums *sums, nmt_tag tag, uint64_t bytes, uint64_t count) {
  add(sums, tag, NMT_MALLOC_SIZE, bytes * count);
  add(sums, tag, NMT_MALLOC_COUNT, count);
}

static void add_heap(const struct model *model, struct sums *sums) {
  uint64_t header = model->release->chunk_header;
  for (size_t i = 0; i <= model->object_count; i++) {
    const struct object *object = &model->objects[i];
    if (object->kind == LIVE_BLOCK) add_blocks(sums, object->tag, object->bytes, 1);
    if (object->kind != LIVE_ARENA) continue;
    add(sums, object->tag, NMT_ARENA_COUNT, 1);
    for (size_t chunk = 0; chunk < object->chunk_count; chunk++) {
      add(sums, object->tag, NMT_ARENA_SIZE, object->chunks[chunk].payload);
      add_blocks(sums, NMT_TAG_CHUNK, object->chunks[chunk].payload + header, 1);
    }
  }
  for (size_t i = 0; i < POOLED_SIZES; i++)
    add_blocks(sums, NMT_TAG_CHUNK, pooled_chunk_sizes[i] + header, model->pools[i].count);
}

static void add_pages(const struct model *model, const struct page *pages, struct sums *sums) {
  for (size_t i = 0; i < MODEL_PAGES; i++) {
    if (pages[i].region) add(sums, pages[i].tag, NMT_MMAP_RESERVED, model->page_bytes);
    if (pages[i].committed) add(sums, pages[i].tag, NMT_MMAP_COMMITTED, model->page_bytes);
  }
}

static void set_peaks(uint64_t *now, const uint64_t *before, uint64_t region_peak) {
  bool is_new_peak = now[NMT_MALLOC_SIZE] > before[NMT_MALLOC_PEAK];
  now[NMT_MALLOC_PEAK] = is_new_peak ? now[NMT_MALLOC_SIZE] : before[NMT_MALLOC_PEAK];
  now[NMT_MALLOC_PEAK_COUNT] = is_new_peak ? now[NMT_MALLOC_COUNT] : before[NMT_MALLOC_PEAK_COUNT];
  now[NMT_ARENA_PEAK] = MAX(now[NMT_ARENA_SIZE], before[NMT_ARENA_PEAK]);
  now[NMT_MMAP_PEAK] = MAX(now[NMT_MMAP_COMMITTED], region_peak);
}

static void recount(struct model *model) {
  struct sums sums = {0};
  add_pages(model, model->pages, &sums);
  /* The file lifts a peak only while its memory is there, so it is added afterwards. */
  for (size_t row = 0; row < MODEL_ROWS; row++)
    model->region_peaks[row] = MAX(model->region_peaks[row], sums.of[row][NMT_MMAP_COMMITTED]);
  add_pages(model, model->file_pages, &sums);
  add_heap(model, &sums);
  for (size_t row = 0; row < MODEL_ROWS; row++)
    set_peaks(sums.of[row], model->figures[row], model->region_peaks[row]);

  uint64_t arena_bytes = sums.of[row_of(NMT_TAG_TOTAL)][NMT_ARENA_SIZE];
  sums.of[row_of(NMT_TAG_TOTAL)][NMT_MALLOC_SIZE] -= arena_bytes;
  sums.of[row_of(NMT_TAG_CHUNK)][NMT_MALLOC_SIZE] -= arena_bytes;
  memcpy(model->figures, sums.of, sizeof sums.of);
}

void model_apply(struct model *model, const struct op *op) {
  const struct rule *rule = rule_of(model, op);
  if (!rule || !rule->apply || op->fails) return;
  model->object_count = MAX(model->object_count, op->object);
  rule->apply(model, op);
  recount(model);
}
