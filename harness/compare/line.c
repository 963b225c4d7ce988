#include "compare/line.h"

G_STATIC_ASSERT(NMT_TAG_COUNT <= 64);

/* Titles are plain words, so a symbol or a heading may hold one without meaning the tag. */
static const char *scan_tag(const char *text, struct line *line) {
  nmt_tag tag = NMT_TAG_NONE;
  size_t length =
      length_of_tag(text, line->shape != SHAPE_FRAME && line->shape != SHAPE_TEXT, &tag);
  if (length > 0) line->tags |= (guint64)1 << tag;
  return text + length;
}

static const char *scan_token(const char *text, struct token *token) {
  if (starts_figure(text)) {
    token->kind = TOKEN_FIGURE;
    return scan_figure(text, &token->number);
  }
  if (is_word_byte(*text)) {
    const char *tag_end = scan_tag(text, token->line);
    token->kind = tag_end > text ? TOKEN_TAG : TOKEN_WORD;
    return tag_end > text ? tag_end : word_end(text);
  }
  size_t blanks = strspn(text, " \t");
  token->kind = blanks > 0 ? TOKEN_BLANKS : TOKEN_PUNCTUATION;
  return text + MAX(blanks, 1);
}

/* The word that a figure follows, unless a comma or a bracket stands between them. */
static const struct token *word_before(const struct line *line, guint figure, bool *is_count) {
  for (guint i = figure; i-- > 0;) {
    const struct token *token = line_token(line, i);
    if (token->kind >= TOKEN_WORD) return token->kind == TOKEN_WORD ? token : NULL;
    if (strchr(",;()[]", *token->text)) return NULL;
    *is_count |= *token->text == '#';
  }
  return NULL;
}

static const struct token *word_after(const struct line *line, guint figure) {
  bool has_word = figure + 2 < line->tokens->len &&
                  line_token(line, figure + 1)->kind == TOKEN_BLANKS &&
                  line_token(line, figure + 2)->kind == TOKEN_WORD;
  return has_word ? line_token(line, figure + 2) : NULL;
}

static char *label_of(const struct line *line, guint figure, const char *previous) {
  enum { LONGEST_LABEL = 80 };
  bool is_count = false;
  const struct token *word = word_before(line, figure, &is_count);
  if (line_token(line, figure)->number.is_hex) return NULL;
  if (line_token(line, figure)->number.is_signed && previous)
    return g_strdup_printf("%.*s" CHANGE_SUFFIX, LONGEST_LABEL, previous);
  if (!word && is_count && previous) return g_strdup_printf("%.*s #", LONGEST_LABEL, previous);
  if (!word) word = word_after(line, figure);
  return word ? g_strdup_printf("%.*s%s", word->length, word->text, is_count ? " #" : "") : NULL;
}

static void index_tokens(struct line *line) {
  GString *words = g_string_new(NULL);
  const char *previous = NULL; /* the last label that a count or a change may hang on */
  for (guint i = 0; i < line->tokens->len; i++) {
    struct token *token = line_token(line, i);
    if (token->kind == TOKEN_WORD)
      g_string_append_c(g_string_append_len(words, token->text, token->length), ' ');
    if (token->kind != TOKEN_FIGURE) continue;
    g_ptr_array_add(line->figures, token);
    token->label = label_of(line, i, previous);
    if (token->label && !token->number.is_signed) previous = token->label;
  }
  line->words = g_string_free(words, FALSE);
}

struct line *line_new(char *text, char *gap) {
  struct line *line = g_new0(struct line, 1);
  line->text = text;
  line->gap = gap;
  line->shape = shape_of(text);
  line->tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
  line->figures = g_ptr_array_new();
  line->scope = "";
  for (const char *at = text; *at;) {
    struct token token = {.line = line, .text = at};
    at = scan_token(at, &token);
    token.length = (int)(at - token.text);
    g_array_append_val(line->tokens, token);
  }
  index_tokens(line);
  return line;
}

void line_free(struct line *line) {
  for (guint i = 0; i < line->tokens->len; i++) g_free(line_token(line, i)->label);
  g_array_unref(line->tokens);
  g_ptr_array_unref(line->figures);
  g_free(line->text);
  g_free(line->gap);
  g_free(line->words);
  g_free(line);
}

struct line *line_at(const char *text) {
  struct outline_line cut = outline_line_at(text);
  return line_new(g_strndup(text, (gsize)(cut.end - text)),
                  g_strndup(cut.end, (gsize)(cut.next - cut.end)));
}

GPtrArray *lines_of(const struct block *block) {
  GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)line_free);
  const struct line *lead = NULL, *previous = NULL;
  for (const char *text = block ? block->text : NULL; block && text < block->end;) {
    struct line *line = line_at(text);
    if (text == block->lead) lead = line;
    line->block = block;
    line->index = lines->len;
    line->is_joined = previous && !*previous->gap;
    if (previous && line->shape != SHAPE_TEXT)
      line->scope = previous->shape == SHAPE_TEXT ? previous->words : previous->scope;
    g_ptr_array_add(lines, line);
    previous = line;
    text += strlen(line->text) + strlen(line->gap);
  }
  for (guint i = 0; i < lines->len; i++) nth_line(lines, i)->lead = lead;
  return lines;
}

bool line_says(const struct line *line, const char *words) {
  for (const char *at = line->words; (at = strstr(at, words)); at++)
    if ((at == line->words || at[-1] == ' ') && at[strlen(words)] == ' ') return true;
  return false;
}

const struct token *first_of_kind(const struct line *line, enum token_kind kind) {
  for (guint i = 0; i < line->tokens->len; i++)
    if (line_token(line, i)->kind == kind) return line_token(line, i);
  return NULL;
}
