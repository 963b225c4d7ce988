#include "backends/reference/reference.h"

#include "backends/reference/embedding/real_frames.h"
#include "backends/reference/reference_calls.h"

static _Thread_local struct call *running_call;

void set_running_call(struct call *call) { running_call = call; }

nmt_tracker *reference_tracker(const struct backend *backend) {
  return ((const struct reference *)backend)->tracker;
}

static bool has_real_stacks(const struct backend *backend) {
  return backend->scenario->embeds[EMBED_REAL_STACKS];
}

static void capture_site(G_GNUC_UNUSED void *self, G_GNUC_UNUSED uintptr_t caller,
                         nmt_stack *stack) {
  *stack = *running_call->site;
}

static void name_frame(void *self, uintptr_t address, nmt_frame_name *name) {
  const struct named_frame *frame = scenario_frame(((struct backend *)self)->scenario, address);
  if (!frame) return;
  g_strlcpy(name->function, frame->function, sizeof name->function);
  name->offset = (size_t)frame->offset;
  if (frame->library) g_strlcpy(name->library, frame->library, sizeof name->library);
}

static void note_fault(void *self, const nmt_fault *fault) {
  if (!running_call) return; /* a damaged chunk, met while all is torn down */
  struct damage *damage = running_call->step->damage;
  running_call->fault = fault->status;
  g_free(damage->text);
  nmt_stack site = has_real_stacks(self) ? site_of_real_stack(&fault->site) : fault->site;
  *damage = (struct damage){fault->damage, true, site, g_strdup(fault->text)};
}

static struct diversion diversion_of(struct reference *self, bool maps_pages) {
  const bool *embeds = self->backend.scenario->embeds;
  return (struct diversion){
      .heap = embeds[EMBED_LIBC_HEAP] ? &self->heap : NULL,
      .space = embeds[EMBED_MAPPINGS] || maps_pages ? &self->space : NULL,
      .console = embeds[EMBED_STDIO] ? &self->console : NULL,
  };
}

static void note_success(struct reference *self, const struct step *step) {
  enum verb verb = step->op->verb;
  forget_released_pages(self, step);
  if (op_family(step->op) != FAMILY_BLOCK) return;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  if (verb == VERB_MALLOC || (verb == VERB_REALLOC && !step->address)) self->live_blocks++;
  if (verb == VERB_FREE && step->address) self->live_blocks--;
}

/* Keeps the words for `explain`, and returns what a failure should add to the status. */
static char *note_refusal(const struct call *call, nmt_status status) {
  struct reference *self = call->reference;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  if (call->fault != NMT_OK) {
    g_string_assign(self->explanation, call->step->damage->text);
    show_stand_ins(self->explanation, call->step);
    return g_strdup(call->step->damage->text);
  }
  g_string_printf(self->explanation, "%s: %s\n", nmt_status_name(status),
                  nmt_status_meaning(status));
  if (call->step->op->verb == VERB_VALIDATE)
    g_string_append_printf(self->explanation, "%s\n", self->broken_rule);
  return describe_met_record_limit(&self->records);
}

static struct step_result call_once(struct backend *backend, const struct step *step) {
  struct reference *self = (struct reference *)backend;
  struct call call = {self, step, step->site,
                      .diversion = diversion_of(self, op_family(step->op) == FAMILY_OS)};
  uint64_t record_limit = backend->scenario->record_limit;
  if (record_limit) record_heap_set_limit(&self->records, record_limit);
  call_from_site(has_real_stacks(backend) ? step->site : NULL);
  set_running_call(&call);
  divert_libc(&call.diversion);
  nmt_status status =
      call.diversion.console ? call_until_abort(&call, call_tracker) : call_tracker(&call);
  divert_libc(NULL);
  set_running_call(NULL);
  g_free(call.storage);

  struct step_result result = {.status = status, .object = call.made};
  if (status == NMT_OK)
    note_success(self, step);
  else
    result.detail = note_refusal(&call, status);
  if (record_limit) record_heap_set_limit(&self->records, 0); /* our own checks copy the map */
  if (!call.misbehaviour) return result;
  g_free(result.detail);
  return step_misbehaved(call.misbehaviour);
}

/* The part of a step that tests libnmt itself, once it has run. NULL if all is well. */
static char *check_embedded_step(struct backend *backend, const struct step *step) {
  if (has_real_stacks(backend) && step->printed)
    show_scenario_frames(step->printed, backend->scenario);
  if (op_reread_profile(step->op) && !step->op->fails)
    return reread_report(step->printed, op_reread_profile(step->op));
  /* A later release would hide pages that were wrong for a while. */
  if (!backend->scenario->embeds[EMBED_MAPPINGS] || op_family(step->op) != FAMILY_REGION)
    return NULL;
  return describe_broken_invariant(backend);
}

static struct step_result lacks_own_tag(void) {
  return step_unavailable("no profile has one of its tags");
}

static struct step_result apply(struct backend *backend, const struct step *step) {
  struct reference *self = (struct reference *)backend;
  const struct op *op = step->op;
  if (op_is_hotspots_own(op))
    return step_unavailable("it has a report that only HotSpot prints, so it needs --jvm");
  if (step->tag >= NMT_TAG_COUNT || op->high_tag >= NMT_TAG_COUNT) return lacks_own_tag();
  if (op->verb == VERB_REPORT || op->verb == VERB_BASELINE) commit_resident_pages(self);
  struct step_result result =
      backend->scenario->fails_every_record || step->fails_each_record
          ? call_past_every_failure(backend, &self->records, step, call_once)
          : call_once(backend, step);
  char *problem = result.end == STEP_DONE ? check_embedded_step(backend, step) : NULL;
  if (!problem) return result;
  g_free(result.detail);
  return step_misbehaved(problem);
}

static struct step_result read_figure(struct backend *backend, nmt_tag tag, nmt_figure figure,
                                      const nmt_stack *site) {
  if (tag >= NMT_TAG_COUNT) return lacks_own_tag();
  commit_resident_pages((struct reference *)backend);
  nmt_tracker *tracker = reference_tracker(backend);
  if (!site) return step_value(nmt_tag_figure(tracker, tag, figure));
  nmt_stack stack = has_real_stacks(backend) ? real_stack_of(site) : *site;
  return step_value(nmt_site_figure(tracker, &stack, tag, figure));
}

static struct step_result region_bytes_from(struct backend *backend, uintptr_t address) {
  return step_value(nmt_region_bytes_from(reference_tracker(backend), address));
}

static void add_region(void *extents, const nmt_range_info *range) {
  struct extent region = {.base = range->base, .bytes = range->bytes};
  if (!range->committed) g_array_append_val(extents, region);
}

static struct step_result list_regions(struct backend *backend, GArray *extents) {
  return step_status(nmt_visit_ranges(reference_tracker(backend), add_region, extents));
}

static struct step_result list_mappings(struct backend *backend, GArray *extents) {
  const struct page_table *pages = ((struct reference *)backend)->space.pages;
  for (uintptr_t at = 0; at != UINTPTR_MAX; at = page_run_end(pages, at)) {
    struct extent mapping = {at, page_run_end(pages, at) - at,
                             page_state_at(pages, at) == PAGES_COMMITTED};
    if (page_state_at(pages, at) != PAGES_UNMAPPED) g_array_append_val(extents, mapping);
  }
  return step_status(NMT_OK);
}

static const char *validate(struct backend *backend) {
  struct reference *self = (struct reference *)backend;
  const char *broken_rule = NULL;
  nmt_tracker_validate(self->tracker, &broken_rule);
  if (broken_rule || !backend->scenario->embeds[EMBED_MAPPINGS] ||
      backend->scenario->level == NMT_LEVEL_OFF)
    return broken_rule;
  g_free(self->stray_pages);
  self->stray_pages = describe_stray_pages(self->tracker, self->space.pages);
  return self->stray_pages;
}

static void destroy_arena(void *arena) { nmt_arena_destroy(arena); }

/* With `fail-every-record`, what a failed try leaves behind shows as a leak at the end. */
static void create_tracker(struct reference *self, const nmt_options *options) {
  struct record_heap *records = &self->records;
  for (size_t nth = self->backend.scenario->fails_every_record;; nth++) {
    records->calls_until_failure = nth;
    if (nmt_tracker_create(options, &self->tracker) == NMT_OK) break;
    if (nth == 0 || records->calls_until_failure > 0) g_error("out of memory");
    nmt_tracker_destroy(self->tracker); /* as a program's cleanup would: it is still NULL */
  }
  records->calls_until_failure = 0;
}

struct backend *reference_backend_new(const struct scenario *scenario, const nmt_profile *profile) {
  static const struct backend_functions functions = {
      apply, read_figure, region_bytes_from, list_regions, list_mappings, .validate = validate};
  struct reference *self = g_new0(struct reference, 1);
  self->backend =
      (struct backend){.functions = &functions, .scenario = scenario, .profile = profile};
  self->space.pages = page_table_new();
  self->touched = spans_new();
  self->explanation = g_string_new(NULL);
  self->arenas = g_hash_table_new_full(NULL, NULL, destroy_arena, g_free);

  self->heap = guarded_heap_allocator(&self->backend.heap);
  self->console.standard_error = g_string_new(NULL);
  nmt_allocator records = record_heap_allocator(&self->records);
  nmt_options options = NMT_OPTIONS_INIT(scenario->level);
  options.profile = profile;
  options.heap = scenario->embeds[EMBED_LIBC_HEAP] ? NULL : &self->heap;
  options.bookkeeping = &records;
  nmt_stack_source sites = {capture_site, name_frame, self};
  options.stack_source = has_real_stacks(&self->backend) ? NULL : &sites;
  options.on_fault = scenario->embeds[EMBED_STDIO] ? NULL : note_fault;
  options.fault_context = self;
  create_tracker(self, &options);
  return &self->backend;
}

const char *reference_backend_free(struct backend *backend) {
  struct reference *self = (struct reference *)backend;
  struct diversion diversion = diversion_of(self, false);
  diversion.console = NULL; /* there is no step for an abort to end */
  divert_libc(&diversion);
  g_hash_table_unref(self->arenas);
  nmt_tracker_destroy(self->tracker);
  divert_libc(NULL);
  /* A call that aborts owes no cleaning up. */
  bool leaks_records = self->records.live_bytes > 0 && !self->console.has_aborted;
  const char *leak = leaks_records                                   ? "records"
                     : backend->heap.unreleased != self->live_blocks ? "blocks or chunks"
                                                                     : NULL;
  guarded_heap_clear(&backend->heap);
  record_heap_clear(&self->records);
  page_table_free(self->space.pages);
  g_array_unref(self->touched);
  g_string_free(self->console.standard_error, TRUE);
  g_free(self->stray_pages);
  g_string_free(self->explanation, TRUE);
  g_free(self);
  return leak;
}

struct outcome *replay_on_reference(const struct scenario *scenario, const nmt_profile *profile,
                                    const struct observer *observer) {
  struct backend *backend = reference_backend_new(scenario, profile);
  struct outcome *outcome = replay(backend, observer);
  const char *leak = reference_backend_free(backend);
  if (leak && outcome->failures->len == 0) {
    g_autofree char *message = g_strconcat("by the end, the tracker has leaked ", leak, NULL);
    outcome_add_event(outcome, scenario, scenario->ops->len - 1, EVENT_CRASH, message);
    outcome_add_failure(outcome, scenario->ops->len - 1, "leak", message);
  }
  return outcome;
}
