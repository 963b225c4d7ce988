/* Lines into operations, and the checks that span lines. */
#include "language/parser.h"

#include "support/text_file.h"

static const uint64_t FIRST_REGION_ADDRESS = 0x0000200000000000;

static bool fail_too_many_operations(struct parser *parser) {
  parser->gives_up = true;
  return scan_fail(&parser->scanner, parser->verb_start,
                   "this passes the limit of %d operations after repeat", MOST_OPERATIONS);
}

static bool open_repeat(struct parser *parser, const struct op *op) {
  if (op->loop.rounds == 0)
    return scan_fail(&parser->scanner, parser->verb_start, "a repeat must run at least once");
  if (parser->depth == DEEPEST_REPEAT)
    return scan_fail(&parser->scanner, parser->verb_start, "repeats may be nested %d deep at most",
                     DEEPEST_REPEAT);
  const struct open_repeat *outer = &parser->repeats[parser->depth];
  struct open_repeat inner = {.op = parser->scenario->ops->len};
  if (__builtin_mul_overflow(outer->times, op->loop.rounds, &inner.times) ||
      inner.times > MOST_OPERATIONS)
    return fail_too_many_operations(parser);
  if (__builtin_mul_overflow(op->loop.rounds - 1, op->loop.step, &inner.span) ||
      __builtin_add_overflow(inner.span, outer->span, &inner.span))
    return scan_fail(&parser->scanner, parser->verb_start, "the steps add up to more than 64 bits");
  parser->repeats[++parser->depth] = inner;
  if (op->verb == VERB_TOGETHER) {
    parser->is_in_together = parser->has_threads = true;
    parser->objects_before_together = parser->scenario->object_names->len - 1;
    parser->output_before_together = parser->output;
    parser->output = NO_OUTPUT; /* each thread looks at its own */
  }
  return true;
}

static bool has_unnamed_site(const struct scenario *scenario, size_t first_op) {
  for (size_t i = first_op; i < scenario->ops->len; i++)
    if (site_has_bare_address(scenario, scenario_op(scenario, i)->site)) return true;
  return false;
}

static bool close_repeat(struct parser *parser) {
  const struct scenario *scenario = parser->scenario;
  if (parser->depth == 0)
    return parser->is_nesting_known &&
           scan_fail(&parser->scanner, parser->verb_start, "'end' without a 'repeat'");
  size_t opening = parser->repeats[parser->depth].op;
  parser->depth--;
  if (parser->is_in_together && parser->depth == 0) {
    parser->is_in_together = false;
    parser->output = parser->output_before_together;
  }
  if (parser->mistakes->len > 0) return true; /* the block may lack a line */
  if (opening + 1 == scenario->ops->len)
    return scan_fail(&parser->scanner, parser->verb_start, "this %s has nothing in it",
                     verbs[scenario_op(scenario, opening)->verb].word);
  return !scenario_op(scenario, opening)->loop.site_step || has_unnamed_site(scenario, opening) ||
         scan_fail(&parser->scanner, parser->verb_start,
                   "site-step= moves a site that starts with an address, such as site=0x1000, and "
                   "this block has none");
}

static void note_tag(struct scenario *scenario, const struct op *op, int tag) {
  if (tag != NMT_TAG_TOTAL && tag < NMT_TAG_COUNT && op->fails != NMT_ERR_UNKNOWN_TAG &&
      !scenario->first_use_of_tag[tag])
    scenario->first_use_of_tag[tag] = scenario->ops->len + 1;
}

static bool add_op(struct parser *parser, struct op *op) {
  struct scenario *scenario = parser->scenario;
  const char *problem = op_problem(parser, op);
  if (problem) return scan_fail(&parser->scanner, parser->verb_start, "%s", problem);
  if (op_family(op) != FAMILY_LOOP)
    scenario->operation_count += parser->repeats[parser->depth].times;
  else if (op->verb == VERB_END ? !close_repeat(parser) : !open_repeat(parser, op))
    return false;
  if (scenario->operation_count > MOST_OPERATIONS) return fail_too_many_operations(parser);

  if (op->verb == VERB_PP) op->text = add_text(scenario, parser->pointer_text->str);
  for (guint i = 0; op->verb == VERB_START_TRACKING && i < scenario->ops->len; i++)
    g_array_index(scenario->ops, struct op, i).is_early = true;
  note_tag(scenario, op, op->tag);
  note_tag(scenario, op, op->high_tag);
  scenario->prints |= op_prints(op);
  scenario->tests_libnmt |= op_has_flag(op, TESTS_LIBNMT) || op_reread_profile(op);
  parser->has_refusal |= op->fails != NMT_OK;
  if (op_has_flag(op, PRINTS)) parser->output = op->fails ? REFUSED_OUTPUT : SOME_OUTPUT;
  if (parser->is_in_together && !parser->shared_release && op_family(op) == FAMILY_REGION &&
      op_has_flag(op, RUNS_TO_REGION_END) && threads_share_range(parser, op))
    parser->shared_release = scenario->ops->len + 1;
  parser->has_check |= op->fails || op_has_flag(op, CHECKS);
  note_op_line(scenario, parser->scanner.line, parser->scanner.line_start);
  g_array_append_val(scenario->ops, *op);
  return true;
}

static bool parse_op(struct parser *parser, enum verb verb) {
  struct op op = {
      .verb = (uint8_t)verb,
      .depends_on_timing = parser->has_threads,
  };
  if (op_has_flag(&op, COUNTS_FROM_ONE)) *(verb == VERB_FAIL_ALLOC ? &op.nth : &op.bytes) = 1;
  parser->new_name_start = NULL;
  parser->used_name = NULL;
  bool is_added = parse_operands(parser, &op) && bind_names(parser, &op) && add_op(parser, &op);
  if (!is_added && op_family(&op) == FAMILY_LOOP) parser->is_nesting_known = false;
  follow_live_jvm(parser, &op);
  return is_added;
}

static bool parse_line(struct parser *parser) {
  struct scanner *scanner = &parser->scanner;
  if (!scan_word(scanner, "a verb", "=")) return false;
  for (enum verb verb = 0; verb < VERB_COUNT; verb++)
    if (scanned_is(scanner, verbs[verb].word)) return parse_op(parser, verb);
  const struct directive *directive = scanned_directive(scanner);
  if (directive) return parse_directive(parser, directive);

  parser->is_nesting_known = false;
  struct suggestion suggestion = {.typed = scanner->word};
  for (enum verb verb = 0; verb < VERB_COUNT; verb++)
    suggestion_consider(&suggestion, verbs[verb].word);
  suggest_directives(&suggestion);
  return scan_fail_unknown(scanner, "verb", &suggestion, NULL);
}

/* For an error about a line that was read earlier: that of the op, or with NULL the first. */
static const char *return_to(struct parser *parser, const struct op *op) {
  struct scanner *scanner = &parser->scanner;
  scanner->line = op ? op_line(parser->scenario, op) : 1;
  scanner->at = scanner->line_start =
      op ? op_line_start(parser->scenario, op) : parser->scenario->source->str;
  scan_at_end(scanner);
  return scanner->at;
}

/* `problem` may be NULL. */
static void blame(struct parser *parser, const struct op *op, const char *problem) {
  if (!problem) return;
  scan_fail(&parser->scanner, return_to(parser, op), "%s", problem);
  keep_mistake(parser);
}

/* What can only be told once all lines are read, and none is missing. */
static void check_each_op(struct parser *parser) {
  const struct scenario *scenario = parser->scenario;
  for (size_t i = 0; i < scenario->ops->len && !parser->gives_up; i++) {
    const struct op *op = scenario_op(scenario, i);
    const char *problem = successor_problem(op, i + 1 < scenario->ops->len ? op + 1 : NULL);
    if (!problem && scenario->is_live) problem = whole_live_problem(scenario, op);
    if (!problem && (parser->has_embed || scenario->record_limit || scenario->fails_every_record))
      problem = embedding_problem(scenario, op);
    if (!problem && op->verb == VERB_TOGETHER) problem = limit_problem(scenario, op);
    blame(parser, op, problem);
  }
}

static void check_tags(struct parser *parser) {
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    nmt_tag tag = NMT_TAG_NONE;
    const struct op *op = scenario_uses_profile(parser->scenario, profile)
                              ? scenario_foreign_tag(parser->scenario, profile, &tag)
                              : NULL;
    if (!op) continue;
    g_autofree char *problem =
        g_strdup_printf("%s has no tag %s; take it out of 'profiles', or skip it",
                        nmt_profile_name(profile), nmt_tag_name(tag));
    blame(parser, op, problem);
    return;
  }
}

/* The tree lets a range be released twice, so threads may share one where only trees run. */
static bool may_run_on_a_list(const struct scenario *scenario) {
  for (size_t i = 0; nmt_profile_at(i); i++)
    if (!nmt_profile_has(nmt_profile_at(i), NMT_FEATURE_TREE_MAP) &&
        scenario_uses_profile(scenario, nmt_profile_at(i)))
      return true;
  return false;
}

static void check_whole_file(struct parser *parser) {
  const struct scenario *scenario = parser->scenario;
  bool is_whole = parser->mistakes->len == 0 && parser->depth == 0;
  if (parser->depth > 0 && parser->is_nesting_known) {
    const struct op *opening = scenario_op(scenario, parser->repeats[parser->depth].op);
    g_autofree char *problem = g_strdup_printf("this %s has no 'end'", verbs[opening->verb].word);
    blame(parser, opening, problem);
  }
  if (is_whole && !scenario->prints && !parser->has_check)
    blame(parser, NULL, "the scenario checks nothing: add an expect, a report, a pp or a fails=");
  check_tags(parser);
  if (parser->shared_release && may_run_on_a_list(scenario))
    blame(parser, scenario_op(scenario, parser->shared_release - 1), SHARED_RANGE);
  if (is_whole) check_each_op(parser);
  if (!scenario->is_live) check_expected_sites(parser);
}

static void for_each_line(struct parser *parser, bool (*take)(struct parser *parser)) {
  struct scanner *scanner = &parser->scanner;
  scanner->line = 0;
  for (const char *line = parser->scenario->source->str; *line && !parser->gives_up;) {
    scanner->line++;
    scanner->at = scanner->line_start = line;
    if (!scan_at_end(scanner)) {
      parser->verb_start = scanner->at;
      if (!take(parser)) pass_over_line(parser);
    }
    line = strchrnul(scanner->at, '\n');
    if (*line) line++;
  }
}

static bool count_line(struct parser *parser) {
  struct scanner *scanner = &parser->scanner;
  if (!scan_word(scanner, "a verb", "=")) g_clear_error(scanner->error); /* parse_line names it */
  if (scanned_is(scanner, verbs[VERB_REPEAT].word) || scanned_is(scanner, verbs[VERB_END].word) ||
      scanned_directive(scanner))
    return true;
  return ++parser->operation_lines <= MOST_OPERATIONS || fail_too_many_operations(parser);
}

static void parse_lines(struct parser *parser) {
  /* Counting first refuses a file past the limit before gigabytes of operations are built. */
  bool may_be_too_long = parser->scenario->source->len > MOST_OPERATIONS * strlen("pp 0\n");
  if (may_be_too_long) for_each_line(parser, count_line);
  for_each_line(parser, parse_line);
  if (!parser->gives_up) check_whole_file(parser);
}

static struct scenario *new_scenario(const char *path, GString *source) {
  struct scenario *scenario = g_new(struct scenario, 1);
  *scenario = (struct scenario){
      .path = g_strdup(path),
      .source = source,
      .level = NMT_LEVEL_DETAIL,
      .profiles = 1U << profile_index(nmt_profile_default()),
      .ops = g_array_new(FALSE, FALSE, sizeof(struct op)),
      .line_runs = g_array_new(FALSE, FALSE, sizeof(struct line_run)),
      .sites = g_array_new(FALSE, TRUE, sizeof(nmt_stack)),
      .named_frames = g_ptr_array_new_with_free_func(g_free),
      .site_names = g_ptr_array_new_with_free_func(g_free),
      .texts = g_ptr_array_new_with_free_func(g_free),
      .region_addresses = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
      .object_names = g_ptr_array_new_with_free_func(g_free),
      .own_tags = g_ptr_array_new_with_free_func(g_free),
  };
  g_array_set_size(scenario->sites, 1);
  g_ptr_array_add(scenario->site_names, NULL);
  g_ptr_array_add(scenario->texts, NULL);
  g_array_set_size(scenario->region_addresses, 1);
  g_ptr_array_add(scenario->object_names, NULL);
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

/* One quick pass, which spares most files three slow ones. */
static bool is_plain_ascii(const GString *source) {
  unsigned char all_bits = 0;
  for (size_t i = 0; i < source->len; i++) all_bits |= (unsigned char)source->str[i];
  return all_bits < 0x80 && strcspn(source->str, "\033") == source->len;
}

struct scenario *scenario_parse(const char *path, GString *source, GError **error) {
  g_autoptr(scenario_t) scenario = new_scenario(path, source);
  if (!is_plain_ascii(source)) {
    if (!require_utf8(path, source, error) || !require_no_escapes(path, source, error)) return NULL;
    normalise_blanks(source);
  }
  char word[LONGEST_WORD_BYTES + 2] = "";
  g_autoptr(GString) new_name = g_string_new(NULL), pointer_text = g_string_new(NULL);
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GHashTable) sites = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) unmade_sites = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) doubtful = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GError *mistake = NULL;
  struct parser parser = {
      .scanner = {.path = path, .word = word, .error = &mistake},
      .scenario = scenario,
      .names = names,
      .sites = sites,
      .frames = frames,
      .unmade_sites = unmade_sites,
      .next_region_address = FIRST_REGION_ADDRESS,
      .repeats = {{.times = 1}},
      .mistakes = mistakes,
      .doubtful = doubtful,
      .is_nesting_known = true,
      .new_name = new_name,
      .pointer_text = pointer_text,
  };
  parse_lines(&parser);
  return has_no_mistakes(&parser, error) ? g_steal_pointer(&scenario) : NULL;
}
