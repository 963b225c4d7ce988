/* Lines into operations, and the checks that span lines. */
#include "language/parser.h"

#include "support/text_file.h"

enum { WORD_BYTES = 8, MOST_BYTES_WRITTEN = MEGABYTE };

static const uint64_t FIRST_REGION_ADDRESS = 0x0000200000000000;

static bool fail_too_many_operations(const struct parser *parser) {
  return scan_fail(&parser->scanner, parser->verb_start,
                   "this passes the limit of %d operations after repeat", MOST_OPERATIONS);
}

static bool open_repeat(struct parser *parser, const struct op *op) {
  if (op->bytes == 0)
    return scan_fail(&parser->scanner, parser->verb_start, "a repeat must run at least once");
  if (parser->depth == DEEPEST_REPEAT)
    return scan_fail(&parser->scanner, parser->verb_start, "repeats may be nested %d deep at most",
                     DEEPEST_REPEAT);
  const struct open_repeat *outer = &parser->repeats[parser->depth];
  struct open_repeat inner = {.op = parser->scenario->ops->len};
  if (__builtin_mul_overflow(outer->times, op->bytes, &inner.times) ||
      inner.times > MOST_OPERATIONS)
    return fail_too_many_operations(parser);
  if (__builtin_mul_overflow(op->bytes - 1, op->extra[0], &inner.span) ||
      __builtin_add_overflow(inner.span, outer->span, &inner.span))
    return scan_fail(&parser->scanner, parser->verb_start, "the steps add up to more than 64 bits");
  parser->repeats[++parser->depth] = inner;
  return true;
}

static bool close_repeat(struct parser *parser) {
  if (parser->depth == 0)
    return scan_fail(&parser->scanner, parser->verb_start, "'end' without a 'repeat'");
  if (parser->repeats[parser->depth--].op + 1 < parser->scenario->ops->len) return true;
  return scan_fail(&parser->scanner, parser->verb_start, "this repeat has nothing in it");
}

/* What is wrong with operands that are each well-formed, or NULL. */
static const char *check_values(const struct parser *parser, const struct op *op) {
  switch (op->verb) {
  case VERB_WRITE:
  case VERB_EXPECT_BYTES:
    if (op->extra[0] > UINT8_MAX) return "BYTE must be at most 0xff";
    return op->bytes == 0 || op->bytes > MOST_BYTES_WRITTEN ? "count= must be from 1 to 1M" : NULL;
  case VERB_REALLOC: return op->mark && !op->object ? "old= needs a BLOCK that has a name" : NULL;
  case VERB_FAIL_ALLOC:
    return op->bytes == 0 ? "N counts from 1, which is the next allocation" : NULL;
  case VERB_METASPACE:
    if ((op->address | op->bytes | op->extra[0] | op->extra[1]) % WORD_BYTES)
      return "metaspace sizes are multiples of 8";
    return op->bytes > op->address || op->extra[0] > op->bytes ||
                   op->extra[1] > op->bytes - op->extra[0]
               ? "used= and free= must fit in committed=, and that in reserved="
               : NULL;
  case VERB_EXPECT:
    return op->has_site && op->tag == NMT_TAG_TOTAL
               ? "a site has figures for each tag, and no total"
               : NULL;
  case VERB_REPORT:
    return op->choice == REPORT_AT_EXIT && (op->text || op_output_profile(op))
               ? "the exit report takes no scale= and no as="
               : NULL;
  case VERB_EXPLAIN: return parser->has_refusal ? NULL : "no earlier line has a fails= to explain";
  default: return NULL;
  }
}

static void note_tag(struct scenario *scenario, const struct op *op, int tag) {
  if (tag != NMT_TAG_TOTAL && op->fails != NMT_ERR_UNKNOWN_TAG && !scenario->first_use_of_tag[tag])
    scenario->first_use_of_tag[tag] = scenario->ops->len + 1;
}

static bool add_op(struct parser *parser, struct op *op) {
  struct scenario *scenario = parser->scenario;
  const char *problem = check_values(parser, op);
  if (problem) return scan_fail(&parser->scanner, parser->verb_start, "%s", problem);
  if (op->verb == VERB_REPEAT && !open_repeat(parser, op)) return false;
  if (op->verb == VERB_END && !close_repeat(parser)) return false;
  if (op->verb != VERB_REPEAT && op->verb != VERB_END)
    scenario->operation_count += parser->repeats[parser->depth].times;
  if (scenario->operation_count > MOST_OPERATIONS) return fail_too_many_operations(parser);

  if (op->verb == VERB_PP) op->text = add_text(scenario, parser->pointer_text->str);
  note_tag(scenario, op, op->tag);
  note_tag(scenario, op, op->high_tag);
  scenario->prints |= op_prints(op);
  parser->has_refusal |= op->fails != NMT_OK;
  parser->has_check |= op->fails || op->verb == VERB_EXPECT || op->verb == VERB_EXPECT_BYTES ||
                       op->verb == VERB_EXPECT_DAMAGE || op->verb == VERB_VALIDATE;
  g_array_append_val(scenario->ops, *op);
  return true;
}

static bool parse_op(struct parser *parser, enum verb verb) {
  struct scanner *scanner = &parser->scanner;
  bool counts_from_one = verb == VERB_WRITE || verb == VERB_EXPECT_BYTES || verb == VERB_FAIL_ALLOC;
  struct op op = {
      .verb = (uint8_t)verb,
      .bytes = counts_from_one,
      .line = scanner->line,
      .line_offset = (uint32_t)(scanner->line_start - parser->scenario->source->str),
  };
  parser->new_name_start = NULL;
  parser->used_name = NULL;
  parser->has_address = false;
  return parse_operands(parser, &op) && bind_names(parser, &op) && add_op(parser, &op);
}

/* The scanner has read the first word. */
static bool parse_line(struct parser *parser) {
  struct scanner *scanner = &parser->scanner;
  for (enum verb verb = 0; verb < VERB_COUNT; verb++)
    if (scanned_is(scanner, verbs[verb].word)) return parse_op(parser, verb);
  const struct directive *directive = scanned_directive(scanner);
  if (directive) return parse_directive(parser, directive);

  struct suggestion suggestion = {.typed = scanner->word->str};
  for (enum verb verb = 0; verb < VERB_COUNT; verb++)
    suggestion_consider(&suggestion, verbs[verb].word);
  suggest_directives(&suggestion);
  return scan_fail_unknown(scanner, "verb", &suggestion, NULL);
}

/* For an error about a line that was read earlier. */
static const char *return_to(struct parser *parser, const struct op *op) {
  struct scanner *scanner = &parser->scanner;
  scanner->line = op->line;
  scanner->at = scanner->line_start = parser->scenario->source->str + op->line_offset;
  scan_at_end(scanner);
  return scanner->at;
}

static bool check_embedding(struct parser *parser) {
  const struct scenario *scenario = parser->scenario;
  for (size_t i = 0; parser->has_embed && i < scenario->ops->len; i++) {
    const char *problem = embedding_problem(scenario, scenario_op(scenario, i));
    if (problem)
      return scan_fail(&parser->scanner, return_to(parser, scenario_op(scenario, i)), "%s",
                       problem);
  }
  return true;
}

static bool check_whole_file(struct parser *parser) {
  const struct scenario *scenario = parser->scenario;
  if (parser->depth > 0)
    return scan_fail(&parser->scanner,
                     return_to(parser, scenario_op(scenario, parser->repeats[parser->depth].op)),
                     "this repeat has no 'end'");
  if (!scenario->prints && !parser->has_check)
    return scan_fail(&parser->scanner, return_to(parser, &(struct op){.line = 1}),
                     "the scenario checks nothing: add an expect, a report, a pp or a fails=");
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    nmt_tag tag = NMT_TAG_NONE;
    const struct op *op = scenario_uses_profile(scenario, profile)
                              ? scenario_foreign_tag(scenario, profile, &tag)
                              : NULL;
    if (op)
      return scan_fail(&parser->scanner, return_to(parser, op),
                       "%s has no tag %s; take it out of 'profiles', or skip it",
                       nmt_profile_name(profile), nmt_tag_name(tag));
  }
  return check_embedding(parser) && check_expected_sites(parser);
}

static bool for_each_line(struct parser *parser, bool (*take)(struct parser *parser)) {
  struct scanner *scanner = &parser->scanner;
  scanner->line = 0;
  for (const char *line = parser->scenario->source->str; *line;) {
    scanner->line++;
    scanner->at = scanner->line_start = line;
    if (!scan_at_end(scanner)) {
      parser->verb_start = scanner->at;
      if (!scan_word(scanner, "a verb", "=") || !take(parser)) return false;
    }
    line = strchrnul(scanner->at, '\n');
    if (*line) line++;
  }
  return true;
}

static bool count_line(struct parser *parser) {
  const struct scanner *scanner = &parser->scanner;
  if (scanned_is(scanner, verbs[VERB_REPEAT].word) || scanned_is(scanner, verbs[VERB_END].word) ||
      scanned_directive(scanner))
    return true;
  return ++parser->operation_lines <= MOST_OPERATIONS || fail_too_many_operations(parser);
}

static bool parse_lines(struct parser *parser) {
  /* Counting first refuses a file past the limit before gigabytes of operations are built. */
  bool may_be_too_long = parser->scenario->source->len > MOST_OPERATIONS * strlen("pp 0\n");
  return (!may_be_too_long || for_each_line(parser, count_line)) &&
         for_each_line(parser, parse_line) && check_whole_file(parser);
}

static struct scenario *new_scenario(const char *path, GString *source) {
  struct scenario *scenario = g_new(struct scenario, 1);
  *scenario = (struct scenario){
      .path = g_strdup(path),
      .source = source,
      .level = NMT_LEVEL_DETAIL,
      .profiles = 1U << profile_index(nmt_profile_default()),
      .ops = g_array_new(FALSE, FALSE, sizeof(struct op)),
      .sites = g_array_new(FALSE, TRUE, sizeof(nmt_stack)),
      .named_frames = g_ptr_array_new_with_free_func(g_free),
      .texts = g_ptr_array_new_with_free_func(g_free),
  };
  g_array_set_size(scenario->sites, 1);
  g_ptr_array_add(scenario->texts, NULL);
  return scenario;
}

/* Text that was pasted from a web page has blanks that look like any other, or like nothing. */
static void normalise_blanks(GString *source) {
  enum { ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };
  char *to = source->str;
  for (const char *from = to; *from;) {
    gunichar c = (unsigned char)*from >= 0xc0 ? g_utf8_get_char(from) : 0;
    if (c && (g_unichar_isspace(c) || c == ZERO_WIDTH_SPACE || c == BYTE_ORDER_MARK)) {
      from = g_utf8_next_char(from);
      if (g_unichar_isspace(c)) *to++ = ' ';
    } else {
      *to++ = *from++;
    }
  }
  g_string_truncate(source, (gsize)(to - source->str));
}

static bool require_no_escapes(const char *path, const GString *source, GError **error) {
  const char *escape = memchr(source->str, '\033', source->len);
  return !escape ||
         fail_at_byte(path, source, escape,
                      "a terminal's colour code starts here; save the file as plain text", error);
}

struct scenario *scenario_parse(const char *path, GString *source, GError **error) {
  g_autoptr(scenario_t) scenario = new_scenario(path, source);
  if (!require_utf8(path, source, error) || !require_no_escapes(path, source, error)) return NULL;
  normalise_blanks(source);
  g_autoptr(GString) word = g_string_new(NULL), new_name = g_string_new(NULL),
                     pointer_text = g_string_new(NULL);
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) unmade_sites = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  struct parser parser = {
      .scanner = {.path = path, .word = word, .error = error},
      .scenario = scenario,
      .names = names,
      .sites = sites,
      .frames = frames,
      .unmade_sites = unmade_sites,
      .next_region_address = FIRST_REGION_ADDRESS,
      .repeats = {{.times = 1}},
      .new_name = new_name,
      .pointer_text = pointer_text,
  };
  return parse_lines(&parser) ? g_steal_pointer(&scenario) : NULL;
}
