/* The profiles that a `profiles`, `skip` or `xfail` line names. */
#include "language/parser.h"

#define DOTS ".."

uint32_t profiles_between(size_t first, size_t last) {
  return (UINT32_MAX << first) & (UINT32_MAX >> (MOST_PROFILES - 1 - last));
}

/* "P", "P..Q", "P..", "..Q" or "all". A range has no blanks, or its end would be ambiguous. */
static bool parse_range(struct scanner *scanner, uint32_t all, uint32_t *set) {
  const char *words[MOST_PROFILES + 2] = {0};
  size_t count = list_profile_names(words);
  words[count] = "all";
  scan_at_end(scanner);
  const char *start = scanner->at;
  uint8_t first = 0, last = 0;
  if (!g_str_has_prefix(start, DOTS) && !scan_choice_before(scanner, "profile", words, ".", &first))
    return false;
  if (first == count || !g_str_has_prefix(scanner->at, DOTS)) {
    *set |= first == count ? all : 1U << first;
    return true;
  }
  scanner->at += strlen(DOTS);
  if (!g_ascii_isalnum(*scanner->at)) {
    *set |= profiles_between(first, count - 1);
    return true;
  }
  words[count] = NULL;
  if (!scan_choice(scanner, "profile", words, &last)) return false;
  *set |= profiles_between(first, last);
  return first <= last || scan_fail(scanner, start, "a range goes from the older to the newer");
}

bool parse_profile_set(struct scanner *scanner, uint32_t all, uint32_t *set) {
  *set = 0;
  do {
    if (!parse_range(scanner, all, set)) return false;
  } while (!scan_at_end(scanner) && *scanner->at != '"');
  return true;
}
