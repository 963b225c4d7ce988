#include "record/hooks.h"

#include "patch/detour.h"
#include "record/procfs.h"

#include <errno.h>

enum {
  ALL = FOR_RECORDING | FOR_REGIONS_ONLY | FOR_AUDIT,
  RECORDINGS = FOR_RECORDING | FOR_REGIONS_ONLY,
  REGION = HOOK_SENDS_BEFORE | HOOK_SENDS_FIGURES,
  REGION_AFTERWARDS = HOOK_SENDS_AFTER | HOOK_SENDS_FIGURES,
};

/* A function is hooked in each build that has it. hotspot/bindings.def says which must. */
static const struct hook_row {
  enum binding binding;
  unsigned purposes;
  enum role role;
  unsigned flags, stack_argument, text_argument; /* as in struct hook */
  enum { ANY_SIGNATURE, TODAYS_SIGNATURE, OLDER_SIGNATURE } only_with;
} hook_rows[] = {
    {BIND_RESERVE, ALL, ROLE_RESERVE, REGION, .stack_argument = 3},
    {BIND_COMMIT, ALL, ROLE_COMMIT, REGION, .stack_argument = 3},
    {BIND_COMMIT_IN_REGION, ALL, ROLE_COMMIT_IN_REGION, REGION, .stack_argument = 4},
    {BIND_UNCOMMIT, ALL, ROLE_UNCOMMIT, .flags = REGION},
    {BIND_RELEASE, ALL, ROLE_RELEASE, .flags = REGION},
    {BIND_RETAG, ALL, ROLE_RETAG, REGION, .only_with = TODAYS_SIGNATURE},
    {BIND_RETAG, ALL, ROLE_RETAG_AT, REGION, .only_with = OLDER_SIGNATURE},
    {BIND_SPLIT, ALL, ROLE_SPLIT, REGION, .only_with = TODAYS_SIGNATURE},
    {BIND_SPLIT, ALL, ROLE_SPLIT_UNTAGGED, REGION_AFTERWARDS, .only_with = OLDER_SIGNATURE},
    /* These two probe the stacks, and add each commit to the figures after it is in the tree. */
    {BIND_SNAPSHOT_REGIONS, ALL, .flags = HOOK_DELAYS_FIGURES},
    {BIND_SNAPSHOT_STACKS, ALL, .flags = HOOK_DELAYS_FIGURES},
    /* These two take the tracker's lock themselves, so they send nothing. */
    {BIND_START_THREAD, ALL, .role = ROLE_THREAD_START},
    {BIND_END_THREAD, ALL, ROLE_THREAD_END, .flags = HOOK_MAY_PROBE},

    {BIND_NEW_FILE, ALL, ROLE_FILE, REGION_AFTERWARDS, .text_argument = 1},
    {BIND_ALLOCATE_IN_FILE, ALL, ROLE_FILE_ALLOC, REGION, .stack_argument = 4},
    {BIND_FREE_IN_FILE, ALL, ROLE_FILE_FREE, .flags = REGION},

    {BIND_RECORD_MALLOC, FOR_RECORDING, ROLE_MALLOC, HOOK_SENDS_AFTER, .stack_argument = 4},
    {BIND_RECORD_FREE, FOR_RECORDING, ROLE_FREE, .flags = HOOK_SENDS_BEFORE},
    {BIND_REALLOC, FOR_RECORDING, ROLE_REALLOC, .flags = HOOK_SENDS_BEFORE},
    {BIND_DEACCOUNT, FOR_RECORDING, ROLE_DEACCOUNT, .flags = HOOK_SENDS_BEFORE},

    {BIND_NEW_UNSIZED_ARENA, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},
    {BIND_NEW_ARENA, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},
    {BIND_DESTROY_ARENA, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},
    {BIND_GROW_ARENA, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},
    {BIND_SET_ARENA_SIZE, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},
    {BIND_EMPTY_ARENA, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},
    {BIND_MOVE_ARENA, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},
    {BIND_RETAG_ARENA, FOR_RECORDING, .flags = HOOK_CHANGES_ARENAS},

    {BIND_TAKE_BASELINE, RECORDINGS, ROLE_BASELINE, .flags = HOOK_NOTES_RETURN},
    {BIND_PRINT_SUMMARY, RECORDINGS, ROLE_PRINT_SUMMARY, .flags = HOOK_NOTES_ENTRY},
    {BIND_PRINT_DIFF, RECORDINGS, ROLE_PRINT_DIFF, .flags = HOOK_NOTES_ENTRY},
    {BIND_EXIT_REPORT, RECORDINGS, .role = ROLE_EXIT_REPORT},
    {BIND_NAME_SCALE, RECORDINGS, ROLE_NAME_SCALE, .flags = HOOK_NOTES_ENTRY},

    {BIND_RECORD_MALLOC, FOR_AUDIT, ROLE_NEW_SITE, HOOK_NOTES_NEW_STACK, .stack_argument = 4},
    {BIND_SET_THREAD, FOR_AUDIT, ROLE_SET_THREAD, .flags = HOOK_NOTES_ENTRY},
    {BIND_DETACH_THREAD, FOR_AUDIT, .role = ROLE_DETACH_THREAD},
    {BIND_END_START_UP, FOR_AUDIT, ROLE_END_START_UP, .flags = HOOK_NOTES_ENTRY},
    {BIND_PROTECT, FOR_AUDIT, ROLE_PROTECT, .flags = HOOK_NOTES_ENTRY},
    {BIND_GUARD, FOR_AUDIT, ROLE_GUARD, .flags = HOOK_NOTES_ENTRY},
    {BIND_UNGUARD, FOR_AUDIT, ROLE_UNGUARD, .flags = HOOK_NOTES_ENTRY},
    /* It runs every five seconds, in a JVM that does nothing else too. */
    {BIND_CLEAN_POOLS, FOR_AUDIT, .flags = HOOK_MAY_PROBE},
    /* It crashes while an archive that is being dumped has no header yet. */
    {BIND_READONLY_BYTES, FOR_AUDIT, .flags = HOOK_IS_LEFT_OUT_OF_PROBES},
    {BIND_BEFORE_EXIT, FOR_AUDIT, .flags = HOOK_ENDS_THE_JVM},
};

struct planner {
  struct channel *channel;
  enum purpose purpose;
  const struct build *jvm;
  enum binding used[BINDING_COUNT];
  size_t used_count;
};

/* NULL, with errno, if it cannot be read. The caller frees it. */
static uint8_t *read_code(pid_t pid, const struct symbol *function) {
  g_autofree uint8_t *code = g_malloc(function->bytes + 1);
  return procfs_read(pid, (word)function->address, code, function->bytes) ? g_steal_pointer(&code)
                                                                          : NULL;
}

/* The library has just been loaded: no code can run yet, and no variable is set. */
static uintptr_t decode_constant(pid_t pid, const struct symbol *function) {
  g_autofree uint8_t *code = read_code(pid, function);
  return code ? constant_of_function((word)function->address, code, function->bytes) : 0;
}

static bool can_be_followed(const struct build *jvm, GError **error) {
  if (jvm->release < FIRST_RELEASE_TO_FOLLOW)
    return set_error(error, "it is JDK %s, and %d or later is needed", jvm->version,
                     FIRST_RELEASE_TO_FOLLOW);
  if (jvm->has_asserts) return set_error(error, "it is a debug build, which only --jvm takes");
  return jvm->tag_count <= MOST_JVM_TAGS ||
         set_error(error, "it has %zu tags, and at most %d fit", jvm->tag_count, MOST_JVM_TAGS);
}

/* With the address that it has in the JVM, or 0. */
static struct table use(struct planner *planner, enum binding binding) {
  planner->used[planner->used_count++] = binding;
  const struct symbol *symbol = &planner->jvm->symbols[binding];
  return (struct table){(uintptr_t)symbol->address, symbol->bytes};
}

static void plan_variables(struct planner *planner) {
  struct plan *plan = &planner->channel->plan;
  plan->level = use(planner, BIND_LEVEL).address;
  plan->level_flag = use(planner, BIND_LEVEL_FLAG).address;
  plan->malloc_counters = use(planner, BIND_MALLOC_COUNTERS);
  plan->mmap_counters = use(planner, BIND_MMAP_COUNTERS);
  plan->tag_count = planner->jvm->tag_count;
  plan->counter_words = planner->jvm->counter_words;
  plan->follows_arenas = planner->purpose == FOR_RECORDING;
  if (planner->purpose != FOR_AUDIT) use(planner, BIND_BASELINE); /* to know it from a report's */
  plan->add_file_figures = use(planner, BIND_ADD_FILE_FIGURES).address;
}

static bool plan_audit(struct planner *planner, const struct library *library, GError **error) {
  struct plan *plan = &planner->channel->plan;
  plan->new_stream = use(planner, BIND_NEW_STREAM).address;
  plan->write_report = use(planner, BIND_WRITE_REPORT).address;
  plan->is_started = use(planner, BIND_IS_STARTED).address;
  plan->map_lock = use(planner, BIND_MAP_LOCK).address;
  use(planner, BIND_THREAD_COUNT); /* the laws read these two */
  use(planner, BIND_MAX_HEAP_FLAG);
  plan->mmap_slot = (uintptr_t)library_import_slot(library, "mmap64");
  if (!plan->mmap_slot) plan->mmap_slot = (uintptr_t)library_import_slot(library, "mmap");
  plan->munmap_slot = (uintptr_t)library_import_slot(library, "munmap");
  plan->exit_slot = (uintptr_t)library_import_slot(library, "_exit");
  return (plan->mmap_slot && plan->munmap_slot) ||
         set_error(error, "it does not import mmap and munmap");
}

static bool add_hook(struct planner *planner, struct stubs *stubs, const struct hook_row *row,
                     GError **error) {
  struct plan *plan = &planner->channel->plan;
  const struct symbol *function = &planner->jvm->symbols[row->binding];
  g_autofree uint8_t *code = read_code(planner->jvm->pid, function);
  const unsigned audit_flags = HOOK_MAY_PROBE | HOOK_ENDS_THE_JVM;
  g_assert(plan->hook_count < MOST_HOOKS);
  struct hook *hook = &plan->hooks[plan->hook_count];
  *hook = (struct hook){
      .function = (uintptr_t)function->address,
      .flags = planner->purpose == FOR_AUDIT ? row->flags : row->flags & ~audit_flags,
      .stack_argument = row->stack_argument,
      .text_argument = row->text_argument,
  };
  const char *problem =
      code ? add_detour(stubs, hook, (uint8_t)plan->hook_count, code, function->bytes)
           : g_strerror(errno);
  return !problem ||
         set_error(error, "%s cannot be hooked: %s", binding_name(row->binding), problem);
}

static bool plan_hooks(struct planner *planner, enum role roles[MOST_HOOKS], GError **error) {
  struct channel *channel = planner->channel;
  g_autoptr(GByteArray) code = g_byte_array_new();
  struct stubs stubs = {code, channel->stub_area, channel->interceptor};
  for (const struct hook_row *row = hook_rows; row < hook_rows + G_N_ELEMENTS(hook_rows); row++) {
    bool is_older = planner->jvm->adapters[row->binding];
    if (!(row->purposes & planner->purpose) ||
        row->only_with == (is_older ? TODAYS_SIGNATURE : OLDER_SIGNATURE) ||
        !use(planner, row->binding).address)
      continue;
    if (!add_hook(planner, &stubs, row, error)) return false;
    roles[channel->plan.hook_count++] = row->role;
  }
  g_assert(code->len <= sizeof channel->plan.stubs);
  if (code->len > 0) memcpy(channel->plan.stubs, code->data, code->len);
  return build_has_needed(planner->jvm, planner->used, planner->used_count, error);
}

bool make_plan(struct channel *channel, enum purpose purpose, enum role roles[MOST_HOOKS],
               struct build *jvm, GError **error) {
  struct library *library = library_open(channel->library_path, error);
  if (!library) return false;
  library_set_load_bias(library, channel->load_bias);
  struct planner planner = {channel, purpose, .jvm = jvm};
  channel->plan = (struct plan){0};
  bool is_planned =
      build_describe(jvm, library, &(struct memory_reader){procfs_read, decode_constant}, error) &&
      can_be_followed(jvm, error);
  if (is_planned) plan_variables(&planner);
  is_planned = is_planned && (purpose != FOR_AUDIT || plan_audit(&planner, library, error)) &&
               plan_hooks(&planner, roles, error);
  library_close(library);
  if (!is_planned)
    g_prefix_error(error, "%s cannot be followed as it runs: ", channel->library_path);
  return is_planned;
}

bool read_malloc_figures(const struct build *jvm, struct live_figures *figures) {
  const struct symbol *counters = &jvm->symbols[BIND_MALLOC_COUNTERS];
  return procfs_read(jvm->pid, (word)counters->address, figures->words, counters->bytes);
}

bool live_figure(const struct build *jvm, const struct live_figures *figures,
                 const struct build_tag *tag, nmt_figure figure, uint64_t *value) {
  uint64_t in_arenas = 0; /* which a snapshot takes off the chunks, and live counters do not */
  if (figure == NMT_MALLOC_SIZE && (!tag || tag->tag == NMT_TAG_CHUNK))
    build_figure(jvm, figures->words, NULL, NMT_ARENA_SIZE, &in_arenas);
  if (!build_figure(jvm, figures->words, tag, figure, value)) return false;
  *value -= in_arenas;
  return true;
}
