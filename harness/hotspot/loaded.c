#include "hotspot/loaded.h"

#include "hotspot/table.h"

#include <unistd.h>

struct build loaded;
static void (*missing_handler)(const char *description);

static bool read_here(pid_t pid, uintptr_t address, void *buffer, size_t bytes) {
  (void)pid;
  memcpy(buffer, (const void *)address, bytes);
  return true;
}

static uintptr_t call_here(pid_t pid, const struct symbol *function) {
  (void)pid;
  return call_symbol(function, (const word[MOST_ARGUMENTS]){0});
}

bool load_build(struct library *library, GError **error) {
  loaded.pid = getpid();
  return library_load(library, error) &&
         build_describe(&loaded, library, &(struct memory_reader){read_here, call_here}, error);
}

void on_missing_binding(void (*handler)(const char *description)) { missing_handler = handler; }

bool is_expected(enum binding binding) {
  const char *since = binding_rows[binding].need.since;
  return is_bound(binding) || !since || strtol(since, NULL, 10) <= loaded.release;
}

const struct symbol *bound_symbol(enum binding binding) {
  if (is_bound(binding)) return &loaded.symbols[binding];
  char *description = describe_lack(&loaded, &binding, 1);
  if (missing_handler) missing_handler(description);
  g_error("%s", description);
}

word call_symbol(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word (*call)(word, word, word, word, word, word) = NULL;
  memcpy(&call, &symbol->address, sizeof call);
  return call(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
}

word call_binding(enum binding binding, const word arguments[MOST_ARGUMENTS]) {
  adapter *adapt = loaded.adapters[binding] ? loaded.adapters[binding] : call_symbol;
  return adapt(bound_symbol(binding), arguments);
}
