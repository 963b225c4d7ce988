#include "patch/redirect.h"

#include "patch/processor.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RELAY_ALIGNMENT = 8 };

/* A function of the library, and the relay that leads to its stand-in. */
struct route {
  const char *name;
  uintptr_t entry, relay;
  bool changes_callers; /* and not the function itself */
  size_t callers;
};

struct redirector {
  const struct processor *processor;
  struct library_code code;
  uintptr_t room, room_end, next_relay;
  GArray *routes; /* those that change callers come first */
  const struct route *unreachable;
};

static bool unprotect(void *address, size_t bytes, int protection, GError **error) {
  size_t into_page = (uintptr_t)address % (size_t)getpagesize();
  if (mprotect((char *)address - into_page, into_page + bytes, protection) == 0) return true;
  return set_error(error, "its calls cannot be redirected: %s", g_strerror(errno));
}

static bool replace_import(const struct library *library, const struct redirection *it,
                           GError **error) {
  void **slot = library_import_slot(library, it->import);
  if (!slot) slot = library_import_slot(library, it->other_import);
  if (!slot) set_error(error, "this build does not take %s from the C library", it->import);
  if (!slot || !unprotect(slot, sizeof *slot, PROT_READ | PROT_WRITE, error)) return false;
  memcpy(slot, &it->stand_in, sizeof it->stand_in);
  return true;
}

static bool add_route(struct redirector *redirector, const struct redirection *it, GError **error) {
  const struct processor *processor = redirector->processor;
  const struct symbol *function = bound_symbol(it->binding);
  size_t skipped = processor->local_entry ? processor->local_entry(function->other) : 0;
  struct route route = {
      .name = function->name,
      .entry = (uintptr_t)function->address + skipped,
      .relay = redirector->next_relay + -redirector->next_relay % RELAY_ALIGNMENT,
      /* A jump that is longer than its function could run into the next one. */
      .changes_callers =
          it->kind == WRAP_FUNCTION || function->bytes < skipped + processor->jump_bytes,
  };
  redirector->next_relay = route.relay + processor->relay_bytes;
  if (redirector->next_relay > redirector->room_end)
    return set_error(error, "%s cannot be redirected: Threads::create_vm has no room for its relay",
                     route.name);
  processor->write_relay((uint8_t *)route.relay, (uintptr_t)it->stand_in);
  g_array_insert_val(redirector->routes, route.changes_callers ? 0 : redirector->routes->len,
                     route);
  return true;
}

static void divert_branch(void *context, size_t place, size_t target) {
  struct redirector *redirector = context;
  uint8_t *branch = redirector->code.loaded + place;
  uintptr_t entry = (uintptr_t)redirector->code.loaded + target;
  if ((uintptr_t)branch >= redirector->room && (uintptr_t)branch < redirector->room_end) return;
  for (size_t i = 0; i < redirector->routes->len; i++) {
    struct route *route = &g_array_index(redirector->routes, struct route, i);
    if (!route->changes_callers) break;
    if (route->entry != entry) continue;
    route->callers++;
    if (!redirector->processor->aim_branch(branch, route->relay)) redirector->unreachable = route;
  }
}

static bool open_routes(struct redirector *redirector, GError **error) {
  const struct processor *processor = redirector->processor;
  /* Callers come first, as a replaced function's first bytes may be a call. The file is read, so
   * that the pages of the loaded code stay out of each fork. */
  processor->visit_branches(redirector->code.in_file, redirector->code.bytes, divert_branch,
                            redirector);
  for (size_t i = 0; i < redirector->routes->len; i++) {
    const struct route *route = &g_array_index(redirector->routes, struct route, i);
    if (route->changes_callers && route->callers == 0)
      return set_error(error, "nothing in this build calls %s, so it cannot be redirected",
                       route->name);
    if (route == redirector->unreachable ||
        (!route->changes_callers && !processor->write_jump((uint8_t *)route->entry, route->relay)))
      return set_error(
          error, "%s cannot be redirected: a branch does not reach its relay in Threads::create_vm",
          route->name);
  }
  return true;
}

bool redirect(const struct library *library, const struct redirection *const *lists,
              GError **error) {
  struct library_code code = library_code(library);
  if (code.bytes == 0) return set_error(error, "this library is damaged: it has no code (.text)");
  /* No JVM is started, so this function's code is free, and the library's calls reach it. */
  struct symbol room = *bound_symbol(BIND_CREATE_VM);
  g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof(struct route));
  struct redirector redirector = {
      .processor = this_processor(),
      .code = code,
      .room = (uintptr_t)room.address,
      .room_end = (uintptr_t)room.address + room.bytes,
      .next_relay = (uintptr_t)room.address,
      .routes = routes,
  };
  /* On aarch64 this also turns off the check of landing pads, which few functions have. */
  if (!unprotect(code.loaded, code.bytes, PROT_READ | PROT_WRITE | PROT_EXEC, error)) return false;
  for (const struct redirection *const *list = lists; *list; list++) {
    for (const struct redirection *it = *list; it->kind != REDIRECTION_END; it++) {
      if (it->binding != BINDING_COUNT && !is_bound(it->binding)) continue;
      if (it->kind == REPLACE_IMPORT ? !replace_import(library, it, error)
                                     : !add_route(&redirector, it, error))
        return false;
    }
  }
  if (!open_routes(&redirector, error)) return false;
  __builtin___clear_cache((char *)code.loaded, (char *)code.loaded + code.bytes);
  return true;
}
