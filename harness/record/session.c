#include "record/session.h"

#include "record/detour.h"
#include "record/launch.h"

#include <sys/wait.h>

enum { MESSAGE_WORDS = sizeof(struct message) / sizeof(uint64_t) };

struct session {
  struct launch launch;
  pid_t command;
  const char *command_name;
  enum purpose purpose;
  struct build jvm;
  struct decoder decoder;
  uint64_t position, end; /* in the ring: what is read, and what is known to be written */
  bool was_idle;
  uint64_t following[TEXT_WORDS];
  struct live_figures figures;
};

struct session *session_open(enum purpose purpose, GError **error) {
  if (!detours_are_possible(error)) return NULL;
  g_autoptr(session_t) session = g_new0(struct session, 1);
  session->purpose = purpose;
  return launch_open(&session->launch, error) ? g_steal_pointer(&session) : NULL;
}

GStrv session_environment(const struct session *session, GStrv environment) {
  return launch_environment(&session->launch, environment);
}

void session_set_command(struct session *session, pid_t child, const char *name) {
  session->command = child;
  session->command_name = name;
}

static bool command_has_ended(const struct session *session) {
  siginfo_t end = {0};
  return waitid(P_PID, (id_t)session->command, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         end.si_pid != 0;
}

bool session_next_jvm(struct session *session, GError **error) {
  struct channel *channel = session->launch.channel;
  while (channel->state != CHANNEL_ASKS) {
    if (command_has_ended(session)) {
      g_set_error(error, SCN_ERROR, 0,
                  "scn: %s ended, and was not seen to load a libjvm.so; it must be or start a "
                  "HotSpot JVM that honours LD_PRELOAD",
                  session->command_name);
      return false;
    }
    launch_doze(&session->launch);
  }
  if (!make_plan(channel, session->purpose, session->decoder.roles, &session->jvm, error)) {
    session_close(session);
    return false;
  }
  channel->state = CHANNEL_OPEN;
  session->decoder.jvm = &session->jvm;
  session->decoder.sites = sites_new(session->jvm.pid);
  return true;
}

void session_wake(struct session *session) { sem_post(&session->launch.channel->bell); }

void session_free(struct session *session) {
  if (!session) return;
  launch_clear(&session->launch);
  sites_free(session->decoder.sites);
  g_free(session);
}

const struct build *session_jvm(const struct session *session) { return &session->jvm; }

/* A JVM that is crashing may have written anywhere, so no length is trusted. */
static void take_words(struct session *session, void *words, size_t room, size_t count) {
  const uint64_t *ring = session->launch.channel->ring;
  size_t start = session->position % RING_WORDS, taken = MIN(count, room);
  size_t before_wrap = MIN(taken, RING_WORDS - start);
  void *rest = mempcpy(words, ring + start, before_wrap * sizeof *ring);
  memcpy(rest, ring, (taken - before_wrap) * sizeof *ring);
  session->position += count;
}

static nmt_level level_of(uint64_t number) {
  if (number == JVM_LEVEL_DETAIL) return NMT_LEVEL_DETAIL;
  return number == JVM_LEVEL_SUMMARY ? NMT_LEVEL_SUMMARY : NMT_LEVEL_OFF;
}

static bool take_event(struct session *session, struct live_event *event) {
  struct message message;
  take_words(session, &message, MESSAGE_WORDS, MESSAGE_WORDS);
  switch ((enum message_kind)message.kind) {
  case MESSAGE_CALL:
  case MESSAGE_ARENA_CHANGE:
    take_words(session, session->following, TEXT_WORDS, message.following_words);
    event->kind = LIVE_CALL;
    if (decode_call(&session->decoder, &message, session->following, &event->call)) return true;
    event->kind = LIVE_NOTICE;
    return decode_notice(&session->decoder, &message, &event->notice);
  case MESSAGE_FIGURES:
    take_words(session, session->figures.words, MOST_FIGURE_WORDS, message.following_words);
    session->figures.level = level_of(message.arguments[0]);
    *event = (struct live_event){LIVE_FIGURES, .figures = &session->figures};
    return session->figures.level != NMT_LEVEL_OFF;
  case MESSAGE_BEFORE_PROBE: event->kind = LIVE_BEFORE_PROBE; return true;
  case MESSAGE_AFTER_PROBE: event->kind = LIVE_AFTER_PROBE; return true;
  case MESSAGE_LAST_PROBE: event->kind = LIVE_LAST_PROBE; return true;
  case MESSAGE_EXIT: event->kind = LIVE_EXIT; return true;
  }
  return false;
}

/* Messages are taken in batches, so that the two processes do not share a cache line for each. A
 * JVM that keeps scn busy still gets an idle event after each batch. */
bool session_next(struct session *session, struct live_event *event) {
  struct channel *channel = session->launch.channel;
  for (;;) {
    while (session->position < session->end)
      if (take_event(session, event)) return true;
    channel->words_read = session->position;
    session->was_idle = !session->was_idle;
    if (session->was_idle) {
      event->kind = LIVE_IDLE;
      return true;
    }
    bool has_ended = command_has_ended(session);
    if (has_ended)
      channel->state = CHANNEL_CLOSED; /* a JVM may outlive the script that started it */
    else if (channel->words_written - session->position < RING_WORDS / 8)
      launch_doze(&session->launch);
    session->end = channel->words_written;
    if (has_ended && session->position >= session->end) return false;
  }
}

void session_hold_jvm(struct session *session, bool holds) {
  session->launch.channel->holds_jvm = holds;
}

void session_close(struct session *session) { session->launch.channel->state = CHANNEL_CLOSED; }

bool session_saw_tracking(const struct session *session, GError **error) {
  if (session->figures.level != NMT_LEVEL_OFF) return true;
  g_set_error(error, SCN_ERROR, 0,
              "scn: the JVM never started its tracker: it ended first, or it was given "
              "-XX:NativeMemoryTracking=off, or it is an early build of 17, which must be given "
              "-XX:NativeMemoryTracking=detail");
  return false;
}
