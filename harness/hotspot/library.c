#include "hotspot/library.h"

#include "patch/processor.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

struct library {
  char *path;
  int descriptor;
  Elf *elf;
  Dwfl *session;
  GArray *symbols;
  GHashTable *by_name, *renames;
  uintptr_t load_bias;
};

Dwfl *symbols_begin(void) {
  static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_linux_proc_find_elf,
                                           .find_debuginfo = dwfl_standard_find_debuginfo};
  g_unsetenv("DEBUGINFOD_URLS"); /* libdw has no other switch for its client */
  return dwfl_begin(&callbacks);
}

GArray *module_symbols(Dwfl_Module *module) {
  GArray *symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
  for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
    GElf_Sym entry;
    GElf_Addr address = 0;
    const char *name = dwfl_module_getsym_info(module, i, &entry, &address, NULL, NULL, NULL);
    if (name && entry.st_shndx != SHN_UNDEF && entry.st_size > 0)
      g_array_append_val(symbols,
                         ((struct symbol){name, (void *)address, entry.st_size, entry.st_other}));
  }
  return symbols;
}

static Elf_Scn *next_section(Elf *elf, Elf_Scn *after, Elf64_Word type) {
  while ((after = elf_nextscn(elf, after)))
    if (elf64_getshdr(after) && elf64_getshdr(after)->sh_type == type) return after;
  return NULL;
}

/* Whether most are local. With no debug file, libdw gives the exported ones and no error. */
static bool index_symbols(struct library *library) {
  library->session = symbols_begin();
  Dwfl_Module *module = dwfl_report_elf(library->session, "libjvm", library->path, -1, 0, true);
  library->symbols = module_symbols(module);
  for (guint i = 0; i < library->symbols->len; i++) {
    struct symbol *symbol = &g_array_index(library->symbols, struct symbol, i);
    g_hash_table_insert(library->by_name, (char *)symbol->name, symbol);
  }
  return 2 * dwfl_module_getsymtab_first_global(module) > dwfl_module_getsymtab(module);
}

static const char *find_problem(struct library *library) {
  if (library->descriptor < 0) return g_strerror(errno);
  elf_version(EV_CURRENT);
  library->elf = elf_begin(library->descriptor, ELF_C_READ_MMAP, NULL);
  if (!library->elf || elf_kind(library->elf) != ELF_K_ELF)
    return "this is not an ELF library, so not a libjvm.so";
  GElf_Ehdr header = {0};
  gelf_getehdr(library->elf, &header);
  const char *problem = processor_problem(header.e_ident, header.e_machine);
  if (problem) return problem;
  if (!next_section(library->elf, NULL, SHT_DYNSYM))
    return "this library is truncated or damaged: it exports nothing";
  bool has_local_symbols = index_symbols(library);
  /* A stripped build exports the first. One without the feature vm-structs has only the second. */
  if (!g_hash_table_contains(library->by_name, "gHotSpotVMStructs") &&
      !g_hash_table_contains(library->by_name, "NativeMemoryTracking"))
    return "this is not HotSpot, the only JVM that has NMT";
  if (!has_local_symbols)
    return "this library is stripped, and its debug file is neither beside it, under the name in "
           "its .gnu_debuglink, nor in /usr/lib/debug; a libjvm.diz must be unzipped first";
  return NULL;
}

struct library *library_open(const char *path, GError **error) {
  struct library *library = g_new0(struct library, 1);
  library->path = g_strdup(path);
  library->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  library->by_name = g_hash_table_new(g_str_hash, g_str_equal);
  const char *problem = find_problem(library);
  if (problem)
    set_error(error, "scn: %s: %s", path, problem);
  else
    library->renames = renames_parse(g_getenv(RENAMES_VARIABLE), error);
  if (library->renames) return library;
  library_close(library);
  return NULL;
}

void library_close(struct library *library) {
  if (!library) return;
  g_hash_table_unref(library->by_name);
  g_clear_pointer(&library->renames, g_hash_table_unref);
  g_clear_pointer(&library->symbols, g_array_unref);
  dwfl_end(library->session);
  elf_end(library->elf);
  if (library->descriptor >= 0) close(library->descriptor);
  g_free(library->path);
  g_free(library);
}

const char *library_path(const struct library *library) { return library->path; }

void library_set_load_bias(struct library *library, uintptr_t load_bias) {
  library->load_bias = load_bias;
}

bool library_load(struct library *library, GError **error) {
  void *handle = dlopen(library->path, RTLD_NOW);
  struct link_map *map = NULL;
  if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
    return set_error(error, "it cannot be loaded: %s", dlerror());
  library->load_bias = map->l_addr;
  return true;
}

/* The old name serves a library that lacks the new one, so that two builds can be compared. */
struct symbol library_symbol(const struct library *library, const char *name) {
  g_autofree char *new_name = renames_apply(library->renames, name);
  const struct symbol *found = g_hash_table_lookup(library->by_name, new_name);
  if (!found) found = g_hash_table_lookup(library->by_name, name);
  if (!found) return (struct symbol){0};
  return (struct symbol){found->name, (void *)(library->load_bias + (uintptr_t)found->address),
                         found->bytes, found->other};
}

struct library_code library_code(const struct library *library) {
  size_t section_names = 0;
  elf_getshdrstrndx(library->elf, &section_names);
  for (Elf_Scn *section = NULL; (section = next_section(library->elf, section, SHT_PROGBITS));) {
    const Elf64_Shdr *header = elf64_getshdr(section);
    if (g_strcmp0(elf_strptr(library->elf, section_names, header->sh_name), ".text") != 0) continue;
    const Elf_Data *data = elf_rawdata(section, NULL);
    if (data)
      return (struct library_code){
          data->d_buf, (unsigned char *)(library->load_bias + header->sh_addr), data->d_size};
  }
  return (struct library_code){0};
}

static const char *import_name(Elf *elf, size_t index) {
  Elf_Scn *table = next_section(elf, NULL, SHT_DYNSYM);
  GElf_Sym entry;
  if (!gelf_getsym(elf_getdata(table, NULL), (int)index, &entry)) return NULL;
  return elf_strptr(elf, elf64_getshdr(table)->sh_link, entry.st_name);
}

void **library_import_slot(const struct library *library, const char *name) {
  const unsigned *types = this_processor()->import_relocations;
  for (Elf_Scn *section = NULL; (section = next_section(library->elf, section, SHT_RELA));) {
    const Elf_Data *data = elf_getdata(section, NULL);
    const Elf64_Rela *relocations = data ? data->d_buf : NULL;
    for (size_t i = 0; relocations && i < data->d_size / sizeof *relocations; i++) {
      Elf64_Xword info = relocations[i].r_info;
      bool is_import = ELF64_R_TYPE(info) == types[0] || ELF64_R_TYPE(info) == types[1];
      if (is_import && g_strcmp0(import_name(library->elf, ELF64_R_SYM(info)), name) == 0)
        return (void **)(library->load_bias + relocations[i].r_offset);
    }
  }
  return NULL;
}
