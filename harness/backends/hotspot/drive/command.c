/* HotSpot's diagnostic command VM.native_memory, run without jcmd. */
#include "backends/hotspot/drive/drive.h"

enum { MOST_OPTIONS = 16 };

/* Of the command that this thread constructed last. */
static _Thread_local struct {
  const word *all[MOST_OPTIONS];
  size_t count;
} options;

/* The real one needs the current Java thread. */
static void add_option(word parser, const word *option) {
  (void)parser;
  if (options.count < MOST_OPTIONS) options.all[options.count++] = option;
}

const struct redirection command_redirections[] = {
    REPLACE(BIND_ADD_OPTION, add_option),
    NO_MORE_REDIRECTIONS,
};

static word option_named(const char *name) {
  for (size_t i = 0; i < options.count; i++)
    if (g_str_equal((const char *)options.all[i][OPTION_NAME_WORD], name))
      return (word)options.all[i];
  stop_for_lack("this build's VM.native_memory has no option '%s'", name);
}

static void construct(word *command, word stream) {
  options.count = 0;
  CALL(BIND_NEW_COMMAND, (word)command, stream, false);
}

void run_command(word stream, const char *action, const char *scale) {
  word command[OBJECT_WORDS] = {0}, thread = current_thread();
  /* The options allocate too, but they are not the tracker's. */
  uint64_t failing_allocation = own_allocations_left();
  fail_own_allocation(0);
  construct(command, stream);
  CALL(BIND_SET_OPTION, option_named(action), (word) "true", strlen("true"), thread);
  if (scale)
    CALL(BIND_SET_OPTION, option_named("scale"), (word)scale, strlen(scale), thread);
  else
    CALL(BIND_DEFAULT_OPTION, option_named("scale"), thread);
  fail_own_allocation(failing_allocation);
  CALL(BIND_EXECUTE_COMMAND, (word)command, FROM_ATTACH, thread);
}

void print_detail_in_bytes(word stream) {
  word command[OBJECT_WORDS] = {0}, is_summary = false, scale = 1;
  construct(command, stream);
  CALL(BIND_REPORT, (word)command, is_summary, scale);
}
