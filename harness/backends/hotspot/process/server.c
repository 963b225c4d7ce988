#include "backends/hotspot/drive/driver.h"
#include "backends/hotspot/process/exchange.h"
#include "backends/hotspot/process/locate.h"
#include "replay/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Tells a restarted program to serve: the exchange's three descriptors, and the library's path. */
#define RESTART_VARIABLE "SCN_SERVE"

struct server {
  const struct exchange *exchange;
  char *scratch; /* the folder that children run in, where HotSpot may write an hs_err file */
  int child_output;
};

/* GLib would abort, as a library that crashes does. */
static void fail_with_text(const char *text) {
  fprintf(stderr, "%s\n", text);
  _exit(EXIT_SCN_FAILED);
}

static void fail_with_log(const char *domain, GLogLevelFlags level, const char *text, void *data) {
  (void)domain, (void)data;
  if (level & G_LOG_LEVEL_ERROR) fail_with_text(text);
}

static void note_progress(void *context, uint32_t op) {
  struct shared_page *shared = context;
  shared->op = op;
  shared->started = true;
}

static G_NORETURN void run_child(const struct server *server) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(server->child_output, STDOUT_FILENO);
  dup2(server->child_output, STDERR_FILENO);
  g_log_set_default_handler(fail_with_log, NULL);
  g_set_printerr_handler(fail_with_text); /* where its assertions go */
  const struct exchange *exchange = server->exchange;
  GBytes *source = read_contents(exchange->file);
  struct scenario *scenario = scenario_parse(
      "", g_string_new_len(g_bytes_get_data(source, NULL), (gssize)g_bytes_get_size(source)), NULL);
  if (!scenario) fail_with_text("the scenario does not parse for a second time");

  struct outcome *outcome =
      replay(driver_start(scenario, loaded.profile),
             &(struct observer){.before = note_progress, .context = exchange->shared});
  driver_finish(outcome);
  GBytes *packed = outcome_pack(outcome);
  replace_contents(exchange->file, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
  exchange->shared->finished = true;
  leave_process(EXIT_SUCCESS);
}

/* The child's end closes `alive`. If scn itself ends first, the socket says so. */
static void supervise(const struct server *server, pid_t child, int alive) {
  struct shared_page *shared = server->exchange->shared;
  shared->timed_out = !await_either(alive, server->exchange->socket, shared->time_limit_seconds);
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  waitpid(child, &shared->wait_status, 0);
  if (pread(server->child_output, shared->last_words, sizeof shared->last_words - 1, 0) > 0)
    replace_contents(server->child_output, "", 0);
}

static void serve_one(const struct server *server) {
  struct shared_page *shared = server->exchange->shared;
  *shared = (struct shared_page){.time_limit_seconds = shared->time_limit_seconds};
  int alive[2] = {-1, -1};
  pid_t child = pipe(alive) == 0 ? fork() : -1;
  if (child == 0) run_child(server);
  if (child < 0) shared->fork_error = errno;
  close(alive[1]);
  if (child > 0) supervise(server, child, alive[0]);
  close(alive[0]);
}

static G_NORETURN void refuse(const struct exchange *exchange, const char *problem) {
  replace_contents(exchange->file, problem, strlen(problem));
  pass_turn(exchange->socket);
  leave_process(EXIT_SUCCESS);
}

static void greet(const struct exchange *exchange) {
  g_autoptr(GString) lines = g_string_new(loaded.version);
  for (size_t i = 0; i < loaded.tag_count; i++) {
    if (loaded.tags[i].is_its_own) accept_library_tag(loaded.tags[i].name);
    g_string_append_printf(lines, "\n%s", loaded.tags[i].name);
  }
  replace_contents(exchange->file, lines->str, lines->len);
  exchange->shared->loaded = true;
  exchange->shared->has_asserts = loaded.has_asserts;
}

static int remove_entry(const char *path, const struct stat *status, int type,
                        struct FTW *position) {
  (void)status, (void)type, (void)position;
  return remove(path);
}

static G_NORETURN void serve_here(struct library *library, const struct exchange *exchange) {
  GError *error = NULL;
  if (!load_hotspot(library, &error)) {
    advise_on_runtime(error);
    refuse(exchange, error->message);
  }
  struct server server = {
      .exchange = exchange,
      .scratch =
          g_canonicalize_filename("scn-XXXXXX", g_canonicalize_filename(g_get_tmp_dir(), NULL)),
      .child_output = memfd_create("output", 0),
  };
  if (!g_mkdtemp(server.scratch) || chdir(server.scratch) != 0)
    refuse(exchange, g_strdup_printf("no scratch folder can be made in %s, for running it: %s",
                                     g_get_tmp_dir(), g_strerror(errno)));
  fcntl(server.child_output, F_SETFL, O_APPEND);
  greet(exchange);
  while (pass_turn(exchange->socket) && await_turn(exchange->socket, 0)) serve_one(&server);
  nftw(server.scratch, remove_entry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS);
  leave_process(EXIT_SUCCESS);
}

void serve(struct library *library, const char *runtime, const struct exchange *exchange) {
  setsid(); /* Ctrl-C ends scn alone, and this process then cleans up */
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (!runtime) serve_here(library, exchange);

  const int kept[] = {exchange->socket, exchange->file, exchange->page_file};
  for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) fcntl(kept[i], F_SETFD, 0);
  g_setenv(RESTART_VARIABLE,
           g_strdup_printf("%d %d %d %s", kept[0], kept[1], kept[2], library_path(library)), TRUE);
  restart_under_runtime(runtime);
  refuse(exchange,
         g_strdup_printf("the C runtime in %s does not start: %s", runtime, g_strerror(errno)));
}

/* Before main, so that every program that links this backend can be restarted as a server. */
static __attribute__((constructor)) void serve_if_restarted(void) {
  const char *order = g_getenv(RESTART_VARIABLE);
  if (!order) return;
  g_auto(GStrv) words = g_strsplit(order, " ", 4);
  if (g_strv_length(words) != 4) return;
  struct exchange exchange = {.socket = (int)strtol(words[0], NULL, 10),
                              .file = (int)strtol(words[1], NULL, 10),
                              .page_file = (int)strtol(words[2], NULL, 10)};
  if (!exchange_map_page(&exchange)) _exit(EXIT_BAD_INPUT);
  GError *error = NULL;
  struct library *library = library_open(words[3], &error);
  if (!library) refuse(&exchange, error->message);
  serve_here(library, &exchange);
}
