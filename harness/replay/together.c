/* `together`: one block of operations on several threads at once. */
#include "replay/player.h"
#include "report/outline.h"
#include "report/scan.h"

#include <pthread.h>
#include <sched.h>

/* No scenario has this many bytes or blocks, and a counter that went below zero has more. */
static const long double WRAPPED = 0x1p60;

struct playing_thread {
  struct player player;
  pthread_barrier_t *start;
  size_t number;
  uint32_t first_op;
  GThread *handle;
};

static const char *find_wrapped_counter(const char *text) {
  for (const char *at = text; (at = strpbrk(at, G_CSET_DIGITS));) {
    struct number number;
    const char *end = scan_figure(at, &number);
    if (!number.is_hex && number.value * MAX(number.unit_bytes, 1) >= WRAPPED) return at;
    at = end;
  }
  return NULL;
}

/* No category has the blocks and arenas of this tag, which only scenarios make. */
static bool has_blocks_tagged_as_stacks(const struct scenario *scenario) {
  for (guint i = 0; i < scenario->ops->len; i++) {
    const struct op *op = scenario_op(scenario, i);
    if ((op_family(op) == FAMILY_BLOCK || op_family(op) == FAMILY_ARENA) &&
        op->tag == NMT_TAG_THREAD_STACK)
      return true;
  }
  return false;
}

/* In a map, a region's commits follow it. */
static const char *find_commit_outside_its_region(const char *text) {
  uintptr_t region_start = 0, region_end = 0;
  for (const char *at = text; (at = strstr(at, "[0x")); at++) {
    char *rest = NULL;
    uintptr_t start = g_ascii_strtoull(at + 1, &rest, 16);
    if (!g_str_has_prefix(rest, " - 0x")) continue;
    uintptr_t end = g_ascii_strtoull(rest + strlen(" - "), &rest, 16);
    if (g_str_has_prefix(rest, "] committed") && (start < region_start || end > region_end))
      return at;
    if (!g_str_has_prefix(rest, "] reserved")) continue;
    region_start = start;
    region_end = end;
  }
  return NULL;
}

static void blame_line(struct player *player, const char *at, const char *kind,
                       const char *problem) {
  while (at > player->printed->str && at[-1] != '\n') at--;
  player_fault(player, EVENT_FOUND, kind, "%s\n%.*s", problem, (int)strcspn(at, "\n"), at);
}

void check_report_is_sound(struct player *player) {
  const char *text = player->printed->str, *at = find_wrapped_counter(text);
  if (at) blame_line(player, at, "wrapped counter", "a counter has wrapped");
  if (at || !player->is_concurrent) return;
  at = find_commit_outside_its_region(text);
  if (at) blame_line(player, at, "commit of a report", "a commit lies outside its region");
  if (at || player->backend->total_may_race) return;
  g_autofree char *problem = total_problem(text);
  if (problem && !has_blocks_tagged_as_stacks(player->scenario))
    player_fault(player, EVENT_FOUND, "sum of a report", "the report does not add up\n%s", problem);
}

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
