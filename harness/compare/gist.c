#include "compare/gist.h"

#include "report/scan.h"

/* Other signs, such as # % < > and !, say something. */
#define LAYOUT " \t()[]{},;:=.|\"'-"
#define BLANKS " \t"

struct respelling {
  const char *spelling, *gist;
};

/* Wording of real releases that is known to mean the same. */
static const struct respelling respellings[] = {
    {"type", "tag "},
    {"by", "tag "}, /* in pp */
    {"threads", "thread "},
    {"count", "# "},
    {"baseline succeeded", "baseline taken "},
    {"memory file details", ""}, /* each file below it has a heading of its own */
};

static GArray *renamings; /* of struct respelling: those that the user vouches for */

/* After these, the rest of the line is the user's own text. */
static const char *const name_introductions[] = {"memory map of", "incorrect scale value"};

static bool starts_with_words(const char *text, const char *words) {
  size_t length = strlen(words);
  return g_ascii_tolower(*text) == g_ascii_tolower(*words) &&
         g_ascii_strncasecmp(text, words, length) == 0 && !is_word_byte(text[length]);
}

/* In a name, every sign and the case of every letter count. */
static void append_name(GString *gist, const char *start, const char *end) {
  start += strspn(start, BLANKS);
  while (end > start && strchr(BLANKS, end[-1])) end--;
  if (end > start) g_string_append_printf(gist, GIST_NAME "%.*s ", (int)(end - start), start);
}

/* A frame's symbol stands between its address and its offset: "[0x10] symbol+0x4". */
static const char *take_symbol(GString *gist, const char *after_address) {
  const char *offset = after_address;
  while (*offset && (!starts_hex(offset) || is_word_byte(offset[-1]))) offset++;
  const char *plus = offset - 1;
  while (plus > after_address && *plus == ' ') plus--;
  if (!*offset || *plus != '+') return after_address;
  const char *symbol = after_address + (strchr("])}", *after_address) != NULL);
  append_name(gist, symbol + g_str_has_prefix(symbol, ": "), plus);
  return plus;
}

/* After a frame's offset: " in libjli.so". */
static const char *take_library(GString *gist, const char *after_offset) {
  const char *word = after_offset + strspn(after_offset, BLANKS);
  if (!starts_with_words(word, "in")) return after_offset;
  const char *name = word + strlen("in"), *end = name + strcspn(name, "[");
  append_name(g_string_append(gist, "in "), name, end);
  return end;
}

static bool ends_with(const GString *gist, const char *item) {
  return gist->len >= strlen(item) && g_str_equal(gist->str + gist->len - strlen(item), item);
}

static const char *take_figure(GString *gist, const char *text) {
  struct number figure;
  const char *end = scan_figure(text, &figure);
  bool is_padded = text[0] == '0' && g_ascii_isdigit(text[1]); /* as in a dump of bytes */
  if (is_padded || figure.value > G_MAXUINT64 || -figure.value > G_MAXUINT64) {
    g_string_append_printf(gist, GIST_FIGURE "%.*s ", (int)(end - text), text);
    return end;
  }
  if (figure.is_hex) {
    bool is_offset = ends_with(gist, "+ ");
    g_string_append_printf(gist, GIST_ADDRESS "%" G_GINT64_MODIFIER "x ", (guint64)figure.value);
    return is_offset ? take_library(gist, end) : take_symbol(gist, end);
  }
  bool is_count = ends_with(gist, "# ");
  guint64 unit = MAX(figure.unit_bytes, 1);
  g_string_append_printf(gist, GIST_FIGURE "%s%.21Lg", *text == '+' ? "+" : "",
                         figure.value * unit);
  /* Sizes are rounded, so 0KB says more than 0GB. */
  if ((figure.value == 0 && unit > 1) || (is_count && figure.unit_bytes))
    g_string_append_printf(gist, "x%" G_GUINT64_FORMAT, unit);
  g_string_append_c(gist, ' ');
  return end;
}

/* The end of a word, which may be such as "mmap'd", "double-free" or "libjli.so". */
static const char *compound_end(const char *text) {
  while (is_word_byte(*text) || (*text && strchr("'-.", *text) && g_ascii_isalpha(text[1]))) text++;
  return text;
}

static const char *take_words(GString *gist, const char *text) {
  for (size_t i = 0; i < G_N_ELEMENTS(name_introductions); i++) {
    if (!starts_with_words(text, name_introductions[i])) continue;
    const char *name = text + strlen(name_introductions[i]), *end = name + strlen(name);
    g_string_append_printf(gist, "%s ", name_introductions[i]);
    append_name(gist, name + (*name == ':'), end);
    return end;
  }
  size_t renamed = renamings ? renamings->len : 0;
  for (size_t i = 0; i < renamed + G_N_ELEMENTS(respellings); i++) {
    struct respelling row =
        i < renamed ? g_array_index(renamings, struct respelling, i) : respellings[i - renamed];
    if (!starts_with_words(text, row.spelling)) continue;
    g_string_append(gist, row.gist);
    return text + strlen(row.spelling);
  }
  nmt_tag tag = NMT_TAG_NONE;
  size_t tag_length = length_of_tag(text, true, &tag);
  if (tag_length > 0) {
    g_string_append_printf(gist, GIST_TAG "%s ", nmt_tag_name(tag));
    return text + tag_length;
  }
  const char *end = compound_end(text);
  for (; text < end; text++) g_string_append_c(gist, g_ascii_tolower(*text));
  g_string_append_c(gist, ' ');
  return end;
}

static const char *take_sign(GString *gist, const char *text) {
  g_string_append_printf(gist, g_ascii_iscntrl(*text) ? "^%d " : "%c ", *text);
  return text + 1;
}

/* A dash before a number may be a minus, however far from it. */
static bool is_layout(const char *text) {
  if (*text != '-') return strchr(LAYOUT, *text);
  const char *next = text + 1 + strspn(text + 1, BLANKS);
  return !g_ascii_isdigit(*next) || starts_hex(next);
}

static void append_gist(GString *gist, const char *line) {
  while (*line) {
    if (starts_figure(line))
      line = take_figure(gist, line);
    else if (is_word_byte(*line))
      line = take_words(gist, line);
    else if (is_layout(line))
      line++;
    else
      line = take_sign(gist, line);
  }
}

GString *gist_of(const char *text, const char *end) {
  GString *gist = g_string_new(NULL);
  for (size_t length = 0; text < end; text += length + 1) {
    length = MIN(strcspn(text, "\n"), (size_t)(end - text));
    g_autofree char *line = g_strndup(text, length);
    append_gist(gist, line);
  }
  return gist;
}

static bool is_words(const char *text) {
  return g_ascii_isalpha(*text) &&
         !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_- ")];
}

bool accept_renaming(const char *pair) {
  g_auto(GStrv) words = g_strsplit(pair, "=", -1);
  if (g_strv_length(words) != 2 || !is_words(g_strstrip(words[0])) ||
      !is_words(g_strstrip(words[1])))
    return false;
  g_autoptr(GString) gist = gist_of(words[0], strchr(words[0], '\0'));
  struct respelling row = {g_intern_string(words[1]), g_intern_string(gist->str)};
  if (!renamings) renamings = g_array_new(FALSE, FALSE, sizeof row);
  g_array_append_val(renamings, row);
  return true;
}

bool same_gist(const char *old_text, const char *new_text) {
  g_autoptr(GString) old = gist_of(old_text, strchr(old_text, '\0'));
  g_autoptr(GString) new = gist_of(new_text, strchr(new_text, '\0'));
  return g_string_equal(old, new);
}
