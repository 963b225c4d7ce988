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
#include <unistd.h>

enum {
  CALLS_BETWEEN_FIGURES = 1024,
  ARENA_PATIENCE_SECONDS = 2,
  MILLISECONDS_BETWEEN_PROBES = 250,
  RUNS_ALONE = HOOK_SENDS_BEFORE | HOOK_SENDS_AFTER,
};

static _Thread_local struct hooked_call *innermost __attribute__((tls_model("initial-exec")));
static pthread_mutex_t order = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_mutex_t arena_order = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned unfinished_calls, calls_since_figures; /* under `order` */

static bool lock_arenas(void) {
  if (pthread_mutex_trylock(&arena_order) == 0) return true;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += ARENA_PATIENCE_SECONDS;
  return pthread_mutex_timedlock(&arena_order, &deadline) == 0;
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
  unsigned argument = channel->plan.hooks[call->hook].stack_argument;
  bool is_detail = *(const uint32_t *)channel->plan.level == JVM_LEVEL_DETAIL;
  return argument && is_detail ? (uintptr_t *)call->arguments[argument - 1] : NULL;
}

static void send_call(const struct hooked_call *call, uint64_t result) {
  struct message message = {MESSAGE_CALL, (uint8_t)call->hook,
                            call->outer ? (uint8_t)call->outer->hook : NO_HOOK, .result = result};
  memcpy(message.arguments, call->arguments, sizeof message.arguments);
  unsigned text_argument = channel->plan.hooks[call->hook].text_argument;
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

/* Other threads go on meanwhile. */
static void send_and_wait(enum message_kind kind) {
  pthread_mutex_lock(&order);
  send_message((struct message){.kind = (uint8_t)kind}, NULL);
  pthread_mutex_unlock(&order);
  wait_until_read();
  while (channel_is_open() && channel->holds_jvm) wait_for_scn();
}

static int64_t milliseconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static _Alignas(16) char own_baseline[MOST_BASELINE_BYTES];

/* By the first hooked call the JVM's baseline is constructed, and still empty. */
static void copy_empty_baseline(void) {
  memcpy(own_baseline, (void *)channel->plan.baseline.address, channel->plan.baseline.bytes);
}

/* Takes a summary as a report does, which makes the tracker look for resident stack pages. */
static void probe(bool is_last) {
  static pthread_mutex_t probing = PTHREAD_MUTEX_INITIALIZER;
  static int64_t next_time;
  if (*(const uint32_t *)channel->plan.level < JVM_LEVEL_SUMMARY) return;
  if (!((bool (*)(void))channel->plan.is_started)()) return; /* a summary reads the metaspace */
  if ((is_last ? pthread_mutex_lock(&probing) : pthread_mutex_trylock(&probing)) != 0) return;
  if (is_last || milliseconds_now() >= next_time) {
    send_and_wait(MESSAGE_BEFORE_PROBE);
    ((void (*)(void *, bool))channel->plan.take_baseline)(own_baseline, true);
    send_and_wait(is_last ? MESSAGE_LAST_PROBE : MESSAGE_AFTER_PROBE);
    next_time = is_last ? INT64_MAX : milliseconds_now() + MILLISECONDS_BETWEEN_PROBES;
  }
  pthread_mutex_unlock(&probing);
}

static void start_call(struct hooked_call *call) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (channel->plan.take_baseline) pthread_once(&once, copy_empty_baseline);
  if (call->flags & (HOOK_MAY_PROBE | HOOK_ENDS_THE_JVM)) probe(call->flags & HOOK_ENDS_THE_JVM);
  if (call->flags & HOOK_CHANGES_ARENAS && !lock_arenas())
    call->flags &= ~(uint64_t)HOOK_CHANGES_ARENAS; /* a later call sends its change */
  if (!(call->flags & (RUNS_ALONE | HOOK_DELAYS_FIGURES))) return;
  pthread_mutex_lock(&order);
  unfinished_calls++;
  if (call->flags & HOOK_SENDS_BEFORE) send_call(call, 0);
  if (call->flags & HOOK_WAITS && !call->outer) wait_until_read();
  if (!(call->flags & RUNS_ALONE)) pthread_mutex_unlock(&order);
}

static void finish_call(const struct hooked_call *call, uint64_t result) {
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

void before_call(struct hooked_call *call, const struct registers *registers) {
  int callers_errno = errno;
  const struct hook *hook = &channel->plan.hooks[call->hook];
  call->moved_function = hook->moved_function;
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
  if (getpid() != channel->jvm_pid || !channel_is_open()) return;
  bool has_arenas = lock_arenas();
  pthread_mutex_lock(&order);
  if (unfinished_calls == 0) send_figures();
  send_message((struct message){.kind = MESSAGE_EXIT}, NULL);
  pthread_mutex_unlock(&order);
  if (has_arenas) pthread_mutex_unlock(&arena_order);
  wait_until_read();
  while (channel_is_open() && channel->holds_jvm) wait_for_scn();
}
