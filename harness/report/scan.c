#include "report/scan.h"

const char *word_end(const char *text) {
  while (is_word_byte(*text)) text++;
  return text;
}

bool starts_hex(const char *text) {
  return text[0] == '0' && g_ascii_tolower(text[1]) == 'x' && g_ascii_isxdigit(text[2]);
}

static const char *scan_digits(const char *text, int base, long double *number) {
  for (int digit = 0; (digit = g_ascii_xdigit_value(*text)) >= 0 && digit < base; text++)
    *number = *number * base + digit;
  return text;
}

/* Such as 1024, 1,024, 61.89 and 61,89%. */
static const char *scan_decimal(const char *text, long double *number) {
  text = scan_digits(text, 10, number);
  while (*text && strchr(",_'", *text) && strspn(text + 1, G_CSET_DIGITS) == 3)
    text = scan_digits(text + 1, 10, number);
  size_t decimals = *text ? strspn(text + 1, G_CSET_DIGITS) : 0;
  if (decimals == 0 || !(*text == '.' || (*text == ',' && text[1 + decimals] == '%'))) return text;
  text = scan_digits(text + 1, 10, number);
  long double divisor = 1;
  while (decimals-- > 0) divisor *= 10;
  *number /= divisor;
  return text;
}

static const char *scan_unit(const char *text, guint64 *unit_bytes) {
  static const char *const units[][4] = {{"b", "byte", "bytes"},
                                         {"k", "kb", "kib"},
                                         {"m", "mb", "mib"},
                                         {"g", "gb", "gib"},
                                         {"t", "tb", "tib"}};
  const char *start = text + (*text == ' '), *end = word_end(start);
  char word[8] = "";
  if (end - start >= (ptrdiff_t)sizeof word) return text;
  for (const char *at = start; at < end; at++) word[at - start] = g_ascii_tolower(*at);
  for (size_t power = 0; power < G_N_ELEMENTS(units); power++) {
    if (!g_strv_contains(units[power], word)) continue;
    *unit_bytes = (guint64)1 << 10 * power;
    return end;
  }
  return text;
}

bool starts_figure(const char *text) {
  bool has_sign = (*text == '+' || *text == '-') && !starts_hex(text + 1);
  return g_ascii_isdigit(text[has_sign]);
}

const char *scan_figure(const char *text, struct number *number) {
  *number = (struct number){.is_hex = starts_hex(text)};
  if (number->is_hex) return scan_digits(text + 2, 16, &number->value);
  number->is_signed = !g_ascii_isdigit(*text);
  const char *end = scan_decimal(text + number->is_signed, &number->value);
  if (*text == '-') number->value = -number->value;
  return scan_unit(end, &number->unit_bytes);
}

static size_t length_as_word(const char *text, const char *name) {
  return *text == *name && g_str_has_prefix(text, name) && !is_word_byte(text[strlen(name)])
             ? strlen(name)
             : 0;
}

size_t length_of_tag(const char *text, bool with_titles, nmt_tag *found) {
  if (!g_ascii_isupper(*text) && !g_str_has_prefix(text, "mt")) return 0;
  size_t longest = 0;
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) {
    size_t length = length_as_word(text, nmt_tag_name(tag));
    for (size_t i = 0; with_titles && !length && nmt_profile_at(i); i++)
      length = length_as_word(text, nmt_profile_tag_title(nmt_profile_at(i), tag));
    if (length > longest) *found = tag;
    longest = MAX(longest, length);
  }
  return longest;
}

/* Or the end of the line. */
static const char *next_word(const char *text) {
  while (*text && *text != '\n' && !is_word_byte(*text)) text++;
  return text;
}

enum line_shape shape_of(const char *text) {
  const char *first = next_word(text);
  if (starts_hex(first)) return starts_hex(next_word(word_end(first))) ? SHAPE_RANGE : SHAPE_FRAME;
  bool is_titled = *text == '-';
  for (const char *word = first; is_word_byte(*word); word = next_word(word_end(word))) {
    if (g_ascii_isdigit(*word)) return is_titled ? SHAPE_CATEGORY : SHAPE_FIGURES;
    is_titled = is_titled || length_of_tag(word, true, &(nmt_tag){0}) > 0;
  }
  return SHAPE_TEXT;
}
