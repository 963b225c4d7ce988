/* The call stacks that the JVM's own walker gives the tracker. */
#include "record/laws/laws.h"

#include <inttypes.h>

/* A healthy JVM has some short stacks: a thread's first calls, and those from generated code. */
enum { FRAMES_OF_A_WHOLE_STACK = 3 };

/* How the symbols of the walker and of the tracker start. */
static const char *const inner_symbols[] = {"_ZN15NativeCallStack",    "_ZN2os16get_native_stack",
                                            "_ZN2os13current_frame",   "_ZN10MemTracker",
                                            "_ZN13MallocTracker",      "_ZN20VirtualMemoryTracker",
                                            "_ZN18ThreadStackTracker", "_ZN17MemoryFileTracker"};

struct stack_counts {
  uint64_t stacks, short_stacks;
};

struct site_state {
  struct stack_counts of_regions, of_blocks;
  unsigned last_number; /* each site counts once, and an empty stack each time */
  bool has_found_inner_start;
};

static bool starts_inside(const struct site *site) {
  for (size_t i = 0; site && i < G_N_ELEMENTS(inner_symbols); i++)
    if (g_str_has_prefix(site->top_symbol, inner_symbols[i])) return true;
  return false;
}

/* A broken walker spoils thousands of sites, so the first stands for all. */
static void take_site(struct site_state *state, struct stack_counts *tally,
                      struct evidence *evidence, const struct site *site) {
  if (site && site->number <= state->last_number) return;
  if (site) state->last_number = site->number;
  tally->stacks++;
  tally->short_stacks += !site || g_strv_length(site->frames) < FRAMES_OF_A_WHOLE_STACK;
  if (state->has_found_inner_start || !starts_inside(site)) return;
  state->has_found_inner_start = true;
  findings_group(evidence->findings,
                 (struct law_case){LAW_SITE_STARTS_IN_CALLER, NMT_TAG_TOTAL, site, NULL});
}

/* The tracker is itself the caller when it commits resident pages, and for its own blocks. */
static void take_call(void *pointer, struct evidence *evidence, const struct tracker_call *call) {
  struct site_state *state = pointer;
  if (call->op.has_site && !call->is_of_probe)
    take_site(state, &state->of_regions, evidence, call->site);
}

static void take_notice(void *pointer, struct evidence *evidence, const struct notice *notice) {
  struct site_state *state = pointer;
  if (notice->kind == NOTICE_NEW_SITE && notice->tag->tag != NMT_TAG_NMT)
    take_site(state, &state->of_blocks, evidence, notice->site);
}

static bool is_mostly_short(struct stack_counts tally) {
  return tally.short_stacks > tally.stacks / 2;
}

static void conclude(void *pointer, struct evidence *evidence) {
  const struct site_state *state = pointer;
  if (!evidence->is_started ||
      !(is_mostly_short(state->of_regions) || is_mostly_short(state->of_blocks)))
    return;
  finding_set_remark(
      findings_group(evidence->findings,
                     (struct law_case){LAW_SITES_ARE_WHOLE, NMT_TAG_TOTAL, NULL, NULL}),
      "Fewer than %d frames are in %" PRIu64 " of %" PRIu64 " stacks of regions, and %" PRIu64
      " of %" PRIu64 " of blocks.",
      FRAMES_OF_A_WHOLE_STACK, state->of_regions.short_stacks, state->of_regions.stacks,
      state->of_blocks.short_stacks, state->of_blocks.stacks);
}

const struct check site_check = {sizeof(struct site_state), .take_call = take_call,
                                 .take_notice = take_notice, .conclude = conclude};
