#include "backends/hotspot/process/jvm.h"

#include "backends/hotspot/drive/driver.h"
#include "backends/hotspot/process/exchange.h"
#include "backends/hotspot/process/locate.h"
#include "backends/live/live.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct connection {
  pid_t server;
  struct exchange exchange;
};

struct jvm {
  char *path, *label, *library;
  char *home, *loader; /* either may be NULL */
  const nmt_profile *profile;
  GStrv tags;
  bool has_asserts;
  double time_limit_seconds;
  bool keeps_details;
  GPtrArray *connections;
  GAsyncQueue *idle;
};

static void disconnect(void *item) {
  struct connection *connection = item;
  shutdown(connection->exchange.socket, SHUT_RDWR);
  if (connection->server > 0) waitpid(connection->server, NULL, 0);
  exchange_close(&connection->exchange);
  g_free(connection);
}

static bool start_server(struct jvm *jvm, struct library *library, const char *runtime) {
  struct connection *connection = g_new0(struct connection, 1);
  struct exchange servers_end;
  bool is_open = exchange_open(&connection->exchange, &servers_end);
  fflush(NULL);
  connection->server = is_open ? fork() : -1;
  if (connection->server == 0) {
    close(connection->exchange.socket);
    serve(library, runtime, &servers_end);
  }
  if (is_open) close(servers_end.socket);
  g_ptr_array_add(jvm->connections, connection);
  return connection->server > 0;
}

static char *read_text(int file) {
  g_autoptr(GBytes) contents = read_contents(file);
  return g_strndup(g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
}

/* NULL if it is ready. The caller frees it. */
static char *await_server(struct jvm *jvm, struct connection *connection) {
  if (!await_turn(connection->exchange.socket,
                  MAX(jvm->time_limit_seconds, DEFAULT_TIME_LIMIT_SECONDS))) {
    kill(connection->server, SIGKILL);
    return g_strdup("the library crashed or hung while it was being loaded");
  }
  g_async_queue_push(jvm->idle, connection);
  return connection->exchange.shared->loaded ? NULL : read_text(connection->exchange.file);
}

/* NULL if all are ready. The caller frees it. */
static char *start_servers(struct jvm *jvm, struct library *library, const char *runtime,
                           unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (!start_server(jvm, library, runtime))
      return g_strconcat("no process can be started for it: ", g_strerror(errno), NULL);
  char *problem = NULL;
  for (unsigned i = 0; i < count && !problem; i++)
    problem = await_server(jvm, jvm->connections->pdata[i]);
  return problem;
}

static void read_greeting(struct jvm *jvm) {
  const struct connection *first = jvm->connections->pdata[0];
  g_autofree char *greeting = read_text(first->exchange.file);
  g_auto(GStrv) lines = g_strsplit(greeting, "\n", -1);
  const char *version = lines[0];
  jvm->tags = g_strdupv(lines + 1);
  for (char **tag = jvm->tags; *tag; tag++)
    if (!nmt_tag_find(*tag, &(nmt_tag){0})) accept_library_tag(*tag);
  jvm->has_asserts = first->exchange.shared->has_asserts;
  jvm->label = g_strconcat("JDK ", version, jvm->has_asserts ? " debug" : NULL, NULL);
  jvm->profile = nearest_profile(version);
  if (!g_str_equal(version, nmt_profile_build(jvm->profile)))
    fprintf(stderr, "scn: %s is %s; using the nearest profile, %s, which describes %s\n", jvm->path,
            jvm->label, nmt_profile_name(jvm->profile), nmt_profile_build(jvm->profile));
}

/* NULL if the path names only the library, or if there is no launcher to go with that. */
static char *find_home(const char *path, const char *libjvm) {
  g_autofree char *named = realpath(path, NULL);
  g_autofree char *home = g_canonicalize_filename("../../..", libjvm);
  g_autofree char *java = g_build_filename(home, "bin", "java", NULL);
  bool is_jdk = g_strcmp0(named, libjvm) != 0 && g_file_test(java, G_FILE_TEST_IS_EXECUTABLE);
  return is_jdk ? g_steal_pointer(&home) : NULL;
}

struct jvm *jvm_open(const char *path, const struct jvm_options *options, GError **error) {
  g_autofree char *libjvm = locate_libjvm(path, error), *runtime = NULL;
  if (!libjvm || !find_runtime(libjvm, &runtime, error)) return NULL;
  struct library *library = library_open(libjvm, error);
  if (!library) return NULL;
  g_autoptr(jvm_t) jvm = g_new(struct jvm, 1);
  *jvm = (struct jvm){
      .path = g_strdup(path),
      .library = g_strdup(libjvm),
      .home = find_home(path, libjvm),
      .loader = runtime ? runtime_loader(runtime) : NULL,
      .time_limit_seconds = options && options->time_limit_seconds ? options->time_limit_seconds
                                                                   : DEFAULT_TIME_LIMIT_SECONDS,
      .keeps_details = options && options->keeps_details,
      .connections = g_ptr_array_new_with_free_func(disconnect),
      .idle = g_async_queue_new(),
  };
  g_autofree char *problem =
      start_servers(jvm, library, runtime, options ? MAX(options->servers, 1) : 1);
  library_close(library);
  if (problem) {
    set_error(error, "scn: %s: %s", libjvm, problem);
    return NULL;
  }
  read_greeting(jvm);
  return g_steal_pointer(&jvm);
}

void jvm_close(struct jvm *jvm) {
  if (!jvm) return;
  g_async_queue_unref(jvm->idle);
  g_ptr_array_unref(jvm->connections);
  g_free(jvm->path);
  g_free(jvm->label);
  g_strfreev(jvm->tags);
  g_free(jvm->library);
  g_free(jvm->home);
  g_free(jvm->loader);
  g_free(jvm);
}

void jvm_set_time_limit(struct jvm *jvm, double seconds) { jvm->time_limit_seconds = seconds; }

const char *jvm_path(const struct jvm *jvm) { return jvm->path; }
const char *jvm_label(const struct jvm *jvm) { return jvm->label; }
const char *const *jvm_tags(const struct jvm *jvm) { return (const char *const *)jvm->tags; }
const nmt_profile *jvm_profile(const struct jvm *jvm) { return jvm->profile; }
bool jvm_has_asserts(const struct jvm *jvm) { return jvm->has_asserts; }

static struct outcome *outcome_of_death(const struct jvm *jvm, const struct scenario *scenario,
                                        const struct shared_page *shared, bool server_answered) {
  g_autoptr(GString) message = g_string_new(NULL);
  int status = shared->wait_status;
  bool is_librarys = false;
  if (!server_answered) {
    g_string_printf(message, "the process that holds the library is gone");
  } else if (shared->fork_error) {
    g_string_printf(message, "no process can be started: %s", g_strerror(shared->fork_error));
  } else if (shared->timed_out) {
    is_librarys = true;
    g_string_printf(message, "the library hung: no result within the time limit of %.10g s",
                    jvm->time_limit_seconds);
  } else if (WIFSIGNALED(status)) { /* the child catches the signals of a crash */
    g_string_printf(message, "the machine ended the scenario's process with SIG%s",
                    sigabbrev_np(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) == EXIT_SCN_FAILED) {
    g_string_printf(message, "scn could not go on");
  } else {
    is_librarys = true;
    g_string_printf(message, "the library's process ended with status %d", WEXITSTATUS(status));
  }
  g_string_append_printf(message, "%s\n%s", shared->started ? "" : ", before this first operation",
                         shared->last_words);

  struct outcome *outcome = outcome_new();
  outcome_add_crash(outcome, scenario, shared->op, shared->timed_out ? HANG_KIND : "crash",
                    message->str);
  outcome->bad_input = !shared->started || !is_librarys;
  return outcome;
}

const char *jvm_why_not_live(const struct jvm *jvm) {
  if (nmt_profile_release(jvm->profile) < FIRST_RELEASE_TO_FOLLOW)
    return "it is live, so it needs JDK 17 or later";
  if (jvm->has_asserts) return "it is live, and the recorder does not follow a debug build";
  return jvm->home ? NULL : "it is live, so it needs a whole JDK, and not only its library";
}

struct outcome *jvm_replay(struct jvm *jvm, const struct scenario *scenario) {
  if (scenario->is_live)
    return replay_live(&(struct live_jdk){jvm->home, jvm->library, jvm->loader, jvm->profile,
                                          jvm->time_limit_seconds, jvm->keeps_details},
                       scenario);
  struct connection *connection = g_async_queue_pop(jvm->idle);
  const struct exchange *exchange = &connection->exchange;
  exchange->shared->time_limit_seconds = jvm->time_limit_seconds;
  replace_contents(exchange->file, scenario->source->str, scenario->source->len);
  bool answered = pass_turn(exchange->socket) && await_turn(exchange->socket, 0);
  g_autoptr(GBytes) packed =
      answered && exchange->shared->finished ? read_contents(exchange->file) : NULL;
  struct outcome *outcome =
      packed ? outcome_unpack(packed) : outcome_of_death(jvm, scenario, exchange->shared, answered);
  g_async_queue_push(jvm->idle, connection);
  return outcome;
}
