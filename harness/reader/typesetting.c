#include "reader/lines.h"

struct rewrite {
  const char *pattern, *replacement;
};

/* A replacement of NULL is the character whose code, in hex, the pattern's group holds. */
static const struct rewrite quoted_printable[] = {{"=\n", ""}, {"=([0-9A-F]{2})", NULL}, {0}};

static const struct rewrite string_escapes[] = {
    {"(\\\\r)?\\\\n(?=\")", ""},
    {"(\\\\r)?\\\\n", "\r"},
    {"\\\\t", "\t"},
    {"\\\\u00([2-7][0-9a-fA-F])", NULL},
    {0},
};

static const struct rewrite syslog_escapes[] = {{"#012", "\r"}, {"#011", "\t"}, {0}};

static const struct rewrite html[] = {
    {"(?i)<br ?/?>(?!\n)", "\r"},
    {"(?i)</pre>", "\r```\r"},
    {"(?i)</?(br|p|pre|code|span|div|font|b|i|em|strong)( [^<>\n]{0,200}|/)?>", ""},
    {"&nbsp;|&#160;", " "},
    {"&lt;", "<"},
    {"&gt;", ">"},
    {"&quot;", "\""},
    {"&amp;", "&"},
    {0},
};

static const struct rewrite markdown_escapes[] = {{"\\\\(?=[-#()\\[\\]+_*<>])", ""}, {0}};

/* Each applies only to a text that has one of its signs, which no JVM prints. */
static const struct {
  const char *signs[6];
  const struct rewrite *rewrites;
} encodings[] = {
    {{"reserved=3D"}, quoted_printable},
    {{"B\\n", "B\\r\\n", "Tracking:\\n", "Tracking:\\r\\n"}, string_escapes},
    {{"Tracking:#012"}, syslog_escapes},
    {{"<br", "</pre>", "</span>", "</p>", "&nbsp;", "&gt;"}, html},
    {{"\\- ", " \\#"}, markdown_escapes},
};

static const struct {
  const char *typeset, *plain;
} characters[] = {
    {"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "}, {"\u2009", " "},
    {"\u202f", " "}, {"\u3000", " "}, {"\u200b", ""},  {"\ufeff", ""},  {"\u2011", "-"},
    {"\u2013", "-"}, {"\u2014", "-"}, {"\u2212", "-"},
};

static void apply(const struct rewrite *rewrite, GString *text) {
  g_autoptr(GRegex) regex = g_regex_new(rewrite->pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GString) result = g_string_sized_new(text->len);
  g_autoptr(GMatchInfo) match = NULL;
  int copied = 0;
  g_regex_match_full(regex, text->str, (gssize)text->len, 0, 0, &match, NULL);
  for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
    int start = 0, end = 0;
    g_match_info_fetch_pos(match, 0, &start, &end);
    g_string_append_len(result, text->str + copied, start - copied);
    copied = end;
    if (rewrite->replacement) {
      g_string_append(result, rewrite->replacement);
    } else {
      g_autofree char *code = g_match_info_fetch(match, 1);
      g_string_append_c(result, (char)g_ascii_strtoull(code, NULL, 16));
    }
  }
  g_string_append_len(result, text->str + copied, (gssize)text->len - copied);
  g_string_append_len(g_string_truncate(text, 0), result->str, (gssize)result->len);
}

static void decode(GString *text) {
  for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
    bool has_sign = false;
    for (size_t j = 0; j < G_N_ELEMENTS(encodings[i].signs) && encodings[i].signs[j]; j++)
      has_sign = has_sign || strstr(text->str, encodings[i].signs[j]);
    for (const struct rewrite *step = encodings[i].rewrites; has_sign && step->pattern; step++)
      apply(step, text);
  }
}

static bool take_colour_code(struct slice *text) {
  if (!starts_with(*text, "\033[")) return false;
  size_t length = 2 + strspn(text->start + 2, G_CSET_DIGITS ";");
  if (slice_at(*text, length) != 'm' && slice_at(*text, length) != 'K') return false;
  text->start += length + 1;
  return true;
}

/* What stands for the typeset character at the front, which it takes; or NULL. */
static const char *take_typeset(struct slice *text) {
  if (g_ascii_isprint(*text->start) || *text->start == '\n') return NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(characters); i++)
    if (take(text, characters[i].typeset)) return characters[i].plain;
  return take_colour_code(text) ? "" : NULL;
}

static void make_characters_plain(GString *text) {
  char *to = text->str;
  for (struct slice rest = slice_of(text); !slice_is_empty(rest);) {
    const char *plain = take_typeset(&rest);
    if (!plain)
      *to++ = *rest.start++;
    else if (*plain)
      *to++ = *plain;
  }
  g_string_truncate(text, (gsize)(to - text->str));
}

/* Stars and backquotes mark up a line of figures. In a symbol or a fence they mean something. */
static bool has_emphasis(struct slice line) {
  static const char *const verbatim[] = {"[0x", "+0x", "::", "```", "Memory map of", NULL};
  return (slice_find(line, "*") || slice_find(line, "`")) &&
         (slice_find(line, "=") || slice_find(line, "#")) && !contains_any(line, verbatim);
}

static void drop_emphasis(GString *text) {
  char *to = text->str;
  for (struct slice rest = slice_of(text); !slice_is_empty(rest);) {
    struct slice line = take_line(&rest);
    size_t length = (size_t)(rest.start - line.start);
    if (!has_emphasis(line)) {
      to = (char *)memmove(to, line.start, length) + length;
      continue;
    }
    for (const char *at = line.start; at < rest.start; at++) {
      bool is_bullet = *at == '*' && is_blank(at[1]) && (at == line.start || is_blank(at[-1]));
      if (is_bullet || (*at != '*' && *at != '`')) *to++ = *at;
    }
  }
  g_string_truncate(text, (gsize)(to - text->str));
}

void undo_typesetting(GString *text) {
  decode(text);
  make_characters_plain(text);
  drop_emphasis(text);
}
