#include "support/cli.h"

#include <unistd.h>

static const char *program = "scn";

void remember_program(const char *path) {
  if (path) program = path;
}

const char *program_path(void) { return program; }

bool set_error(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(SCN_ERROR, 0, format, arguments));
  va_end(arguments);
  return false;
}

enum exit_status usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fflush(stdout);
  fprintf(stderr, "scn: %s\n", message);
  return EXIT_BAD_INPUT;
}

enum exit_status input_error(const GError *error) {
  fflush(stdout);
  fprintf(stderr, "%s\n", error->message);
  return EXIT_BAD_INPUT;
}

/* People type -j4, as for make and ctest, and GLib knows only -j 4. */
static GStrv with_jobs_detached(char **arguments) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (bool in_options = true; *arguments; arguments++) {
    const char *word = *arguments;
    in_options &= !g_str_equal(word, "--");
    bool is_joined = in_options && g_str_has_prefix(word, "-j") && g_ascii_isdigit(word[2]);
    if (is_joined) g_strv_builder_add(words, "-j");
    g_strv_builder_add(words, is_joined ? word + 2 : word);
  }
  return g_strv_builder_end(words);
}

GStrv parse_options(char **arguments, const char *operands, const char *summary,
                    const GOptionEntry *entries) {
  g_autofree char *name = g_strconcat("scn ", arguments[0], NULL);
  g_set_prgname(name);
  g_auto(GStrv) words = with_jobs_detached(arguments);
  GStrv rest = NULL;
  const GOptionEntry remaining[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rest, NULL, operands}, {0}};
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(context, summary);
  if (entries) g_option_context_add_main_entries(context, entries, NULL);
  g_option_context_add_main_entries(context, remaining, NULL);

  g_autoptr(GError) error = NULL;
  if (g_option_context_parse_strv(context, &words, &error)) return rest ? rest : g_new0(char *, 1);
  usage_error("%s; see '%s --help'", error->message, name);
  return NULL;
}

const nmt_profile *profile_named(const char *name, GError **error) {
  const nmt_profile *profile = nmt_profile_find(name);
  if (profile) return profile;
  g_autoptr(GString) known = g_string_new(NULL);
  for (size_t i = 0; nmt_profile_at(i); i++)
    g_string_append_printf(known, "%s%s", i ? ", " : "", nmt_profile_name(nmt_profile_at(i)));
  set_error(error, "scn: unknown profile '%s'; the profiles are %s", name, known->str);
  return NULL;
}

void append_shell_word(GString *command, const char *word) {
  bool is_plain =
      *word && word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-+=:,@")] == '\0';
  g_autofree char *quoted = is_plain ? NULL : g_shell_quote(word);
  g_string_append_printf(command, " %s", is_plain ? word : quoted);
}

const char *colour(enum colour which) {
  static const char *const sequences[] = {"\033[0m",  "\033[1m",  "\033[31m",
                                          "\033[32m", "\033[33m", "\033[36m"};
  const char *refusal = g_getenv("NO_COLOR");
  return !(refusal && *refusal) && isatty(STDOUT_FILENO) ? sequences[which] : "";
}

char *size_text(uint64_t bytes) {
  static const char *const units[] = {"", "K", "M", "G", "T"};
  size_t unit = 0;
  for (; bytes > 0 && bytes % 1024 == 0 && unit + 1 < G_N_ELEMENTS(units); unit++) bytes /= 1024;
  return g_strdup_printf("%" G_GUINT64_FORMAT "%s", bytes, units[unit]);
}

static int by_text(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

void sort_strings(GPtrArray *strings) { g_ptr_array_sort(strings, by_text); }
