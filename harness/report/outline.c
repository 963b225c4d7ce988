#include "report/outline.h"

static const char *line_end(const char *text) {
  const char *frame = text + strspn(text, " \t");
  if (!g_str_has_prefix(frame, "[0x") || frame[strcspn(frame, "] \n")] != ']')
    return strchrnul(text, '\n');
  const char *end = frame + 1;
  while (*end && *end != '\n' && strncmp(end, "[0x", strlen("[0x")) != 0) end++;
  if (*end != '[') return end;
  while (strchr(" \t", end[-1])) end--;
  return end;
}

struct outline_line outline_line_at(const char *text) {
  struct outline_line line = {.text = text, .end = line_end(text), .shape = shape_of(text)};
  const char *filled = line.end + strspn(line.end, " \t\n");
  const char *last_break = memrchr(line.end, '\n', (size_t)(filled - line.end));
  line.next = !*filled ? filled : last_break ? last_break + 1 : line.end;
  return line;
}

static size_t count_breaks(struct outline_line line) {
  size_t count = 0;
  for (const char *at = line.end; at < line.next; at++) count += *at == '\n';
  return count;
}

static bool continues(struct outline_line first, struct outline_line last,
                      struct outline_line line) {
  if (first.shape < SHAPE_CATEGORY || line.shape == SHAPE_CATEGORY || line.shape == SHAPE_RANGE)
    return false;
  if (line.shape == SHAPE_FRAME) return last.shape >= SHAPE_RANGE;
  if (g_ascii_isupper(*line.text)) return false; /* a heading */
  if (first.shape == SHAPE_FRAME && last.shape == SHAPE_FRAME) return true;
  /* Only a wider gap tells a site that has no frames from a line of the block before it. */
  return count_breaks(last) <= MAX(count_breaks(first), 1);
}

GPtrArray *outline_of(const char *text) {
  GPtrArray *blocks = g_ptr_array_new_with_free_func(g_free);
  struct block *previous = NULL;
  struct outline_line line = outline_line_at(text);
  do {
    struct outline_line first = line, last = line, lead = line;
    for (line = outline_line_at(line.next); *line.text && continues(first, last, line);
         line = outline_line_at(line.next)) {
      if (lead.shape == SHAPE_FRAME && line.shape != SHAPE_FRAME) lead = line;
      last = line;
    }
    struct block *block = g_new(struct block, 1);
    *block = (struct block){NULL, NULL, blocks->len, first.shape, first.text, line.text, lead.text};
    if (previous) previous->next = block;
    g_ptr_array_add(blocks, previous = block);
  } while (*line.text);
  return blocks;
}
