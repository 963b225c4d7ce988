/* `together`: one block of operations on several threads at once. */
#include "replay/player.h"

#include <pthread.h>
#include <sched.h>

struct playing_thread {
  struct player player;
  pthread_barrier_t *start;
  size_t number;
  uint32_t first_op;
  GThread *handle;
};

const char *lack_of_cpus(void) {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) < 2
             ? "threads need two CPUs to run side by side, and this process has one"
             : NULL;
}

static void *play_thread(void *context) {
  struct playing_thread *thread = context;
  const struct backend_functions *functions = thread->player.backend->functions;
  pthread_barrier_wait(thread->start);
  if (functions->enter_thread) functions->enter_thread(thread->number);
  play_block(&thread->player, thread->first_op);
  if (functions->leave_thread) functions->leave_thread();
  return NULL;
}

static void collect_outcome(struct player *player, const struct outcome *part) {
  struct outcome *whole = player->outcome;
  uint32_t opening = player->op;
  for (guint i = 0; i < part->sections->len; i++) {
    player->op = section_at(part, i)->op;
    player_note(player, section_at(part, i)->kind, section_at(part, i)->text);
  }
  for (guint i = 0; i < part->failures->len; i++) {
    const struct failure *failure = &g_array_index(part->failures, struct failure, i);
    player->op = failure->op;
    player_fail(player, failure->kind, "%s", failure->message);
  }
  player->op = opening;
  if (!whole->lacks) whole->lacks = g_strdup(part->lacks);
  whole->stopped |= part->stopped;
  whole->crashed |= part->crashed;
  whole->bad_input |= part->bad_input;
}

void play_together(struct player *player) {
  const struct op *op = scenario_op(player->scenario, player->op);
  if (player->observer->before) player->observer->before(player->observer->context, player->op);
  if (player->backend->functions->prepare_threads) {
    struct step_result ready = player->backend->functions->prepare_threads(player->backend, op);
    if (!player_got(player, &ready)) return;
  }
  address_space_before_threads(player, op);
  g_autofree struct playing_thread *threads = g_new0(struct playing_thread, op->loop.rounds);
  pthread_barrier_t start;
  pthread_barrier_init(&start, NULL, (unsigned)op->loop.rounds);
  for (size_t i = 0; i < op->loop.rounds; i++) {
    struct playing_thread *thread = &threads[i];
    *thread = (struct playing_thread){.start = &start, .number = i, .first_op = player->op + 1};
    player_init(&thread->player, player->backend, NULL);
    lend_holdings(player, &thread->player);
    thread->player.is_concurrent = true;
    thread->player.shift = (struct shift){i * op->loop.step, i * op->loop.site_step};
    thread->handle = g_thread_new("together", play_thread, thread);
  }
  for (size_t i = 0; i < op->loop.rounds; i++) g_thread_join(threads[i].handle);
  pthread_barrier_destroy(&start);

  for (size_t i = 0; i < op->loop.rounds; i++) {
    collect_holdings(player, &threads[i].player);
    g_autoptr(outcome_t) part = player_finish(&threads[i].player);
    collect_outcome(player, part);
  }
  if (!player->outcome->stopped) player_validate(player);
  check_address_space(player);
  if (player->observer->after)
    player->observer->after(player->observer->context, player->backend, &(struct step){.op = op},
                            player->outcome);
}
