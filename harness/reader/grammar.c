#include "reader/grammar.h"

/* In a pattern, a blank stands for any number of blanks and {braces} hold an optional part.
 *   %r %c %s %p %o %u %f %w  sizes     %n %k %i %a  counts     %< %>  addresses
 *   %! %=  flags, which take no text   %t  a title             %/  a percentage
 *   %+  the change of the last size, where other text stands between the two
 *   %1  a size that says nothing new
 * A change may follow any size or count that diffs show. */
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
    FORM("(malloc=%s{ #%n})" PEAK, MALLOC, IN_ANY),
    FORM("(mmap: " MAPPED, MMAP, IN_ANY),
    FORM("(arena=%s{ #%n})" PEAK, ARENA, IN_ANY),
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

    FORM(NO_STACK "(malloc=%s" SITE_TAG "%+{ #%n})" PEAK, MALLOC_SITE, IN_ANY),
    FORM(NO_STACK "(({malloc=}%s" SITE_TAG "{ #%n})" PEAK ")", MALLOC_SITE, IN_PLAIN),
    FORM(NO_STACK "(%s type=%t{ #%n})" PEAK, MALLOC_SITE, IN_PLAIN),
    /* Diffs drop the word and the tag for this one tag. */
    FORM(NO_STACK "(%s{ #%n})", MALLOC_SITE, IN_DIFF, .implied_title = "Thread"),
    FORM(NO_STACK "(" MMAP_SITE, MMAP_SITE, IN_PLAIN),
    FORM(NO_STACK "(mmap: " MMAP_SITE, MMAP_SITE, IN_DIFF),
    FORM("(%n call sites weighting less than %1 each omitted.)", OMITTED_SITES, IN_PLAIN),
};

/* In the order of nmt_field. */
static const char field_letters[FIELD_KINDS + 1] = "rcspoufwnkia/<>!=";
static const char changing_fields[] = "rcsufwnia";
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
  if (value->field >= NMT_FIELD_COUNT) return true;
  bool has_unit = take_unit(text, &parsed->unit_bytes);
  if (parsed->form->row != NMT_ROW_ARENA) return has_unit;
  take(text, "d"); /* older builds print no unit here, or this stray letter */
  return true;
}

static bool ends_title(struct slice rest, nmt_row_kind row) {
  if (row == NMT_ROW_FILE) return false;
  if (row == NMT_ROW_CATEGORY) return starts_with(rest, "(reserved=");
  if (row == NMT_ROW_REGION || row == NMT_ROW_FILE_RANGE)
    return take(&rest, " from") && (slice_is_empty(rest) || is_blank(*rest.start));
  return take(&rest, " ") && (starts_change(rest) || starts_with(rest, "#"));
}

static bool take_title(struct slice *text, struct parsed_line *parsed) {
  nmt_row_kind row = parsed->form->row;
  bool in_parentheses = row == NMT_ROW_MALLOC || row >= NMT_ROW_MALLOC_SITE;
  const char *start = text->start;
  for (ptrdiff_t depth = 0; !slice_is_empty(*text) && !ends_title(*text, row); text->start++) {
    depth += (*text->start == '(') - (*text->start == ')');
    if (in_parentheses && depth < 0) break;
  }
  parsed->title = trimmed((struct slice){start, text->start});
  return !slice_is_empty(parsed->title) || row == NMT_ROW_FILE;
}

static bool take_field(struct slice *text, char letter, struct parsed_line *parsed) {
  if (parsed->value_count == G_N_ELEMENTS(parsed->values)) return false;
  nmt_field field = (nmt_field)(strchr(field_letters, letter) - field_letters);
  nmt_value *value = &parsed->values[parsed->value_count++];
  *value = (nmt_value){.field = field, .amount = 1};
  if (field >= NMT_FIELD_AT_PEAK) return true;
  if (field >= NMT_FIELD_START) return take_address(text, &value->amount);
  if (field == NMT_FIELD_WASTE_SHARE) return take_percentage(text, &value->amount);
  return take_number(text, 10, &value->amount) &&
         (field >= NMT_FIELD_COUNT || take_unit(text, &parsed->unit_bytes)) &&
         (!strchr(changing_fields, letter) || take_change(text, parsed, value));
}

static bool take_directive(struct slice *text, char letter, struct parsed_line *parsed) {
  switch (letter) {
  case '%': return take(text, "%");
  case 't': return take_title(text, parsed);
  case '+': return take_change(text, parsed, &parsed->values[0]);
  case '1': return take(text, "1") && take_unit(text, &parsed->unit_bytes);
  default: return take_field(text, letter, parsed);
  }
}

/* Follows the pattern up to its next brace or its end. */
static bool take_run(struct slice *text, const char *pattern, struct parsed_line *parsed) {
  for (; *pattern && *pattern != '{' && *pattern != '}'; pattern++) {
    if (*pattern == ' ') {
      skip_blanks(text);
    } else if (*pattern == '%') {
      if (!take_directive(text, *++pattern, parsed)) return false;
    } else {
      if (slice_at(*text, 0) != *pattern) return false;
      text->start++;
    }
  }
  return true;
}

bool parse_line(const struct line_form *form, struct slice line, struct parsed_line *parsed,
                const char **reached) {
  parsed->form = form;
  bool optional = false;
  for (const char *run = form->pattern;; optional = *run++ == '{') {
    struct slice rest = line;
    struct parsed_line attempt = *parsed;
    bool taken = take_run(&rest, run, &attempt);
    *reached = MAX(*reached, rest.start);
    if (!taken && !optional) return false;
    if (taken) {
      line = rest;
      *parsed = attempt;
    }
    run += strcspn(run, "{}");
    if (!*run) return slice_is_empty(line);
  }
}

static bool take_frame_address(struct slice *text, uint64_t *address) {
  return take(text, "[") && take_address(text, address) && take(text, "]");
}

static bool ends_in_offset(struct slice symbol) {
  while (symbol.end > symbol.start && g_ascii_isxdigit(symbol.end[-1])) symbol.end--;
  return slice_length(symbol) >= 3 && memcmp(symbol.end - 3, "+0x", 3) == 0;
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

bool take_frame(struct slice *line, struct parsed_frame *frame) {
  struct slice rest = *line;
  if (!take_frame_address(&rest, &frame->address)) return false;
  struct slice text = rest;
  for (const char *next = NULL; (next = slice_find(rest, "[0x")); rest.start = next + 1) {
    struct slice candidate = {next, rest.end};
    uint64_t address = 0;
    if (!take_frame_address(&candidate, &address)) continue;
    text.end = next;
    break;
  }
  split_library(text, frame);
  line->start = text.end;
  return true;
}
