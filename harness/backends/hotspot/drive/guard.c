/* Calls into the library that come back even if it ends in a fatal error or crashes. */
#include "backends/hotspot/drive/drive.h"
#include "backends/hotspot/drive/driver.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

enum { CONSOLE_BYTES = 1 << 20, MESSAGE_BYTES = 1024 };

static struct stream console;

static _Thread_local struct {
  jmp_buf *escape;
  enum ending_kind kind;
  char message[MESSAGE_BYTES];
  int signal;
  bool tolerates_unreachable, is_first_thread;
} call;

static G_NORETURN G_GNUC_PRINTF(2, 3) void escape(enum ending_kind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(call.message, sizeof call.message, format, arguments);
  va_end(arguments);
  call.kind = kind;
  if (call.escape) _longjmp(*call.escape, 1);
  fprintf(stderr, "%s\n", call.message);
  _exit(EXIT_FAILURE);
}

static G_NORETURN void fail_at(const char *file, int line, const char *message) {
  escape(ENDED_IN_FATAL_ERROR, "the library stopped with a fatal error (%s:%d): %s", basename(file),
         line, message);
}

static G_GNUC_PRINTF(4, 5) void fail_with_format(int type, const char *file, int line,
                                                 const char *format, ...) {
  (void)type;
  char message[MESSAGE_BYTES / 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fail_at(file, line, message);
}

/* A product build comes here for a guarantee, whose stored outcomes have no explanation. */
static G_GNUC_PRINTF(4, 5) void fail_with_explanation(const char *file, int line,
                                                      const char *condition, const char *format,
                                                      ...) {
  if (!loaded.has_asserts || !format || !*format) fail_at(file, line, condition);
  char message[MESSAGE_BYTES / 2];
  size_t length = MIN((size_t)snprintf(message, sizeof message, "%s: ", condition), sizeof message);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message + length, sizeof message - length, format, arguments);
  va_end(arguments);
  fail_at(file, line, message);
}

static void fail_unreachable(const char *file, int line) {
  if (!call.tolerates_unreachable) fail_at(file, line, "ShouldNotReachHere()");
}

static void fail_out_of_memory(const char *file, int line) { fail_at(file, line, OUT_OF_MEMORY); }

const struct redirection guard_redirections[] = {
    REPLACE(BIND_FATAL_WITH_MESSAGE, fail_at),
    REPLACE(BIND_FATAL_WITH_FORMAT, fail_with_format),
    REPLACE(BIND_FAILED_GUARANTEE, fail_at),
    REPLACE(BIND_FAILED_GUARANTEE_WITH_DETAIL, fail_with_explanation),
    REPLACE(BIND_UNREACHABLE, fail_unreachable),
    REPLACE(BIND_OUT_OF_MEMORY, fail_out_of_memory),
    NO_MORE_REDIRECTIONS,
};

/* Leaving the handler this way keeps the transcript so far. The scenario stops there. */
static void on_crash(int number) {
  bool has_no_memory = errno == ENOMEM && (number == SIGABRT || number == SIGTRAP); /* GLib's */
  if (has_no_memory || !call.escape) {
    const char *cause = has_no_memory ? "out of memory\n"
                                      : "a crash between two steps, which a library that damages "
                                        "memory can also cause\n";
    (void)!write(STDERR_FILENO, cause, strlen(cause));
    _exit(EXIT_SCN_FAILED);
  }
  call.kind = ENDED_IN_CRASH;
  call.signal = number;
  _longjmp(*call.escape, 1);
}

void stop_for_lack(const char *format, ...) {
  char message[MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  escape(ENDED_FOR_LACK, "%s", message);
}

static void on_missing_symbol(const char *description) { stop_for_lack("%s", description); }

void guard_start(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
    sigaction(signals[i],
              &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_NODEFER | SA_ONSTACK},
              NULL);
  on_missing_binding(on_missing_symbol);
  call.is_first_thread = true;
  VARIABLE(word, BIND_TTY) = stream_open(&console, CONSOLE_BYTES);
}

struct ending guarded(void (*work)(void *), void *argument) {
  current_thread();
  jmp_buf here;
  call.escape = &here;
  call.kind = RETURNED;
  errno = 0;
  if (_setjmp(here) == 0) work(argument);
  call.escape = NULL;
  call.tolerates_unreachable = false;
  if (call.kind == ENDED_IN_CRASH)
    snprintf(call.message, sizeof call.message, "the library crashed with SIG%s",
             sigabbrev_np(call.signal));
  return (struct ending){call.kind, call.message, console.text};
}

/* The first thread runs no step while others do. */
void empty_console(bool is_alone) {
  if ((is_alone || call.is_first_thread) && *console.text) stream_open(&console, CONSOLE_BYTES);
}

void tolerate_unreachable(bool on) { call.tolerates_unreachable = on; }
