/* From a library's addresses to HotSpot's source, through its DWARF. Addresses are in hex, one a
 * line, on standard input.
 *
 *   source-lines lcov LIBRARY PATTERN   a tracefile of the files that match, given what ran
 *   source-lines places LIBRARY         each address, a tab, and its file and line
 *   source-lines symbols LIBRARY        the path of the file that has the symbol table */
#include "hotspot/library.h"

#include <dwarf.h>
#include <err.h>

#define SOURCE_ROOT "src/hotspot/"

struct source_file {
  GTree *lines;     /* from a number to whether it ran */
  GTree *functions; /* from "LINE,NAME@LINE" to the same */
};

static GRegex *pattern;
static GTree *files;        /* by path from SOURCE_ROOT on; NULL for one that does not match */
static GTree *instructions; /* the addresses that ran */

static int by_number(const void *a, const void *b) {
  return ((size_t)a > (size_t)b) - ((size_t)a < (size_t)b);
}

static bool read_address(Dwarf_Addr *address) {
  char line[64];
  if (!fgets(line, sizeof line, stdin)) return false;
  *address = g_ascii_strtoull(line, NULL, 16);
  return true;
}

static bool any_ran(Dwarf_Addr start, Dwarf_Addr end) {
  GTreeNode *next = g_tree_lower_bound(instructions, GSIZE_TO_POINTER(start));
  return next && GPOINTER_TO_SIZE(g_tree_node_key(next)) < end;
}

static struct source_file *file_at(const char *path) {
  const char *tail = path ? g_strrstr(path, SOURCE_ROOT) : NULL;
  void *file = NULL;
  if (!tail || g_tree_lookup_extended(files, tail, NULL, &file)) return file;
  if (g_regex_match(pattern, tail, 0, NULL))
    file = g_memdup2(
        &(struct source_file){g_tree_new(by_number), g_tree_new((GCompareFunc)strverscmp)},
        sizeof(struct source_file));
  g_tree_insert(files, g_strdup(tail), file);
  return file;
}

static void note(GTree *tree, void *key, bool ran) {
  if (ran || !g_tree_lookup(tree, key)) g_tree_insert(tree, key, GINT_TO_POINTER(ran));
}

/* The linker leaves the DWARF of code that it drops, at addresses from 0 on. */
static bool has_code(Dwarf_Die *function, bool *ran) {
  Dwarf_Addr base = 0, start = 0, end = 0;
  bool found = false;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;) {
    if (start == 0) return false;
    found = true;
    *ran |= any_ran(start, end);
  }
  return found;
}

/* A function has run if any copy of it has, inlined or not. */
static void note_functions(Dwarf_Die *parent) {
  Dwarf_Die entry;
  for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
    int tag = dwarf_tag(&entry), line = 0;
    bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine, ran = false;
    if (is_function && !has_code(&entry, &ran)) continue;
    struct source_file *file = is_function ? file_at(dwarf_decl_file(&entry)) : NULL;
    if (file && dwarf_diename(&entry) && dwarf_decl_line(&entry, &line) == 0) {
      /* The copies of a template have one line, and overloads have one name. */
      const char *name = dwarf_diename(&entry);
      int length = (int)strcspn(name, g_str_has_prefix(name, "operator") ? "," : ",<");
      g_autofree char *key = g_strdup_printf("%d,%.*s@%d", line, length, name, line);
      note(file->functions, (void *)g_intern_string(key), ran);
    }
    note_functions(&entry);
  }
}

/* A line has run if the instruction has at which any of its statements starts. */
static void note_unit(Dwarf_Die *unit, Dwarf_Addr code_start) {
  Dwarf_Lines *rows = NULL;
  size_t count = 0;
  bool matters = false;
  if (dwarf_getsrclines(unit, &rows, &count) != 0) return;
  const char *path = NULL;
  struct source_file *file = NULL;
  for (size_t i = 0; i < count; i++) {
    Dwarf_Line *row = dwarf_onesrcline(rows, i);
    if (dwarf_linesrc(row, NULL, NULL) != path)
      file = file_at(path = dwarf_linesrc(row, NULL, NULL));
    Dwarf_Addr address = 0;
    int line = 0;
    bool is_statement = false, is_end = false;
    dwarf_lineaddr(row, &address);
    dwarf_lineno(row, &line);
    dwarf_linebeginstatement(row, &is_statement);
    dwarf_lineendsequence(row, &is_end);
    if (!file || !is_statement || is_end || line == 0 || address < code_start) continue;
    note(file->lines, GINT_TO_POINTER(line), any_ran(address, address + 1));
    matters = true;
  }
  if (matters) note_functions(unit);
}

static void print_file(const char *path, const struct source_file *file) {
  int ran = 0;
  printf("SF:%s\n", path);
  for (GTreeNode *it = g_tree_node_first(file->functions); it; it = g_tree_node_next(it)) {
    const char *key = g_tree_node_key(it);
    printf("FN:%s\nFNDA:%d%s\n", key, GPOINTER_TO_INT(g_tree_node_value(it)), strchr(key, ','));
    ran += GPOINTER_TO_INT(g_tree_node_value(it));
  }
  printf("FNF:%d\nFNH:%d\n", g_tree_nnodes(file->functions), ran);
  ran = 0;
  for (GTreeNode *it = g_tree_node_first(file->lines); it; it = g_tree_node_next(it)) {
    printf("DA:%d,%d\n", GPOINTER_TO_INT(g_tree_node_key(it)),
           GPOINTER_TO_INT(g_tree_node_value(it)));
    ran += GPOINTER_TO_INT(g_tree_node_value(it));
  }
  printf("LF:%d\nLH:%d\nend_of_record\n", g_tree_nnodes(file->lines), ran);
}

static Dwarf_Addr start_of_code(Dwfl_Module *module) {
  Dwarf_Addr bias = 0;
  Elf *elf = dwfl_module_getelf(module, &bias);
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR) return header.sh_addr;
  return 0;
}

/* Every unit is read, since a header's lines may be compiled only into its callers. */
static void print_tracefile(Dwfl_Module *module, const char *expression) {
  GError *error = NULL;
  if (!(pattern = g_regex_new(expression, G_REGEX_RAW, 0, &error))) errx(2, "%s", error->message);
  files = g_tree_new((GCompareFunc)strcmp);
  instructions = g_tree_new(by_number);
  for (Dwarf_Addr address = 0; read_address(&address);)
    g_tree_insert(instructions, GSIZE_TO_POINTER(address), NULL);
  Dwarf_Addr bias = 0, code_start = start_of_code(module);
  for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));)
    note_unit(unit, code_start);
  for (GTreeNode *it = g_tree_node_first(files); it; it = g_tree_node_next(it)) {
    const struct source_file *file = g_tree_node_value(it);
    if (file && g_tree_nnodes(file->lines) > 0) print_file(g_tree_node_key(it), file);
  }
}

/* The innermost line is often a container's or a lock's, so the first in a .cpp file follows. */
static void print_place(Dwfl_Module *module, Dwarf_Addr address) {
  int line = 0;
  Dwarf_Addr bias = 0;
  Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias), *scopes = NULL, *callers = NULL;
  const char *path =
      dwfl_lineinfo(dwfl_module_getsrc(module, address), NULL, &line, NULL, NULL, NULL);
  printf("%" G_GINT64_MODIFIER "x\t%s:%d", address, path ? basename(path) : "?", line);
  Dwarf_Files *sources = NULL;
  int depth = path && dwarf_getsrcfiles(unit, &sources, NULL) == 0 &&
                      dwarf_getscopes(unit, address, &scopes) > 0
                  ? dwarf_getscopes_die(scopes, &callers)
                  : 0;
  for (int i = 0; i < depth && path && !g_str_has_suffix(path, ".cpp"); i++) {
    Dwarf_Attribute attribute;
    Dwarf_Word file = 0, call_line = 0;
    if (dwarf_formudata(dwarf_attr(&callers[i], DW_AT_call_file, &attribute), &file) != 0) continue;
    dwarf_formudata(dwarf_attr(&callers[i], DW_AT_call_line, &attribute), &call_line);
    path = dwarf_filesrc(sources, file, NULL, NULL);
    if (path && g_str_has_suffix(path, ".cpp")) printf(" in %s:%d", basename(path), (int)call_line);
  }
  putchar('\n');
  free(scopes);
  free(callers);
}

int main(int count, char **arguments) {
  const char *mode = count > 2 ? arguments[1] : "", *library = arguments[count > 2 ? 2 : 0];
  bool is_lcov = g_str_equal(mode, "lcov"), is_places = g_str_equal(mode, "places");
  if (count != 3 + is_lcov || !(is_lcov || is_places || g_str_equal(mode, "symbols")))
    errx(2, "usage: source-lines lcov LIBRARY PATTERN | places LIBRARY | symbols LIBRARY");
  static Dwfl *session;
  Dwfl_Module *module = dwfl_report_elf(session = symbols_begin(), "", library, -1, 0, true);
  if (!module || dwfl_report_end(session, NULL, NULL) != 0)
    errx(2, "%s: %s", library, dwfl_errmsg(-1));
  Dwarf_Addr address = 0;
  if (!is_lcov && !is_places) {
    const char *debug_file = NULL;
    dwfl_module_getsymtab(module);
    dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_file);
    puts(debug_file ? debug_file : library);
  } else if (!dwfl_module_getdwarf(module, &address)) {
    errx(2,
         "%s has no DWARF, in itself or in a debug file; configure the JDK with "
         "--with-native-debug-symbols=internal or external",
         library);
  } else if (is_lcov) {
    print_tracefile(module, arguments[3]);
  } else {
    while (read_address(&address)) print_place(module, address);
  }
  return 0;
}
