/* The build that is loaded into this process, and calls of its functions. A process loads one,
 * once; its description then does not change, so threads may share it. */
#ifndef SCN_HOTSPOT_LOADED_H
#define SCN_HOTSPOT_LOADED_H

#include "hotspot/build.h"

extern struct build loaded;

bool load_build(struct library *library, GError **error);

/* Called in place of a binding that the library lacks. It does not return. */
void on_missing_binding(void (*handler)(const char *description));

static inline bool is_bound(enum binding binding) { return loaded.symbols[binding].name != NULL; }
/* Whether it is bound, or would be in a later update of this release. */
bool is_expected(enum binding binding);
const struct symbol *bound_symbol(enum binding binding);

adapter call_symbol;
word call_binding(enum binding binding, const word arguments[MOST_ARGUMENTS]);

#define CALL(binding, ...) call_binding(binding, (const word[MOST_ARGUMENTS]){__VA_ARGS__})
#define VARIABLE(type, binding) (*(type *)bound_symbol(binding)->address)

#endif
