/* A libjvm.so as an ELF file: its local symbols, and once it is loaded, their addresses. */
#ifndef SCN_HOTSPOT_LIBRARY_H
#define SCN_HOTSPOT_LIBRARY_H

#include "support/cli.h"

#include <elfutils/libdwfl.h>

struct library;

/* A symbol with a NULL name does not exist. */
struct symbol {
  const char *name;
  void *address; /* meaningless until library_load */
  size_t bytes;
  unsigned char other; /* ELF's st_other */
};

/* A session of libdw, which finds a stripped file's debug file on this machine and asks no server.
 */
Dwfl *symbols_begin(void);
/* Of struct symbol: all that the module defines with a size. The names last as long as its session.
 */
GArray *module_symbols(Dwfl_Module *module);

/* Says so if the file is no HotSpot for this processor, or its local symbols cannot be found. */
struct library *library_open(const char *path, GError **error);
/* Accepts NULL. A loaded library stays loaded: its destructors expect a JVM, so leave by _exit. */
void library_close(struct library *library);
const char *library_path(const struct library *library);
bool library_load(struct library *library, GError **error);
/* For a library that something else has loaded, with its addresses moved by `load_bias`. */
void library_set_load_bias(struct library *library, uintptr_t load_bias);

/* By its full mangled name, or by the name that SCN_RENAMED gives it. */
struct symbol library_symbol(const struct library *library, const char *name);

/* The machine code of the library's functions, as it is in the file, and where it was loaded. */
struct library_code {
  const unsigned char *in_file;
  unsigned char *loaded;
  size_t bytes;
};
struct library_code library_code(const struct library *library);

/* Where the loaded library keeps the address of a function that it imports, or NULL. */
void **library_import_slot(const struct library *library, const char *name);

/* New names for HotSpot's symbols: OLD=NEW pairs, separated by commas or blanks. A pair gives two
 * whole symbols, or two C++ identifiers of a function, a variable, a class or a type. */
#define RENAMES_VARIABLE "SCN_RENAMED"

/* From old names to new ones. `text` may be NULL, for none. */
GHashTable *renames_parse(const char *text, GError **error);
/* What the symbol is now called, which is most often the same. The caller frees it. */
char *renames_apply(GHashTable *renames, const char *symbol);

#endif
