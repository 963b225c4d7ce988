/* The lines that reports have, in the wording of any release. It knows nothing of their order. */
#ifndef SCN_READER_GRAMMAR_H
#define SCN_READER_GRAMMAR_H

#include "reader/slice.h"

#include <nmt/nmt.h>

enum { FIELD_KINDS = NMT_FIELD_ALL_COMMITTED + 1 };

enum line_role {
  LINE_STARTS_ROW,
  LINE_CONTINUES_ROW, /* of a metaspace block */
  LINE_STARTS_SECTION /* whose first kind of row is the form's `row` */
};

enum seen_in { IN_ANY, IN_PLAIN, IN_DIFF };

struct line_form {
  const char *pattern;
  nmt_row_kind row;
  enum seen_in seen_in;
  enum line_role role;
  const char *implied_title;
};

struct parsed_line {
  const struct line_form *form;
  struct slice title;
  size_t unit_bytes; /* of its sizes; set it beforehand to insist on one */
  bool has_change;
  size_t value_count;
  nmt_value values[6];
};

/* NULL past the end. A line may have several forms; the likelier comes first. */
const struct line_form *line_form_at(size_t index);

/* `line` is trimmed. On failure, raises `*reached` to where the line left the form. */
bool parse_line(const struct line_form *form, struct slice line, struct parsed_line *parsed,
                const char **reached);

struct parsed_frame {
  uint64_t address;
  struct slice symbol, library;
};

/* Takes one frame off the front of a trimmed line, which may hold several. */
bool take_frame(struct slice *line, struct parsed_frame *frame);

/* "KB", or "" for bytes. */
const char *unit_suffix(size_t unit_bytes);

#endif
