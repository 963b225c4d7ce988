#include "record/sites.h"

#include "hotspot/library.h"

#include <dlfcn.h>
#include <inttypes.h>

/* A frame is one word of the language, with its offset and its library. */
enum { MOST_NAME_BYTES = 600 };

struct sites {
  pid_t pid;
  Dwfl *session;
  GHashTable *known, *symbols; /* the second from a module to its sorted symbols */
  char *(*demangle)(const char *name, char *buffer, size_t *length, int *status);
};

static int by_address(const void *a, const void *b) {
  word first = (word)((const struct symbol *)a)->address;
  word second = (word)((const struct symbol *)b)->address;
  return (first > second) - (first < second);
}

static int place_of_address(const void *address, const void *item) {
  const struct symbol *symbol = item;
  word value = *(const word *)address, start = (word)symbol->address;
  return (value >= start + symbol->bytes) - (value < start);
}

/* Libraries are loaded as the JVM runs. */
static Dwfl_Module *module_at(struct sites *sites, word address) {
  if (!dwfl_addrmodule(sites->session, address)) {
    dwfl_report_begin_add(sites->session);
    dwfl_linux_proc_report(sites->session, sites->pid);
    dwfl_report_end(sites->session, NULL, NULL);
  }
  return dwfl_addrmodule(sites->session, address);
}

/* NULL if none has the address. dwfl_module_addrname would read all of a module's symbols for each
 * of thousands of frames. */
static const struct symbol *symbol_at(struct sites *sites, Dwfl_Module *module, word address) {
  if (!module) return NULL;
  GArray *symbols = g_hash_table_lookup(sites->symbols, module);
  if (!symbols) {
    g_hash_table_insert(sites->symbols, module, symbols = module_symbols(module));
    g_array_sort(symbols, by_address);
  }
  if (symbols->len == 0) return NULL;
  return bsearch(&address, symbols->data, symbols->len, sizeof(struct symbol), place_of_address);
}

/* The offset keeps two calls in one function apart. */
static char *name_in_library(struct sites *sites, word address) {
  Dwfl_Module *module = module_at(sites, address);
  const struct symbol *function = symbol_at(sites, module, address);
  if (!function) return NULL;
  int status = 0;
  g_autofree char *demangled = sites->demangle && g_str_has_prefix(function->name, "_Z")
                                   ? sites->demangle(function->name, NULL, NULL, &status)
                                   : NULL;
  const char *library =
      basename(dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
  bool is_jvm = g_str_equal(library, "libjvm.so");
  return g_strdup_printf("%.*s+0x%" PRIx64 "%s%s", MOST_NAME_BYTES,
                         demangled ? demangled : function->name, address - (word)function->address,
                         is_jvm ? "" : " in ", is_jvm ? "" : library);
}

static char *frame_text(struct sites *sites, uint64_t address) {
  g_autofree char *name = name_in_library(sites, address);
  return name ? g_strdup_printf("\"%s\"", make_quotable(name))
              : g_strdup_printf("0x%" PRIx64, address);
}

static guint hash_stack(const void *addresses) {
  guint hash = 0;
  for (size_t i = 0; i < STACK_WORDS; i++)
    hash = hash * 31 + (guint)((const uint64_t *)addresses)[i];
  return hash;
}

static gboolean same_stack(const void *a, const void *b) {
  return memcmp(a, b, STACK_WORDS * sizeof(uint64_t)) == 0;
}

static void free_site(void *site) {
  g_strfreev(((struct site *)site)->frames);
  g_free(site);
}

struct sites *sites_new(pid_t pid) {
  struct sites *sites = g_new0(struct sites, 1);
  sites->pid = pid;
  sites->known = g_hash_table_new_full(hash_stack, same_stack, NULL, free_site);
  sites->symbols = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  sites->session = symbols_begin();
  /* Not linked in: a libjvm.so that `scn run --jvm` loads must get the version that it came with.
   */
  void *cxx_library = dlopen("libstdc++.so.6", RTLD_LAZY);
  if (cxx_library) *(void **)&sites->demangle = dlsym(cxx_library, "__cxa_demangle");
  return sites;
}

void sites_free(struct sites *sites) {
  if (!sites) return;
  g_hash_table_unref(sites->known);
  g_hash_table_unref(sites->symbols);
  dwfl_end(sites->session);
  g_free(sites);
}

const struct site *sites_find(struct sites *sites, const uint64_t addresses[STACK_WORDS]) {
  if (!addresses[0]) return NULL;
  struct site *site = g_hash_table_lookup(sites->known, addresses);
  if (site) return site;
  site = g_new0(struct site, 1);
  memcpy(site->addresses, addresses, sizeof site->addresses);
  site->number = g_hash_table_size(sites->known) + 1;
  const struct symbol *top = symbol_at(sites, module_at(sites, addresses[0]), addresses[0]);
  site->top_symbol = top ? top->name : "";
  site->frames = g_new0(char *, STACK_WORDS + 1);
  for (size_t i = 0; i < STACK_WORDS && addresses[i]; i++)
    site->frames[i] = frame_text(sites, addresses[i]);
  g_hash_table_insert(sites->known, site->addresses, site);
  return site;
}

void append_site_line(GString *text, const struct site *site) {
  g_autofree char *frames = g_strjoinv(" ", site->frames);
  g_string_append_printf(text, "site s%u %s\n", site->number, frames);
}

char *make_quotable(char *text) {
  for (char *at = text; *at; at++)
    if (!g_ascii_isprint(*at) || *at == '"') *at = '?';
  return text;
}
