/* Going on after a mistake, so that one run names them all. */
#include "language/parser.h"

enum { MOST_MISTAKES = 20 };

void keep_mistake(struct parser *parser) {
  GError **error = parser->scanner.error;
  if (!*error) return;
  if (parser->mistakes->len < MOST_MISTAKES) {
    g_ptr_array_add(parser->mistakes, g_strdup((*error)->message));
  } else if (!parser->gives_up) {
    g_ptr_array_add(parser->mistakes, g_strdup_printf("%s: it has more mistakes than these %d",
                                                      parser->scanner.path, MOST_MISTAKES));
    parser->gives_up = true;
  }
  g_clear_error(error);
}

void pass_over_line(struct parser *parser) {
  keep_mistake(parser);
  const char *start = parser->verb_start;
  g_autofree char *line = g_strndup(start, MIN(strcspn(start, "#\n"), LONGEST_WORD_BYTES));
  g_auto(GStrv) words = g_strsplit_set(line, " \t=+\"", -1);
  for (char **word = words; *word; word++) g_hash_table_add(parser->doubtful, g_strdup(*word));
  parser->output = SOME_OUTPUT;
  parser->has_refusal = true;
}

bool is_doubtful(const struct parser *parser, const char *word) {
  return g_hash_table_contains(parser->doubtful, word);
}

bool has_no_mistakes(const struct parser *parser, GError **error) {
  if (parser->mistakes->len == 0) return true;
  g_ptr_array_add(parser->mistakes, NULL);
  g_autofree char *all = g_strjoinv("\n", (char **)parser->mistakes->pdata);
  return set_error(error, "%s", all);
}
