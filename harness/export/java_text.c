/* Users' words as pieces of Java source. The result is ASCII, and no word can become code. */
#include "export/statements.h"

#include <inttypes.h>

/* Java reads \u escapes before anything else, even in a comment. So a backslash is doubled, and a
 * control character gets an octal escape. */
static void append_escaped(GString *java, const char *text, bool in_string) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
  for (const gunichar2 *unit = units; *unit; unit++) {
    if (*unit == '\\' || (*unit == '"' && in_string))
      g_string_append_printf(java, "\\%c", *unit);
    else if (*unit < ' ')
      g_string_append_printf(java, "\\%03o", *unit);
    else if (*unit > '~')
      g_string_append_printf(java, "\\u%04x", *unit);
    else
      g_string_append_c(java, (char)*unit);
  }
}

void append_java_string(GString *java, const char *text) {
  g_string_append_c(java, '"');
  append_escaped(java, text, true);
  g_string_append_c(java, '"');
}

void append_java_comment(GString *java, const char *text) {
  g_string_append(java, "//");
  append_escaped(java, text, false);
  g_string_append_c(java, '\n');
}

void append_java_size(GString *java, uint64_t bytes) {
  const uint64_t K = 1024, M = K * K;
  if (bytes > INT64_MAX)
    g_string_append_printf(java, "0x%" PRIx64 "L", bytes);
  else if (bytes > 0 && bytes % M == 0 && bytes / M <= INT32_MAX)
    g_string_append_printf(java, "%" PRIu64 " * M", bytes / M);
  else if (bytes > 0 && bytes % K == 0 && bytes / K <= INT32_MAX)
    g_string_append_printf(java, "%" PRIu64 " * K", bytes / K);
  else
    g_string_append_printf(java, "%" PRIu64 "%s", bytes, bytes > INT32_MAX ? "L" : "");
}

char *java_class_name(const char *path) {
  g_autofree char *file = g_path_get_basename(path);
  char *extension = strrchr(file, '.');
  if (extension) *extension = '\0';
  GString *name = g_string_new(NULL);
  for (const char *at = file; *at; at++) {
    bool starts_word = at == file || !g_ascii_isalnum(at[-1]);
    if (g_ascii_isalnum(*at)) g_string_append_c(name, starts_word ? g_ascii_toupper(*at) : *at);
  }
  if (!g_ascii_isalpha(name->str[0])) g_string_prepend(name, "Scenario");
  return g_string_free(g_string_append(name, "Test"), FALSE);
}

char *java_variable_name(const char *name, unsigned number) {
  return g_strcanon(g_strdup_printf("%s_%u", name, number), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS,
                    '_');
}
