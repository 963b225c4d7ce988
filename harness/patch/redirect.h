/* Sends calls within the loaded library to stand-ins. Code is changed once, before any of it runs
 * on a second thread. */
#ifndef SCN_PATCH_REDIRECT_H
#define SCN_PATCH_REDIRECT_H

#include "hotspot/loaded.h"

typedef void (*any_function)(void);
#define STAND_IN(function) (any_function)(function)

enum redirection_kind {
  REDIRECTION_END,
  REPLACE_FUNCTION, /* the function itself is gone */
  WRAP_FUNCTION,    /* the library's calls of it change, so CALL still reaches the real one */
  REPLACE_IMPORT,   /* the library's calls of a function of libc */
};

struct redirection {
  enum redirection_kind kind;
  enum binding binding;
  const char *import, *other_import; /* a build has one name or the other */
  any_function stand_in;
};

#define REPLACE(binding, function)                                                                 \
  { REPLACE_FUNCTION, binding, NULL, NULL, STAND_IN(function) }
#define WRAP(binding, function)                                                                    \
  { WRAP_FUNCTION, binding, NULL, NULL, STAND_IN(function) }
#define IMPORT(name, function) IMPORT_EITHER(name, name, function)
#define IMPORT_EITHER(name, other, function)                                                       \
  { REPLACE_IMPORT, BINDING_COUNT, name, other, STAND_IN(function) }
/* Only in a build that has the binding. */
#define IMPORT_FOR(binding, name, function)                                                        \
  { REPLACE_IMPORT, binding, name, name, STAND_IN(function) }
#define NO_MORE_REDIRECTIONS                                                                       \
  { REDIRECTION_END, BINDING_COUNT, NULL, NULL, NULL }

/* `lists` ends in NULL. A row that this build need not have, and lacks, is passed over. Any other
 * redirection that changes nothing is an error. */
bool redirect(const struct library *library, const struct redirection *const *lists,
              GError **error);

#endif
