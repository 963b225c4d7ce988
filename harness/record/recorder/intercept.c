/* What runs before and after each hooked function.
 *
 * `order` is held across a call that changes the tracker, so that messages are in the order of the
 * changes and peaks replay exactly. No such call takes one of HotSpot's locks. An arena's function
 * does, so `arena_order`, which is held across those, is taken first and given up after a while. */
#include "record/recorder/interceptor.h"
#include "record/recorder/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

enum {
  CALLS_BETWEEN_FIGURES = 1024,
  ARENA_PATIENCE_SECONDS = 2,
  MILLISECONDS_BETWEEN_PROBES = 250,
  REMEMBERED_STACKS = 1 << 14,
  RUNS_ALONE = HOOK_SENDS_BEFORE | HOOK_SENDS_AFTER,
};

static _Thread_local struct hooked_call *innermost __attribute__((tls_model("initial-exec")));
static _Thread_local bool is_probing __attribute__((tls_model("initial-exec")));
static pthread_mutex_t arena_order = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned unfinished_calls, calls_since_figures; /* under `order` */

static bool lock_arenas(void) {
  if (pthread_mutex_trylock(&arena_order) == 0) return true;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += ARENA_PATIENCE_SECONDS;
  if (pthread_mutex_timedlock(&arena_order, &deadline) == 0) return true;
  send_message((struct message){.kind = MESSAGE_ARENAS_OUT_OF_ORDER}, NULL);
  return false;
}

/* A stack that HotSpot took inside a hooked function has the interceptor in place of that
 * function's caller. Mending it keeps the JVM's own reports as they would be. */
static void restore_callers(uintptr_t *frames, const struct hooked_call *enclosing) {
  for (size_t i = 0; i < STACK_WORDS && enclosing; i++) {
    if (frames[i] != (uintptr_t)interceptor_return) continue;
    while (enclosing->outer && enclosing->return_address == frames[i]) /* it was a tail call */
      enclosing = enclosing->outer;
    frames[i] = enclosing->return_address;
    enclosing = enclosing->outer;
  }
}

/* Below detail level, the argument is there but holds garbage. */
static uintptr_t *stack_of(const struct hooked_call *call) {
  unsigned argument = plan.hooks[call->hook].stack_argument;
  bool is_detail = *(const uint32_t *)plan.level == JVM_LEVEL_DETAIL;
  return argument && is_detail ? (uintptr_t *)call->arguments[argument - 1] : NULL;
}

static void send_call(const struct hooked_call *call, uint64_t result) {
  struct message message = {MESSAGE_CALL, (uint8_t)call->hook,
                            call->outer ? (uint8_t)call->outer->hook : NO_HOOK, .result = result};
  memcpy(message.arguments, call->arguments, sizeof message.arguments);
  unsigned text_argument = plan.hooks[call->hook].text_argument;
  if (text_argument) {
    uint64_t text[TEXT_WORDS] = {0};
    strncpy((char *)text, (const char *)call->arguments[text_argument - 1], sizeof text - 1);
    message.following_words = TEXT_WORDS;
    send_message(message, text);
  } else {
    const uintptr_t *stack = stack_of(call);
    message.following_words = stack ? STACK_WORDS : 0;
    send_message(message, stack);
  }
}

/* Most blocks come from a few stacks, and pass without a lock. A forgotten one is just sent again.
 * An empty stack is always new, since all of them look alike. */
static bool has_new_stack(const struct hooked_call *call) {
  static _Atomic uint64_t hashes[REMEMBERED_STACKS];
  const uintptr_t *stack = stack_of(call);
  if (!stack || !stack[0]) return stack;
  const uint64_t odd_factor = 0x9e3779b97f4a7c15;
  uint64_t hash = (uint8_t)call->arguments[plan.hooks[call->hook].stack_argument - 2]; /* the tag */
  for (size_t i = 0; i < STACK_WORDS; i++) hash = (hash * odd_factor + stack[i]) * odd_factor;
  _Atomic uint64_t *slot = &hashes[(hash >> 32) % REMEMBERED_STACKS];
  if (*slot == hash) return false;
  *slot = hash;
  return true;
}

static int64_t milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* MemTracker::report(true, a stringStream on `text`, 1). It allocates nothing. */
static void write_summary(uint64_t text[MOST_REPORT_WORDS]) {
  static _Alignas(16) word stream[OBJECT_WORDS];
  ((void (*)(void *, void *, size_t))plan.new_stream)(stream, text,
                                                      MOST_REPORT_WORDS * sizeof *text);
  is_probing = true;
  ((void (*)(bool, void *, size_t))plan.write_report)(true, stream, 1);
  is_probing = false;
}

/* Takes a summary, which also makes the tracker look for resident stack pages. */
static void probe(bool is_last) {
  static pthread_mutex_t probing = PTHREAD_MUTEX_INITIALIZER;
  static int64_t next_time;
  static uint64_t text[MOST_REPORT_WORDS];
  if (*(const uint32_t *)plan.level < JVM_LEVEL_SUMMARY) return;
  if (!((bool (*)(void))plan.is_started)()) return; /* a summary reads the metaspace */
  if ((is_last ? pthread_mutex_lock(&probing) : pthread_mutex_trylock(&probing)) != 0) return;
  if (is_last || milliseconds_now() >= next_time) {
    send_message((struct message){.kind = MESSAGE_BEFORE_PROBE}, NULL);
    wait_until_read();
    write_summary(text);
    uint32_t words = (uint32_t)(strlen((char *)text) / sizeof *text + 1);
    send_message(
        (struct message){MESSAGE_AFTER_PROBE, .following_words = words, .arguments = {is_last}},
        text);
    wait_until_read();
    next_time = is_last ? INT64_MAX : milliseconds_now() + MILLISECONDS_BETWEEN_PROBES;
  }
  pthread_mutex_unlock(&probing);
}

static void start_call(struct hooked_call *call) {
  if (call->flags & HOOK_NOTES_ENTRY || (call->flags & HOOK_NOTES_NEW_STACK && has_new_stack(call)))
    send_call(call, (uintptr_t)call);
  if (call->flags & (HOOK_MAY_PROBE | HOOK_ENDS_THE_JVM)) probe(call->flags & HOOK_ENDS_THE_JVM);
  if (call->flags & HOOK_CHANGES_ARENAS && !lock_arenas())
    call->flags &= ~(uint64_t)HOOK_CHANGES_ARENAS; /* a later call sends its change */
  if (!(call->flags & (RUNS_ALONE | HOOK_DELAYS_FIGURES))) return;
  pthread_mutex_lock(&order);
  unfinished_calls++;
  if (call->flags & HOOK_SENDS_BEFORE) send_call(call, (uintptr_t)call);
  if (!(call->flags & RUNS_ALONE)) pthread_mutex_unlock(&order);
}

static void finish_call(const struct hooked_call *call, uint64_t result) {
  if (call->flags & HOOK_NOTES_RETURN) send_call(call, result);
  if (call->flags & HOOK_CHANGES_ARENAS) {
    pthread_mutex_lock(&order);
    send_arena_changes();
    pthread_mutex_unlock(&order);
    pthread_mutex_unlock(&arena_order);
  }
  if (!(call->flags & (RUNS_ALONE | HOOK_DELAYS_FIGURES))) return;
  if (!(call->flags & RUNS_ALONE)) pthread_mutex_lock(&order);
  if (call->flags & HOOK_SENDS_AFTER) send_call(call, result);
  unfinished_calls--;
  calls_since_figures += call->flags & HOOK_SENDS_FIGURES ? CALLS_BETWEEN_FIGURES : 1;
  if (calls_since_figures >= CALLS_BETWEEN_FIGURES && unfinished_calls == 0 &&
      pthread_mutex_trylock(&arena_order) == 0) {
    send_figures();
    calls_since_figures = 0;
    pthread_mutex_unlock(&arena_order);
  }
  pthread_mutex_unlock(&order);
}

static word return_zero(void) { return 0; }

void before_call(struct hooked_call *call, const struct registers *registers) {
  int callers_errno = errno;
  const struct hook *hook = &plan.hooks[call->hook];
  bool is_left_out = is_probing && hook->flags & HOOK_IS_LEFT_OUT_OF_PROBES;
  call->moved_function = is_left_out ? (uintptr_t)return_zero : hook->moved_function;
  memcpy(call->arguments, registers->arguments, sizeof call->arguments);
  call->outer = innermost;
  call->flags = channel_is_open() ? hook->flags : 0;
  uintptr_t *stack = stack_of(call);
  if (stack) restore_callers(stack, call->outer);
  start_call(call);
  innermost = call;
  errno = callers_errno;
}

void after_call(struct hooked_call *call, const struct registers *registers) {
  int callers_errno = errno;
  innermost = call->outer;
  finish_call(call, registers->result);
  errno = callers_errno;
}

/* Other threads may still run, so the recording ends where these figures were read. */
void end_recording(void) {
  if (!channel_is_open()) return;
  bool has_arenas = lock_arenas();
  pthread_mutex_lock(&order);
  if (unfinished_calls == 0) send_figures();
  send_message((struct message){.kind = MESSAGE_EXIT}, NULL);
  pthread_mutex_unlock(&order);
  if (has_arenas) pthread_mutex_unlock(&arena_order);
  wait_until_read();
}
