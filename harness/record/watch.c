#include "record/watch.h"

#include "record/audit.h"

struct watch {
  struct session *session;
  struct audit *audit; /* NULL until the JVM is hooked */
  GThread *thread;
  GError *error;
  GPtrArray *replies; /* they are checked at the end */

  GMutex lock; /* for the rest */
  GCond changed;
  enum { NO_LOOK, LOOK_WANTED, LOOK_IN_DOUBT } look;
  bool has_ended;
};

struct watch *watch_open(GError **error) {
  struct session *session = session_open(FOR_AUDIT, 1, error);
  if (!session) return NULL;
  struct watch *watch = g_new0(struct watch, 1);
  watch->session = session;
  watch->replies = g_ptr_array_new_with_free_func(g_free);
  g_mutex_init(&watch->lock);
  g_cond_init(&watch->changed);
  return watch;
}

void watch_free(struct watch *watch) {
  if (!watch) return;
  if (watch->thread) g_thread_join(watch->thread);
  audit_free(watch->audit);
  session_free(watch->session);
  g_clear_error(&watch->error);
  g_ptr_array_unref(watch->replies);
  g_cond_clear(&watch->changed);
  g_mutex_clear(&watch->lock);
  g_free(watch);
}

GStrv watch_environment(const struct watch *watch, GStrv environment) {
  return session_environment(watch->session, environment);
}

static void serve_look(struct watch *watch) {
  g_mutex_lock(&watch->lock);
  if (watch->look == LOOK_WANTED) audit_look(watch->audit);
  if (watch->look != NO_LOOK)
    watch->look = audit_is_in_doubt(watch->audit) ? LOOK_IN_DOUBT : NO_LOOK;
  g_cond_broadcast(&watch->changed);
  g_mutex_unlock(&watch->lock);
}

static void *follow(void *pointer) {
  struct watch *watch = pointer;
  if (session_next_jvm(watch->session, &watch->error))
    watch->audit = audit_new(watch->session, &watch->error);
  for (struct live_event event; watch->audit && session_next(watch->session, &event);) {
    audit_take_event(watch->audit, &event);
    if (event.kind == LIVE_IDLE) serve_look(watch);
  }
  g_mutex_lock(&watch->lock);
  watch->has_ended = true;
  g_cond_broadcast(&watch->changed);
  g_mutex_unlock(&watch->lock);
  session_finish(watch->session);
  return NULL;
}

void watch_follow(struct watch *watch, pid_t child) {
  session_set_command(watch->session, child, "the JVM");
  watch->thread = g_thread_new("watch", follow, watch);
}

void watch_look(struct watch *watch) {
  g_mutex_lock(&watch->lock);
  watch->look = LOOK_WANTED;
  session_wake(watch->session);
  while (watch->look != NO_LOOK && !watch->has_ended) g_cond_wait(&watch->changed, &watch->lock);
  g_mutex_unlock(&watch->lock);
}

void watch_take_report(struct watch *watch, const char *reply) {
  g_ptr_array_add(watch->replies, g_strdup(reply));
}

const GPtrArray *watch_finish(struct watch *watch, GError **error) {
  g_thread_join(g_steal_pointer(&watch->thread));
  if (watch->error) {
    g_propagate_error(error, g_steal_pointer(&watch->error));
    return NULL;
  }
  const struct audit_result *result = audit_result(watch->audit);
  if (result->has_started && !session_saw_tracking(watch->session, error)) return NULL;
  for (size_t i = 0; i < watch->replies->len; i++)
    audit_take_report(watch->audit, watch->replies->pdata[i]);
  return audit_conclude(watch->audit, error) ? result->findings : NULL;
}
