/* The scenarios that a command line selects, parsed, and the goldens around them. */
#ifndef SCN_GOLDEN_SELECTION_H
#define SCN_GOLDEN_SELECTION_H

#include "language/scenario.h"

struct selection {
  GPtrArray *scenarios; /* of struct scenario, by path within each folder */
  GPtrArray *orphans;   /* a message for each stored file that no scenario uses */
  GHashTable *searched; /* the real path of each folder that was searched */
};

/* Folders are searched recursively, and no path at all means the current one. Prints every error,
 * an empty selection being one, and then returns NULL. */
struct selection *selection_load(char **paths);
void selection_free(struct selection *selection);
typedef struct selection selection_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(selection_t, selection_free)

/* Prints each orphan to standard output, and returns how many there are. */
size_t selection_print_orphans(const struct selection *selection);

#endif
