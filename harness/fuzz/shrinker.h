#ifndef SCN_FUZZ_SHRINKER_H
#define SCN_FUZZ_SHRINKER_H

#include "support/cli.h"

/* Makes a scenario's text shorter and plainer for as long as `still_fails` holds, which must also
 * turn down text that no longer parses. Comments go. The caller frees the result. */
char *shrink_text(const char *text, bool (*still_fails)(void *context, const char *text),
                  void *context);

#endif
