/* A line of a report as words and figures. That takes about a hundred bytes for each byte of text,
 * so only the blocks that are being compared have theirs. */
#ifndef SCN_COMPARE_LINE_H
#define SCN_COMPARE_LINE_H

#include "compare/changes.h"
#include "report/outline.h"

#define CHANGE_SUFFIX " change"

enum token_kind { TOKEN_BLANKS, TOKEN_PUNCTUATION, TOKEN_WORD, TOKEN_TAG, TOKEN_FIGURE };

struct token {
  struct token *partner; /* of a figure: the same one on the other side */
  struct line *line;
  const char *text;
  int length;
  enum token_kind kind;
  enum highlight mark;

  /* Of a figure. */
  struct number number;
  char *label; /* "peak", "peak #" for the count after it, "peak change"; or NULL */
};

struct line {
  struct line *partner;
  const struct block *block;
  const struct line *lead; /* of its block */
  guint index;             /* in its block */
  bool in_order;           /* it has a partner, and did not move */

  char *text;
  char *gap;      /* its own line end and the blank lines after it; empty before a joined frame */
  bool is_joined; /* a frame that is printed on the line of the one before it */
  enum line_shape shape;
  GArray *tokens;     /* of struct token */
  GPtrArray *figures; /* into `tokens` */
  char *words;        /* all of them but tags, each followed by a blank */
  guint64 tags;       /* a bit for each */
  const char *scope;  /* the words of the last line without figures in its block */
};

/* Takes both strings. */
struct line *line_new(char *text, char *gap);
/* The line that `text` starts with. */
struct line *line_at(const char *text);
void line_free(struct line *line);
typedef struct line line_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(line_t, line_free)

/* None for NULL. */
GPtrArray *lines_of(const struct block *block);
static inline struct line *nth_line(const GPtrArray *lines, guint index) {
  return index < lines->len ? lines->pdata[index] : NULL;
}

static inline struct token *line_token(const struct line *line, guint index) {
  return &g_array_index(line->tokens, struct token, index);
}

static inline bool same_text(const struct token *a, const struct token *b) {
  return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

/* `words` is one or more, such as "at peak". */
bool line_says(const struct line *line, const char *words);
/* NULL if it has none. */
const struct token *first_of_kind(const struct line *line, enum token_kind kind);

/* pairing.c */
void pair_blocks(const GPtrArray *old, const GPtrArray *new);
/* Gives the lines of two blocks their partners, and their figures too. */
void pair_lines(const GPtrArray *old, const GPtrArray *new);

/* Whether two figures are the same number, of bytes where they have units. */
bool same_amount(const struct token *a, const struct token *b);
/* Whether two lines that are partners count different things, however alike their figures are. */
bool subjects_differ(const struct line *old, const struct line *new);

#endif
