#include "reader/grammar.h"

#include "reader/match.h"
#include "reader/reader.h"

/* In a pattern, a blank stands for any number of blanks and {braces} hold an optional part.
 * A % and a letter stand for a field of `placeholders`, or for one of these:
 *   %t  a title
 *   %+  the change of the last size, where other text stands between the two
 *   %1  a size that says nothing new
 *   %7  no text: only JDK 7 words the line so */
#define BLOCKS "{ #%n}{, #%n%7}"
#define EXTENT "reserved=%r , committed=%c"
#define PEAK "{ (at peak)%!}{ (peak=%p #%k)}"
#define MAPPED EXTENT "{, at peak%!}{, peak=%p})"
#define RANGE "[%< - %>] "
#define NO_STACK "{[BOOTSTRAP]} "
#define SITE_TAG "{ type=%t}{ tag=%t}"
#define MMAP_SITE EXTENT "{ Type=%t}{ Tag=%t})"

#define FORM(text, kind, ...)                                                                      \
  { .pattern = text, .row = NMT_ROW_##kind, .seen_in = __VA_ARGS__ }

static const struct line_form forms[] = {
    FORM("Total: " EXTENT, TOTAL, IN_ANY),
    FORM("malloc: %s #%n{, peak=%p #%k}", TOTAL_MALLOC, IN_PLAIN),
    FORM("malloc=%s{ #%n}", TOTAL_MALLOC, IN_DIFF),
    FORM("mmap: " EXTENT, TOTAL_MMAP, IN_ANY),
    FORM("- %t (" EXTENT "{, readonly=%o})", CATEGORY, IN_ANY),
    FORM("(classes #%n)", CLASSES, IN_ANY),
    FORM("( instance classes #%i, array classes #%a)", CLASS_KINDS, IN_ANY),
    FORM("(thread{s} #%n)", THREADS, IN_ANY),
    FORM("(stack: " MAPPED, STACK, IN_ANY),
    FORM("(malloc=%s tag=%t{ #%n})" PEAK, MALLOC, IN_PLAIN),
    FORM("(malloc=%s" BLOCKS ")" PEAK, MALLOC, IN_ANY),
    FORM("(mmap: " MAPPED, MMAP, IN_ANY),
    FORM("(arena=%s" BLOCKS ")" PEAK, ARENA, IN_ANY),
    FORM("(tracking overhead=%s)", OVERHEAD, IN_ANY),
    FORM("( Metadata: )", METADATA, IN_ANY),
    FORM("( Class space: )", CLASS_SPACE, IN_ANY),
    FORM("{:} ( Metadata)", METADATA, IN_DIFF),
    FORM("{:} ( Class space)", CLASS_SPACE, IN_DIFF),
    FORM("( " EXTENT ")", METADATA, IN_ANY, .role = LINE_CONTINUES_ROW),
    FORM("( used=%u)", METADATA, IN_ANY, .role = LINE_CONTINUES_ROW),
    FORM("( free=%f)", METADATA, IN_ANY, .role = LINE_CONTINUES_ROW),
    FORM("( waste=%w{ =%/}{ = -nan%%}{ = nan%%}%+)", METADATA, IN_ANY, .role = LINE_CONTINUES_ROW),

    FORM("Virtual memory map:", REGION, IN_PLAIN, .role = LINE_STARTS_SECTION),
    FORM(RANGE "reserved{ and committed%=} %s for %t{ from}", REGION, IN_PLAIN),
    FORM(RANGE "committed %s{ from}", COMMITTED, IN_PLAIN),
    FORM("Memory file details", FILE, IN_PLAIN, .role = LINE_STARTS_SECTION),
    FORM("Memory map of %t", FILE, IN_PLAIN),
    FORM(RANGE "allocated %s for %t{ from}", FILE_RANGE, IN_PLAIN),
    FORM("Details:", MALLOC_SITE, IN_PLAIN, .role = LINE_STARTS_SECTION),

    FORM(NO_STACK "(malloc=%s" SITE_TAG "%+" BLOCKS ")" PEAK, MALLOC_SITE, IN_ANY),
    FORM(NO_STACK "(({malloc=}%s" SITE_TAG "{ #%n})" PEAK ")", MALLOC_SITE, IN_PLAIN),
    FORM(NO_STACK "(%s type=%t{ #%n})" PEAK, MALLOC_SITE, IN_PLAIN),
    /* Diffs drop the word and the tag for this one tag. */
    FORM(NO_STACK "(%s{ #%n})", MALLOC_SITE, IN_DIFF, .implied_title = "Thread"),
    FORM(NO_STACK "(" MMAP_SITE, MMAP_SITE, IN_PLAIN),
    FORM(NO_STACK "(mmap: " MMAP_SITE, MMAP_SITE, IN_DIFF),
    FORM(NO_STACK "(mmap: " EXTENT ")%7", MMAP_SITE, IN_PLAIN, .needs_jdk7 = true),
    FORM("(%n call sites weighting less than %1 each omitted.)", OMITTED_SITES, IN_PLAIN),

    FORM("%t (" EXTENT "{, readonly=%o})", CATEGORY, IN_ANY, .lacks_dash = true),
};

enum notation { AS_NUMBER, AS_NUMBER_AND_CHANGE, AS_ADDRESS, AS_PERCENTAGE, AS_NO_TEXT };

static const struct placeholder {
  nmt_field field;
  enum notation notation;
} placeholders[128] = {
    ['r'] = {NMT_FIELD_RESERVED, AS_NUMBER_AND_CHANGE},
    ['c'] = {NMT_FIELD_COMMITTED, AS_NUMBER_AND_CHANGE},
    ['s'] = {NMT_FIELD_SIZE, AS_NUMBER_AND_CHANGE},
    ['p'] = {NMT_FIELD_PEAK, AS_NUMBER},
    ['o'] = {NMT_FIELD_READONLY, AS_NUMBER},
    ['u'] = {NMT_FIELD_USED, AS_NUMBER_AND_CHANGE},
    ['f'] = {NMT_FIELD_FREE, AS_NUMBER_AND_CHANGE},
    ['w'] = {NMT_FIELD_WASTE, AS_NUMBER_AND_CHANGE},
    ['n'] = {NMT_FIELD_COUNT, AS_NUMBER_AND_CHANGE},
    ['k'] = {NMT_FIELD_PEAK_COUNT, AS_NUMBER},
    ['i'] = {NMT_FIELD_INSTANCE_CLASSES, AS_NUMBER_AND_CHANGE},
    ['a'] = {NMT_FIELD_ARRAY_CLASSES, AS_NUMBER_AND_CHANGE},
    ['/'] = {NMT_FIELD_WASTE_SHARE, AS_PERCENTAGE},
    ['<'] = {NMT_FIELD_START, AS_ADDRESS},
    ['>'] = {NMT_FIELD_END, AS_ADDRESS},
    ['!'] = {NMT_FIELD_AT_PEAK, AS_NO_TEXT},
    ['='] = {NMT_FIELD_ALL_COMMITTED, AS_NO_TEXT},
};

static const char *const unit_suffixes[] = {"", "KB", "MB", "GB"};

const struct line_form *line_form_at(size_t index) {
  return index < G_N_ELEMENTS(forms) ? &forms[index] : NULL;
}

const char *unit_suffix(size_t unit_bytes) { return unit_suffixes[g_bit_storage(unit_bytes) / 10]; }

static bool take_number(struct slice *text, unsigned base, uint64_t *number) {
  struct slice rest = *text;
  *number = 0;
  for (int digit = 0; (digit = g_ascii_xdigit_value(slice_at(rest, 0))) >= 0 && digit < (int)base;
       rest.start++)
    if (!g_uint64_checked_mul(number, *number, base) ||
        !g_uint64_checked_add(number, *number, (uint64_t)digit))
      return false;
  if (rest.start == text->start) return false;
  *text = rest;
  return true;
}

static bool take_address(struct slice *text, uint64_t *address) {
  return take(text, "0x") && take_number(text, 16, address);
}

static bool take_unit(struct slice *text, size_t *unit_bytes) {
  if (*unit_bytes) return take(text, unit_suffix(*unit_bytes));
  *unit_bytes = 1;
  for (size_t i = 1; i < G_N_ELEMENTS(unit_suffixes); i++)
    if (*unit_bytes == 1 && take(text, unit_suffixes[i])) *unit_bytes <<= 10 * i;
  return true;
}

/* The JVM prints it in the locale of its process, so with a point or a comma. */
static bool take_percentage(struct slice *text, uint64_t *hundredths) {
  uint64_t whole = 0, fraction = 0;
  skip_blanks(text);
  if (!take_number(text, 10, &whole) || !(take(text, ".") || take(text, ","))) return false;
  const char *decimals = text->start;
  return take_number(text, 10, &fraction) && text->start - decimals == 2 && take(text, "%") &&
         g_uint64_checked_mul(hundredths, whole, 100) &&
         g_uint64_checked_add(hundredths, *hundredths, fraction);
}

static bool starts_change(struct slice text) {
  return (slice_at(text, 0) == '+' || slice_at(text, 0) == '-') &&
         g_ascii_isdigit(slice_at(text, 1));
}

/* True if there is none. */
static bool take_change(struct slice *text, struct parsed_line *parsed, nmt_value *value) {
  struct slice rest = *text;
  skip_blanks(&rest);
  if (!starts_change(rest) || value->change != 0) return true;
  bool negative = *rest.start++ == '-';
  uint64_t distance = 0;
  *text = rest;
  if (!take_number(text, 10, &distance) || distance > INT64_MAX) return false;
  value->change = negative ? -(int64_t)distance : (int64_t)distance;
  parsed->has_change = true;
  if (!field_is_size(value->field)) return true;
  bool has_unit = take_unit(text, &parsed->unit_bytes);
  if (parsed->form->row != NMT_ROW_ARENA) return has_unit;
  take(text, "d"); /* older builds print no unit here, or this stray letter */
  return true;
}

static bool ends_title(struct slice rest, nmt_row_kind row) {
  if (row == NMT_ROW_FILE) return false;
  if (row == NMT_ROW_CATEGORY) return starts_with(rest, "(reserved=");
  if (!take(&rest, " ")) return false;
  if (row != NMT_ROW_REGION && row != NMT_ROW_FILE_RANGE)
    return starts_change(rest) || starts_with(rest, "#");
  if (starts_with(rest, "[0x") || starts_with_remark_sign(rest)) return true;
  return take(&rest, "from") && (slice_is_empty(rest) || is_blank(*rest.start));
}

static bool is_known_category(struct slice title) {
  static const char *const of_jdk7[] = {"Memory Tracking", "Pooled Free Chunks",
                                        "Shared spaces for classes", NULL};
  char name[LONGEST_TITLE + 1];
  nmt_tag tag = NMT_TAG_NONE;
  snprintf(name, sizeof name, "%.*s", (int)slice_length(title), title.start);
  return nmt_tag_find(name, &tag) || g_strv_contains(of_jdk7, name);
}

/* Markdown turns the dash into a bullet or drops it, and people put an arrow in its place. */
static bool settle_category_name(struct parsed_line *parsed) {
  struct slice name = parsed->title;
  while (!slice_is_empty(name) && !g_ascii_isalnum(*name.start)) name.start++;
  parsed->is_known_category = is_known_category(name);
  if (parsed->is_known_category || parsed->form->lacks_dash) parsed->title = name;
  if (!parsed->form->lacks_dash) return true;
  for (const char *at = name.start; at < name.end; at++)
    if (!g_ascii_isalnum(*at) && *at != ' ') return false;
  return !slice_is_empty(name);
}

static bool take_title(struct slice *text, struct parsed_line *parsed) {
  nmt_row_kind row = parsed->form->row;
  bool in_parentheses = row == NMT_ROW_MALLOC || is_site(row);
  struct slice rest = *text;
  for (ptrdiff_t depth = 0; !slice_is_empty(rest) && !ends_title(rest, row); rest.start++) {
    depth += (*rest.start == '(') - (*rest.start == ')');
    if (in_parentheses && depth < 0) break;
    if (rest.start - text->start >= LONGEST_TITLE && !is_blank(*rest.start)) return false;
  }
  parsed->title = trimmed((struct slice){text->start, rest.start});
  if (parsed->form->lacks_dash && slice_is_empty(rest)) return false; /* it is any text */
  if (row == NMT_ROW_CATEGORY && !settle_category_name(parsed)) return false;
  *text = rest;
  return !slice_is_empty(parsed->title) || row == NMT_ROW_FILE;
}

static bool take_amount(struct slice *text, struct parsed_line *parsed, nmt_value *value) {
  return take_number(text, 10, &value->amount) &&
         (!field_is_size(value->field) || take_unit(text, &parsed->unit_bytes));
}

static bool take_field(struct slice *text, struct placeholder placeholder,
                       struct parsed_line *parsed) {
  for (size_t i = 0; i < parsed->value_count; i++)
    if (parsed->values[i].field == placeholder.field) return false;
  if (parsed->value_count == G_N_ELEMENTS(parsed->values)) return false;
  nmt_value *value = &parsed->values[parsed->value_count++];
  *value = (nmt_value){.field = placeholder.field, .amount = 1};
  switch (placeholder.notation) {
  case AS_NUMBER: return take_amount(text, parsed, value);
  case AS_NUMBER_AND_CHANGE:
    return take_amount(text, parsed, value) && take_change(text, parsed, value);
  case AS_ADDRESS: return take_address(text, &value->amount);
  case AS_PERCENTAGE: return take_percentage(text, &value->amount);
  case AS_NO_TEXT: break;
  }
  return true;
}

static bool take_placeholder(struct slice *text, char letter, struct parsed_line *parsed) {
  if (letter == '%') return take(text, "%");
  if (letter == 't') return take_title(text, parsed);
  if (letter == '+') return take_change(text, parsed, &parsed->values[0]);
  if (letter == '1') return take(text, "1") && take_unit(text, &parsed->unit_bytes);
  if (letter != '7') return take_field(text, placeholders[(guchar)letter], parsed);
  parsed->is_jdk7 = true;
  return true;
}

/* Follows the pattern up to its next brace or its end. */
static bool take_run(struct slice *text, const char *pattern, struct parsed_line *parsed) {
  for (; *pattern && *pattern != '{' && *pattern != '}'; pattern++) {
    if (*pattern == ' ') {
      skip_blanks(text);
    } else if (*pattern == '%') {
      if (!take_placeholder(text, *++pattern, parsed)) return false;
    } else {
      if (slice_at(*text, 0) != *pattern) return false;
      text->start++;
    }
  }
  return true;
}

bool take_form(const struct line_form *form, struct slice *line, struct parsed_line *parsed,
               const char **reached) {
  parsed->form = form;
  bool optional = false;
  for (const char *run = form->pattern;; optional = *run++ == '{') {
    struct slice rest = *line;
    struct parsed_line attempt = *parsed;
    bool taken = take_run(&rest, run, &attempt);
    *reached = MAX(*reached, rest.start);
    if (!taken && !optional) return false;
    if (taken) {
      *line = rest;
      *parsed = attempt;
    }
    run += strcspn(run, "{}");
    if (!*run) return true;
  }
}

static bool take_frame_address(struct slice *text, uint64_t *address) {
  return take(text, "[") && take_address(text, address) && take(text, "]");
}

bool ends_in_offset(struct slice symbol) {
  while (symbol.end > symbol.start && g_ascii_isxdigit(symbol.end[-1])) symbol.end--;
  return ends_with(symbol, "+0x");
}

/* Symbols hold blanks too, so " in " counts only at the start or after an offset. */
static void split_library(struct slice text, struct parsed_frame *frame) {
  frame->symbol = trimmed(text);
  frame->library = (struct slice){text.end, text.end};
  for (const char *in = text.start; (in = slice_find((struct slice){in, text.end}, " in ")); in++) {
    struct slice symbol = {MIN(frame->symbol.start, in), in};
    if (!slice_is_empty(symbol) && !ends_in_offset(symbol)) continue;
    frame->symbol = symbol;
    frame->library = trimmed((struct slice){in + strlen(" in "), text.end});
    return;
  }
}

/* Whether something other than a frame's symbol starts here, on the frame's line. */
static bool ends_frame(struct slice rest) {
  static const char *const figures[] = {"(malloc=", "((malloc=", "(mmap: ", "(reserved=", NULL};
  uint64_t address = 0;
  if (take(&rest, "["))
    return take_address(&rest, &address) && (take(&rest, "]") || take(&rest, " - 0x"));
  if (!is_blank(*rest.start++) || g_ascii_isalnum(slice_at(rest, 0))) return false;
  return starts_with_any(rest, figures) || starts_with_remark_sign(rest);
}

/* JDK 7's map gives a range one frame, as "from [symbol+0x1f]". */
static bool take_frame_without_address(struct slice *line, struct parsed_frame *frame) {
  struct slice symbol = *line;
  take(&symbol, "from ");
  if (!take(&symbol, "[") || starts_with(symbol, "0x") || !ends_with(symbol, "]")) return false;
  symbol.end--;
  if (!ends_in_offset(symbol) || slice_find(symbol, "[0x")) return false;
  *frame = (struct parsed_frame){
      .symbol = symbol, .library = {symbol.end, symbol.end}, .lacks_address = true};
  line->start = line->end;
  return true;
}

bool take_frame(struct slice *line, struct parsed_frame *frame) {
  struct slice rest = *line;
  *frame = (struct parsed_frame){0};
  if (!take_frame_address(&rest, &frame->address)) return take_frame_without_address(line, frame);
  const char *start = rest.start;
  while (!slice_is_empty(rest) && !ends_frame(rest)) rest.start++;
  split_library((struct slice){start, rest.start}, frame);
  *line = rest;
  return true;
}
