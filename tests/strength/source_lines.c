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

static GRegex *pattern;
/* From a path that starts at SOURCE_ROOT to its lines, or to NULL if it does not match. The lines
 * are a tree from each number to whether it ran. */
static GTree *files;
static GHashTable *executed; /* addresses */

static int by_number(const void *a, const void *b) {
  return ((size_t)a > (size_t)b) - ((size_t)a < (size_t)b);
}

static bool read_address(Dwarf_Addr *address) {
  char line[64];
  if (!fgets(line, sizeof line, stdin)) return false;
  *address = g_ascii_strtoull(line, NULL, 16);
  return true;
}

static GTree *lines_of(const char *path) {
  const char *tail = path ? g_strrstr(path, SOURCE_ROOT) : NULL;
  void *lines = NULL;
  if (!tail || g_tree_lookup_extended(files, tail, NULL, &lines)) return lines;
  if (g_regex_match(pattern, tail, 0, NULL)) lines = g_tree_new(by_number);
  g_tree_insert(files, g_strdup(tail), lines);
  return lines;
}

/* A line has run if the first instruction of any of its statements has, in any inlined copy. The
 * linker leaves the rows of code that it drops, at addresses below `code_start`. */
static void note_unit(Dwarf_Die *unit, Dwarf_Addr code_start) {
  Dwarf_Lines *rows = NULL;
  size_t count = 0;
  if (dwarf_getsrclines(unit, &rows, &count) != 0) return;
  const char *path = NULL;
  GTree *lines = NULL;
  for (size_t i = 0; i < count; i++) {
    Dwarf_Line *row = dwarf_onesrcline(rows, i);
    const char *rows_path = dwarf_linesrc(row, NULL, NULL);
    if (rows_path != path) lines = lines_of(path = rows_path);
    Dwarf_Addr address = 0;
    int line = 0;
    bool is_statement = false, is_end = false;
    dwarf_lineaddr(row, &address);
    dwarf_lineno(row, &line);
    dwarf_linebeginstatement(row, &is_statement);
    dwarf_lineendsequence(row, &is_end);
    if (!lines || !is_statement || is_end || line == 0 || address < code_start) continue;
    bool ran = g_hash_table_contains(executed, GSIZE_TO_POINTER(address)) ||
               g_tree_lookup(lines, GINT_TO_POINTER(line));
    g_tree_insert(lines, GINT_TO_POINTER(line), GINT_TO_POINTER(ran));
  }
}

/* It has no functions. In optimised code they disagree with their lines, which lcov 2 refuses. */
static void print_file(const char *path, GTree *lines) {
  int run = 0;
  printf("SF:%s\n", path);
  for (GTreeNode *it = g_tree_node_first(lines); it; it = g_tree_node_next(it)) {
    int ran = GPOINTER_TO_INT(g_tree_node_value(it));
    printf("DA:%d,%d\n", GPOINTER_TO_INT(g_tree_node_key(it)), ran);
    run += ran;
  }
  printf("LF:%d\nLH:%d\nend_of_record\n", g_tree_nnodes(lines), run);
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
  executed = g_hash_table_new(NULL, NULL);
  for (Dwarf_Addr address = 0; read_address(&address);)
    g_hash_table_add(executed, GSIZE_TO_POINTER(address));
  Dwarf_Addr bias = 0, code_start = start_of_code(module);
  for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));)
    note_unit(unit, code_start);
  for (GTreeNode *it = g_tree_node_first(files); it; it = g_tree_node_next(it)) {
    GTree *lines = g_tree_node_value(it);
    if (lines && g_tree_nnodes(lines) > 0) print_file(g_tree_node_key(it), lines);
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
