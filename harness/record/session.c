#include "record/session.h"

#include "patch/detour.h"
#include "record/launch.h"
#include "record/procfs.h"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  MILLISECONDS_BETWEEN_SEARCHES = 250,
};

struct session {
  struct launch launch;
  pid_t command;
  const char *command_name;
  enum purpose purpose;
  unsigned wanted_number, last_number;
  GPtrArray *seen;
  uint64_t position, end; /* in the ring: what is read, and what is known to be written */
  bool was_idle;
  gint64 search_time;
  uint64_t following[MOST_REPORT_WORDS + 1]; /* a text always ends */

  /* Of the JVM that is followed. */
  struct seen_jvm *followed;
  int process; /* a pidfd */
  struct build jvm;
  struct decoder decoder;
  struct live_figures figures;
};

static void free_seen_jvm(void *pointer) {
  struct seen_jvm *jvm = pointer;
  g_free(jvm->command);
  g_free(jvm->remark);
  g_free(jvm);
}

struct session *session_open(enum purpose purpose, unsigned number, GError **error) {
  if (!detours_are_possible(error)) return NULL;
  g_autoptr(session_t) session = g_new0(struct session, 1);
  session->purpose = purpose;
  session->wanted_number = number;
  session->seen = g_ptr_array_new_with_free_func(free_seen_jvm);
  session->process = -1;
  return launch_open(&session->launch, error) ? g_steal_pointer(&session) : NULL;
}

static void forget_jvm(struct session *session) {
  if (session->process >= 0) close(session->process);
  session->process = -1;
  sites_free(session->decoder.sites);
  session->decoder = (struct decoder){&session->jvm, .sites = NULL};
  session->jvm = (struct build){0};
  session->figures.level = NMT_LEVEL_OFF;
}

void session_free(struct session *session) {
  if (!session) return;
  launch_clear(&session->launch);
  forget_jvm(session);
  g_ptr_array_unref(session->seen);
  g_free(session);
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

static bool jvm_has_ended(const struct session *session) {
  return poll(&(struct pollfd){session->process, .events = POLLIN}, 1, 0) > 0;
}

static struct seen_jvm *see_jvm(struct session *session, pid_t pid, unsigned number,
                                const char *remark) {
  struct seen_jvm *jvm = g_new(struct seen_jvm, 1);
  *jvm = (struct seen_jvm){pid, number, procfs_command(pid), .remark = g_strdup(remark)};
  g_ptr_array_add(session->seen, jvm);
  return jvm;
}

/* If the asker was killed meanwhile, another may have taken its place. */
static void give_answer(struct channel *channel, pid_t asker, enum answer answer) {
  channel->answer = answer;
  atomic_compare_exchange_strong(&channel->asker, &asker, 0);
}

static void turn_away(struct session *session, pid_t asker, const char *remark) {
  if (!asker) return;
  see_jvm(session, asker, ++session->last_number, session->wanted_number ? NULL : remark);
  give_answer(session->launch.channel, asker, ANSWER_GO_ALONE);
}

/* The first JVM is stopped if it cannot be hooked, as the whole run would be for nothing. */
static bool hook_jvm(struct session *session, pid_t asker, GError **error) {
  struct channel *channel = session->launch.channel;
  forget_jvm(session);
  session->jvm.pid = asker;
  g_autoptr(GError) problem = NULL;
  if (make_plan(channel, session->purpose, session->decoder.roles, &session->jvm, &problem)) {
    session->followed = see_jvm(session, asker, ++session->last_number, NULL);
    session->followed->was_followed = true;
    session->process = (int)syscall(SYS_pidfd_open, asker, 0);
    session->decoder.sites = sites_new(asker);
    channel->holds_jvm = false;
    channel->is_open = true;
    give_answer(channel, asker, ANSWER_FOLLOW_THE_PLAN);
    return true;
  }
  if (session->followed) {
    turn_away(session, asker, problem->message);
  } else {
    g_propagate_prefixed_error(error, g_steal_pointer(&problem), "scn: ");
    give_answer(channel, asker, ANSWER_STOP);
  }
  return false;
}

bool session_next_jvm(struct session *session, GError **error) {
  for (; !command_has_ended(session); launch_doze(&session->launch)) {
    pid_t asker = session->launch.channel->asker;
    if (!asker || session->last_number + 1 < session->wanted_number)
      turn_away(session, asker, NULL);
    else if (hook_jvm(session, asker, error))
      return true;
    else if (!session->followed)
      return false;
  }
  if (session->followed) return false;
  if (session->last_number > 0)
    set_error(error, "scn: there is no JVM %u, as %s started only %u", session->wanted_number,
              session->command_name, session->last_number);
  else
    set_error(error,
              "scn: %s ended, and was not seen to load a libjvm.so; it must be or start a "
              "HotSpot JVM that honours LD_PRELOAD",
              session->command_name);
  return false;
}

const struct build *session_jvm(const struct session *session) { return &session->jvm; }

static bool was_seen(const struct session *session, pid_t pid) {
  for (size_t i = 0; i < session->seen->len; i++)
    if (((const struct seen_jvm *)session->seen->pdata[i])->pid == pid) return true;
  return false;
}

/* A JVM's children do not get the recorder, so they must be searched for. One that still has the
 * JVM's command line is only a fork of it. */
static void search_descendants(struct session *session) {
  session->search_time = g_get_monotonic_time();
  g_autoptr(GArray) family = procfs_children(session->jvm.pid);
  for (size_t i = 0; i < family->len; i++) {
    pid_t pid = g_array_index(family, pid_t, i);
    g_autoptr(GArray) children = procfs_children(pid);
    g_array_append_vals(family, children->data, children->len);
    g_autofree char *command = procfs_command(pid);
    if (!was_seen(session, pid) && !g_str_equal(command, session->followed->command) &&
        procfs_has_loaded(pid, "libjvm.so"))
      see_jvm(session, pid, 0, "a JVM started it, so scn must be put in its own command");
  }
}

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
  if (message.kind == MESSAGE_FIGURES) {
    take_words(session, session->figures.words, MOST_FIGURE_WORDS, message.following_words);
    session->figures.level = level_of(message.arguments[0]);
    *event = (struct live_event){LIVE_FIGURES, .figures = &session->figures};
    return session->figures.level != NMT_LEVEL_OFF;
  }
  take_words(session, session->following, MOST_REPORT_WORDS, message.following_words);
  if (message.kind == MESSAGE_EXIT) {
    search_descendants(session);
    event->kind = LIVE_EXIT;
    return true;
  }
  event->kind = LIVE_CALL;
  if (decode_call(&session->decoder, &message, session->following, &event->call)) return true;
  event->kind = LIVE_NOTICE;
  return decode_notice(&session->decoder, &message, session->following, &event->notice);
}

/* False if the JVM can send no more. */
static bool wait_for_messages(struct session *session) {
  struct channel *channel = session->launch.channel;
  pid_t asker = channel->asker; /* first, so that one that came after the JVM's end is kept */
  bool is_over = command_has_ended(session);
  if (jvm_has_ended(session)) return false;
  if (is_over) {
    channel->is_open = false;
    if (session->process >= 0 && !session->followed->remark)
      session->followed->remark = g_strdup("it was still running when the command ended");
    return false;
  }
  turn_away(session, asker, "it started while another JVM was being followed");
  if (g_get_monotonic_time() - session->search_time >=
      MILLISECONDS_BETWEEN_SEARCHES * G_TIME_SPAN_MILLISECOND)
    search_descendants(session);
  if (channel->words_written - session->position < RING_WORDS / 8) launch_doze(&session->launch);
  return true;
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
    bool has_ended = !wait_for_messages(session);
    session->end = channel->words_written;
    if (has_ended && session->position >= session->end) return false;
  }
}

void session_hold_jvm(struct session *session, bool holds) {
  session->launch.channel->holds_jvm = holds;
}

void session_wake(struct session *session) { sem_post(&session->launch.channel->bell); }

void session_finish(struct session *session) {
  struct channel *channel = session->launch.channel;
  channel->is_open = false;
  for (; !command_has_ended(session); launch_doze(&session->launch))
    turn_away(session, channel->asker, "scn had stopped following");
}

const GPtrArray *session_seen_jvms(const struct session *session) { return session->seen; }

const struct seen_jvm *session_followed_jvm(const struct session *session) {
  return session->followed;
}

bool session_saw_tracking(const struct session *session, GError **error) {
  if (session->figures.level != NMT_LEVEL_OFF) return true;
  g_set_error(error, SCN_ERROR, NEVER_TRACKED,
              "scn: the JVM never started its tracker: it ended first, or it was given "
              "-XX:NativeMemoryTracking=off, or it is an early build of 17, which must be given "
              "-XX:NativeMemoryTracking=detail");
  return false;
}
