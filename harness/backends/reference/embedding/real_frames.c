#include "backends/reference/embedding/real_frames.h"

#include <inttypes.h>

typedef uintptr_t relay(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static _Thread_local const nmt_stack *next_site;
/* The function to call, then the frames around it, innermost first. Each relay takes the last. */
static _Thread_local relay *route[1 + NMT_STACK_DEPTH];
static _Thread_local size_t route_length;

#define EACH_FRAME(X)                                                                              \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)

/* The store after the call keeps it from becoming a jump, and any two relays from being merged. */
#define DEFINE_RELAY(number)                                                                       \
  __attribute__((visibility("default")))                                                           \
  uintptr_t scn_frame_##number(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e) {  \
    uintptr_t result = route[--route_length](a, b, c, d, e);                                       \
    __attribute__((unused)) volatile int passed = (number);                                        \
    return result;                                                                                 \
  }
EACH_FRAME(DEFINE_RELAY)

/* By rising address, as a scenario's frames are, since a report puts equal sites in that order. */
#define LIST_RELAY(number) {scn_frame_##number, "scn_frame_" #number, 0},
static struct real_frame {
  relay *function;
  const char *name;
  uintptr_t return_address;
} frames[] = {EACH_FRAME(LIST_RELAY)};

G_STATIC_ASSERT(G_N_ELEMENTS(frames) == MOST_REAL_FRAMES);

static G_GNUC_NO_INLINE uintptr_t own_return_address(G_GNUC_UNUSED uintptr_t a,
                                                     G_GNUC_UNUSED uintptr_t b,
                                                     G_GNUC_UNUSED uintptr_t c,
                                                     G_GNUC_UNUSED uintptr_t d,
                                                     G_GNUC_UNUSED uintptr_t e) {
  return (uintptr_t)__builtin_return_address(0);
}

static int by_address(const void *left, const void *right) {
  const struct real_frame *a = left, *b = right;
  return (a->return_address > b->return_address) - (a->return_address < b->return_address);
}

__attribute__((constructor)) static void find_return_addresses(void) {
  for (size_t i = 0; i < MOST_REAL_FRAMES; i++) {
    relay *volatile function = frames[i].function; /* or a copy of it might be inlined here */
    route[route_length++] = own_return_address;
    frames[i].return_address = function(0, 0, 0, 0, 0);
  }
  qsort(frames, MOST_REAL_FRAMES, sizeof *frames, by_address);
}

/* The parser has seen to it that there is one. */
static const struct real_frame *frame_playing(uintptr_t address) {
  size_t number = 0;
  while (named_frame_address(number) != address) number++;
  return &frames[number];
}

void call_from_site(const nmt_stack *site) { next_site = site; }

any_function *route_call(any_function *function) {
  if (!next_site) return function;
  route[0] = (relay *)function;
  for (size_t i = 0; i < NMT_STACK_DEPTH; i++)
    route[1 + i] = frame_playing(next_site->frames[i])->function;
  route_length = NMT_STACK_DEPTH;
  return (any_function *)route[NMT_STACK_DEPTH];
}

nmt_stack real_stack_of(const nmt_stack *site) {
  nmt_stack stack;
  for (size_t i = 0; i < NMT_STACK_DEPTH; i++)
    stack.frames[i] = frame_playing(site->frames[i])->return_address;
  return stack;
}

nmt_stack site_of_real_stack(const nmt_stack *stack) {
  nmt_stack site = *stack;
  for (size_t i = 0; i < NMT_STACK_DEPTH; i++)
    for (size_t number = 0; number < MOST_REAL_FRAMES; number++)
      if (stack->frames[i] == frames[number].return_address)
        site.frames[i] = named_frame_address(number);
  return site;
}

static void replace_frame(GString *text, size_t number, const struct named_frame *named,
                          const char *gap) {
  const struct real_frame *frame = &frames[number];
  g_autofree char *real =
      g_strdup_printf("[0x%016" PRIxPTR "]%s%s+0x%" PRIxPTR "\n", frame->return_address, gap,
                      frame->name, frame->return_address - (uintptr_t)frame->function);
  g_autofree char *shown =
      g_strdup_printf("[0x%016" PRIxPTR "]%s%s+0x%x\n", named_frame_address(number), gap,
                      named->function, (unsigned)named->offset);
  g_auto(GStrv) parts = g_strsplit(text->str, real, -1); /* g_string_replace is quadratic */
  g_autofree char *replaced = g_strjoinv(shown, parts);
  g_string_assign(text, replaced);
}

void show_scenario_frames(GString *text, const struct scenario *scenario) {
  for (size_t i = 0; text->len > 0 && i < MIN(scenario->named_frames->len, MOST_REAL_FRAMES); i++) {
    const struct named_frame *frame = scenario_frame(scenario, named_frame_address(i));
    replace_frame(text, i, frame, "");
    replace_frame(text, i, frame, " ");
  }
}
