#include "language/scanner.h"

enum { SHOWN_EACH_SIDE = 100 };

static bool starts_name(char c) {
  return g_ascii_isalpha(c) || c == '_' || (unsigned char)c >= 0x80;
}

/* The line, cut to the neighbourhood of `where`, and a caret under that place. */
static void append_excerpt(GString *message, const char *line_start, const char *where) {
  const char *from = where, *to = where;
  for (int i = 0; i < SHOWN_EACH_SIDE && from > line_start; i++) from = g_utf8_prev_char(from);
  for (int i = 0; i < SHOWN_EACH_SIDE && !ends_line(*to); i++) to = g_utf8_next_char(to);
  g_string_append_printf(message, "\n  %.*s\n  ", (int)(to - from), from);
  for (const char *at = from; at < where; at = g_utf8_next_char(at))
    g_string_append(message, *at == '\t'                             ? "\t"
                             : g_unichar_iswide(g_utf8_get_char(at)) ? "  "
                                                                     : " ");
  g_string_append_c(message, '^');
}

bool scan_fail(const struct scanner *scanner, const char *where, const char *format, ...) {
  g_autoptr(GString) message = g_string_new(NULL);
  g_string_printf(message, "%s:%u:%ld: ", scanner->path, scanner->line,
                  g_utf8_strlen(scanner->line_start, where - scanner->line_start) + 1);
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(message, format, arguments);
  va_end(arguments);
  append_excerpt(message, scanner->line_start, where);
  return set_error(scanner->error, "%s", message->str);
}

bool scan_fail_unknown(const struct scanner *scanner, const char *what,
                       const struct suggestion *suggestion, const char *otherwise) {
  g_autofree char *hint = suggestion_text(suggestion);
  bool falls_back = !*hint && otherwise;
  return scan_fail(scanner, scanner->word_start, "unknown %s '%s'%s%s", what, scanner->word,
                   falls_back ? "; " : hint, falls_back ? otherwise : "");
}

static bool take_word(struct scanner *scanner, const char *end) {
  scanner->word_start = scanner->at;
  if (end - scanner->at > LONGEST_WORD_BYTES)
    return scan_fail(scanner, scanner->at, "a word may have at most %d bytes", LONGEST_WORD_BYTES);
  char *to = scanner->word;
  while (scanner->at < end) *to++ = *scanner->at++;
  *to = '\0';
  return true;
}

bool scan_key(struct scanner *scanner) {
  if (scan_at_end(scanner)) return false;
  const char *end = scanner->at;
  while ((g_ascii_isalpha(*end) || (*end == '-' && end > scanner->at)) &&
         end - scanner->at < LONGEST_WORD_BYTES)
    end++;
  const char *sign = end;
  while (is_blank(*sign)) sign++;
  if (end == scanner->at || sign[0] != '=' || sign[1] == '=') return false;
  take_word(scanner, end);
  scanner->at = sign + 1;
  return true;
}

static bool fail_expected(struct scanner *scanner, const char *what) {
  const char *end = scanner->at;
  for (int i = 0; i < SHOWN_EACH_SIDE && !ends_word(*end); i++) end = g_utf8_next_char(end);
  if (end == scanner->at) return scan_fail(scanner, scanner->at, "missing %s", what);
  return scan_fail(scanner, scanner->at, "expected %s, found '%.*s'", what,
                   (int)(end - scanner->at), scanner->at);
}

static bool scan_quoted(struct scanner *scanner) {
  const char *open = scanner->at, *close = open + 1 + strcspn(open + 1, "\"\n");
  if (*close != '"') return scan_fail(scanner, open, "this quote is not closed");
  if (close == open + 1) return scan_fail(scanner, open, "there is nothing in these quotes");
  scanner->at++;
  if (!take_word(scanner, close)) return false;
  scanner->word_start = open;
  scanner->at++;
  return true;
}

bool scan_word(struct scanner *scanner, const char *what, const char *stops) {
  if (!scan_at_end(scanner) && *scanner->at == '"') return scan_quoted(scanner);
  const char *end = scanner->at;
  while (!ends_word(*end) && (g_ascii_isalnum(*end) || !strchr(stops, *end))) end++;
  return end == scanner->at ? fail_expected(scanner, what) : take_word(scanner, end);
}

bool scan_name(struct scanner *scanner, const char *what) {
  if (scan_at_end(scanner) || !starts_name(*scanner->at)) return fail_expected(scanner, what);
  const char *end = scanner->at;
  while (starts_name(*end) || g_ascii_isdigit(*end) || *end == '.' ||
         (*end == '-' && starts_name(end[1])))
    end++;
  return take_word(scanner, end);
}

/* 0 if the letter is none. */
static uint64_t bytes_in_unit(char letter) {
  static const char units[] = "kmgt";
  for (int i = 0; units[i]; i++)
    if ((letter | LOWER_CASE_BIT) == units[i]) return UINT64_C(1024) << (10 * i);
  return 0;
}

bool scan_size(struct scanner *scanner, const char *what, uint64_t *value) {
  if (scan_at_end(scanner) || !g_ascii_isdigit(*scanner->at)) return fail_expected(scanner, what);
  const char *start = scanner->at, *end = start;
  bool is_hex = end[0] == '0' && g_ascii_tolower(end[1]) == 'x' && g_ascii_isxdigit(end[2]),
       overflows = false;
  uint64_t base = is_hex ? 16 : 10;
  *value = 0;
  for (end += is_hex ? 2 : 0; is_hex ? g_ascii_isxdigit(*end) : g_ascii_isdigit(*end); end++)
    overflows |= __builtin_mul_overflow(*value, base, value) ||
                 __builtin_add_overflow(
                     *value, (uint64_t)(is_hex ? g_ascii_xdigit_value(*end) : *end - '0'), value);
  if (!take_word(scanner, end)) return false;
  for (char *digit = scanner->word; is_hex && *digit; digit++) *digit = g_ascii_tolower(*digit);

  uint64_t unit = bytes_in_unit(*end);
  if (unit > 0) {
    overflows |= __builtin_mul_overflow(*value, unit, value);
    scanner->word[end - start] = (char)(*end & ~LOWER_CASE_BIT);
    scanner->word[end - start + 1] = '\0';
    end++;
  }
  if (*end == 'B' || *end == 'b') end++;
  if (!ends_word(*end) && *end != '+' && *end != '-')
    return scan_fail(
        scanner, start,
        "%s must be a whole decimal or 0x number, with K, M, G or T after it if you like", what);
  scanner->at = end;
  return !overflows || scan_fail(scanner, start, "%s does not fit in 64 bits", what);
}

bool scan_choice(struct scanner *scanner, const char *what, const char *const *words,
                 uint8_t *index) {
  return scan_choice_before(scanner, what, words, "", index);
}

bool scan_choice_before(struct scanner *scanner, const char *what, const char *const *words,
                        const char *stops, uint8_t *index) {
  if (!scan_word(scanner, what, stops)) return false;
  struct suggestion suggestion = {.typed = scanner->word};
  for (*index = 0; words[*index]; (*index)++)
    if (g_ascii_strcasecmp(words[*index], scanner->word) == 0) return true;
  for (size_t i = 0; words[i]; i++) suggestion_consider(&suggestion, words[i]);
  g_autofree char *joined = g_strjoinv(", ", (char **)words);
  g_autofree char *listing = g_strconcat("use one of ", joined, NULL);
  return scan_fail_unknown(scanner, what, &suggestion, listing);
}
