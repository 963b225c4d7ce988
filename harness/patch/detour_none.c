/* For a build that has no recorder. */
#include "patch/detour.h"

#ifdef __x86_64__
static const char no_recorder[] =
    "this scn was built without Zydis 4, which record and audit need to decode x86-64 code; "
    "install it (Debian: libzydis-dev) and build again";
#else
static const char no_recorder[] = "record and audit run only on x86-64 and aarch64";
#endif

bool detours_are_possible(GError **error) { return set_error(error, "scn: %s", no_recorder); }

const char *add_detour(G_GNUC_UNUSED struct stubs *stubs, G_GNUC_UNUSED struct hook *hook,
                       G_GNUC_UNUSED uint8_t hook_number, G_GNUC_UNUSED const uint8_t *code,
                       G_GNUC_UNUSED size_t bytes) {
  return no_recorder;
}

uintptr_t constant_of_function(G_GNUC_UNUSED uintptr_t address, G_GNUC_UNUSED const uint8_t *code,
                               G_GNUC_UNUSED size_t bytes) {
  return 0;
}
