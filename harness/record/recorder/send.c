/* The writing end of the ring. */
#include "record/recorder/recorder.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 200 };

pthread_mutex_t order = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

bool wait_for_scn(void) {
  sem_post(&channel->bell);
  usleep(NAP_MICROSECONDS);
  int refusal = pthread_mutex_trylock(&channel->scn_lives);
  if (refusal == EBUSY) return true;
  if (refusal == EOWNERDEAD) pthread_mutex_consistent(&channel->scn_lives);
  pthread_mutex_unlock(&channel->scn_lives);
  channel->is_open = false;
  return false;
}

static uint64_t put_words(uint64_t position, const void *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    memcpy(&channel->ring[(position + i) % RING_WORDS], (const uint64_t *)words + i,
           sizeof(uint64_t));
  return position + count;
}

/* The Mutex names no owner while a thread has no Thread, but libc always does. */
static bool lacks_map_lock(pid_t thread) {
  if (!plan.map_lock) return false;
  const volatile struct mutex_start *lock = *(struct mutex_start *const *)plan.map_lock;
  return !lock || lock->mutex.__data.__owner != thread;
}

/* A message is published whole, so a JVM that is killed here leaves no half of one. */
void send_message(struct message message, const void *following) {
  static _Thread_local pid_t thread __attribute__((tls_model("initial-exec")));
  if (!channel_is_open()) return; /* in a forked child, the lock's holder may be gone */
  if (!thread) thread = gettid();
  message.thread = thread;
  message.lacks_map_lock = lacks_map_lock(thread);
  pthread_mutex_lock(&order);
  uint64_t position = channel->words_written;
  uint64_t end = position + MESSAGE_WORDS + message.following_words;
  while (channel_is_open() && end - channel->words_read > RING_WORDS) wait_for_scn();
  if (channel_is_open()) {
    position = put_words(position, &message, MESSAGE_WORDS);
    put_words(position, following, message.following_words);
    atomic_store_explicit(&channel->words_written, end, memory_order_release);
  }
  pthread_mutex_unlock(&order);
}

void wait_until_read(void) {
  uint64_t end = channel->words_written;
  while (channel_is_open() && (channel->words_read < end || channel->holds_jvm)) wait_for_scn();
}

/* HotSpot changes its arena counters inline, so there is no call whose arguments could be sent. */
static void send_arena_changes_in(const volatile uint64_t *malloc_counters) {
  static struct { uint64_t count, bytes; } sent[MOST_JVM_TAGS];
  for (size_t tag = 0; tag < plan.tag_count; tag++) {
    const volatile uint64_t *arenas = malloc_counters + arena_counter(plan.counter_words, tag);
    uint64_t added_count = arenas[COUNTER_COUNT] - sent[tag].count;
    uint64_t added_bytes = arenas[COUNTER_BYTES] - sent[tag].bytes;
    if (!added_count && !added_bytes) continue;
    send_message(
        (struct message){MESSAGE_ARENA_CHANGE, .arguments = {tag, added_bytes, added_count}}, NULL);
    sent[tag].count += added_count;
    sent[tag].bytes += added_bytes;
  }
}

void send_arena_changes(void) {
  send_arena_changes_in((const uint64_t *)plan.malloc_counters.address);
}

void send_figures(void) {
  static uint64_t words[MOST_FIGURE_WORDS];
  const struct table *blocks = &plan.malloc_counters, *regions = &plan.mmap_counters;
  void *region_words = mempcpy(words, (void *)blocks->address, blocks->bytes);
  memcpy(region_words, (void *)regions->address, regions->bytes);
  uint32_t level = *(const uint32_t *)plan.level;
  if (plan.add_file_figures && level >= JVM_LEVEL_SUMMARY)
    ((void (*)(void *))plan.add_file_figures)(region_words);
  if (plan.follows_arenas) send_arena_changes_in(words);
  uint32_t word_count = (uint32_t)((blocks->bytes + regions->bytes) / sizeof *words);
  send_message(
      (struct message){MESSAGE_FIGURES, .following_words = word_count, .arguments = {level}},
      words);
}
