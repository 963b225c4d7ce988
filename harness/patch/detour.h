/* The machine code that sends a function's callers to the recorder, and lets it call on. */
#ifndef SCN_PATCH_DETOUR_H
#define SCN_PATCH_DETOUR_H

#include "record/channel.h"
#include "support/cli.h"

/* The code for the JVM's stub area, which starts at `address`. */
struct stubs {
  GByteArray *code;
  uintptr_t address, interceptor;
};

/* False, with an error that says what is needed, if this scn was built without the recorder. */
bool detours_are_possible(GError **error);

/* Appends the stubs of the function at hook->function, whose `code` has `bytes`, and fills in the
 * hook's jump and moved function. Returns why that cannot be done, or NULL. */
const char *add_detour(struct stubs *stubs, struct hook *hook, uint8_t hook_number,
                       const uint8_t *code, size_t bytes);

/* The address that a function such as `return "text";` returns, or 0. */
uintptr_t constant_of_function(uintptr_t address, const uint8_t *code, size_t bytes);

#endif
