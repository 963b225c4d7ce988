#include "support/suggest.h"

#include <glib.h>

enum { LONGEST_WORD = 40 };

/* Edits that turn one into the other, where swapping neighbours is one and case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
  for (size_t i = 0; i <= a_length; i++) {
    for (size_t j = 0; j <= b_length; j++) {
      if (i == 0 || j == 0) {
        table[i][j] = i + j;
        continue;
      }
      size_t best = table[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
      best = MIN(best, MIN(table[i - 1][j], table[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = MIN(best, table[i - 2][j - 2] + 1);
      table[i][j] = best;
    }
  }
  return table[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *known) {
  size_t typed_length = strlen(suggestion->typed), known_length = strlen(known);
  if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD) return;
  size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
  if (distance > (typed_length + 1) / 3 || (suggestion->best && distance >= suggestion->distance))
    return;
  suggestion->best = known;
  suggestion->distance = distance;
}

char *suggestion_text(const struct suggestion *suggestion) {
  return suggestion->best ? g_strdup_printf("; did you mean '%s'?", suggestion->best)
                          : g_strdup("");
}
