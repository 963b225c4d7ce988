/* For a build that has no recorder. */
#include "record/detour.h"

static const char no_decoder[] =
    "this scn was built without Zydis 4, which record and audit need to decode x86-64 code; on an "
    "x86-64 machine, install it (Debian: libzydis-dev) and build again";

bool detours_are_possible(GError **error) {
  g_set_error(error, SCN_ERROR, 0, "scn: %s", no_decoder);
  return false;
}

const char *add_detour(G_GNUC_UNUSED struct stubs *stubs, G_GNUC_UNUSED struct hook *hook,
                       G_GNUC_UNUSED uint8_t hook_number, G_GNUC_UNUSED const uint8_t *code,
                       G_GNUC_UNUSED size_t bytes) {
  return no_decoder;
}

uintptr_t constant_of_function(G_GNUC_UNUSED uintptr_t address, G_GNUC_UNUSED const uint8_t *code,
                               G_GNUC_UNUSED size_t bytes) {
  return 0;
}
