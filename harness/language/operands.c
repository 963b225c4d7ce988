/* The operands of one operation, by its verb's syntax. */
#include "language/parser.h"

uint32_t add_text(struct scenario *scenario, const char *text) {
  g_ptr_array_add(scenario->texts, g_strdup(text));
  return scenario->texts->len - 1;
}

static bool parse_offset(struct parser *parser, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  bool adds = scan_accept(scanner, "+");
  if (!adds && !scan_accept(scanner, "-")) return true;
  uint64_t offset = 0;
  if (!scan_size(scanner, "the offset", &offset)) return false;
  if (op->verb == VERB_PP)
    g_string_append_printf(parser->pointer_text, "%c%s", adds ? '+' : '-', scanner->word);
  bool wraps = adds ? __builtin_add_overflow(op->address, offset, &op->address)
                    : __builtin_sub_overflow(op->address, offset, &op->address);
  if (op->object ? offset <= INT64_MAX : !wraps) return true;
  return scan_fail(scanner, scanner->word_start, "this offset leaves the 64-bit address space");
}

static bool parse_where(struct parser *parser, const struct operand *operand, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  unsigned kinds = (operand->type != OPERAND_IN_BLOCK ? 1U << NAME_REGION : 0) |
                   (operand->type != OPERAND_ADDRESS ? 1U << NAME_BLOCK : 0);
  if (op_has_flag(op, GIVES_UP_BLOCK)) kinds = 1U << NAME_BLOCK;
  if (operand->type != OPERAND_IN_BLOCK && !scan_at_end(scanner) && g_ascii_isdigit(*scanner->at)) {
    if (!scan_size(scanner, "the address", &op->address)) return false;
  } else {
    if (!parse_used_name(parser, is_key(operand) ? "WHERE" : operand->label, kinds,
                         &parser->used_name))
      return false;
    op->address = parser->used_name->address;
    op->object = parser->used_name->object;
    if (parser->used_name->kind == NAME_REGION) op->region = parser->used_name->text;
  }
  if (op->verb == VERB_PP) g_string_assign(parser->pointer_text, scanner->word);
  op->has_address = true;
  return parse_offset(parser, op);
}

static bool parse_figure(struct parser *parser, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  if (!parse_tag(parser, true, &op->tag)) return false;
  if (!scan_accept(scanner, "."))
    return scan_fail(scanner, scanner->at, "expected a figure after the tag, such as .malloc.size");
  if (!scan_word(scanner, "KIND.FIELD", "=!<>")) return false;
  struct suggestion suggestion = {.typed = scanner->word};
  for (unsigned i = 0; i <= NMT_FIGURE_COUNT; i++) {
    op->figure = i < NMT_FIGURE_COUNT ? (uint8_t)i : FIGURE_OVERHEAD;
    if (g_ascii_strcasecmp(scanner->word, op_figure_name(op)) == 0) return true;
  }
  for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++)
    suggestion_consider(&suggestion, nmt_figure_name(figure));
  return scan_fail_unknown(
      scanner, "figure", &suggestion,
      "there are mmap.{reserved,committed,peak}, "
      "malloc.{size,count,peak,peak_count,overhead} and arena.{size,count,peak}");
}

static bool parse_comparison(struct scanner *scanner, struct op *op) {
  for (op->choice = 0; comparison_signs[op->choice]; op->choice++)
    if (scan_accept(scanner, comparison_signs[op->choice])) return true;
  return scan_fail(scanner, scanner->at, "expected ==, !=, <, <=, > or >=%s",
                   *scanner->at == '=' ? "; did you mean '=='?" : "");
}

/* A word in quotes goes to the tracker as it is, to test which ones a release accepts. */
static bool parse_scale(struct parser *parser, struct op *op) {
  static const char *const words[] = {"1", "B", "KB", "K", "MB", "M", "GB", "G", NULL};
  struct scanner *scanner = &parser->scanner;
  uint8_t index = 0;
  bool as_typed = !scan_at_end(scanner) && *scanner->at == '"';
  if (as_typed ? !scan_word(scanner, "scale", "") : !scan_choice(scanner, "scale", words, &index))
    return false;
  const char *word = as_typed ? scanner->word : words[index - index % 2];
  if (word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)])
    return scan_fail(scanner, scanner->word_start, "a scale has only letters and digits");
  op->text = add_text(parser->scenario, word);
  return true;
}

static bool parse_profile(struct scanner *scanner, const nmt_profile **profile) {
  const char *names[MOST_PROFILES + 1] = {0};
  list_profile_names(names);
  uint8_t index = 0;
  if (!scan_choice(scanner, "profile", names, &index)) return false;
  *profile = nmt_profile_at(index);
  return true;
}

static bool parse_change(struct scanner *scanner, const char *label, int64_t *change) {
  bool falls = !scan_accept(scanner, "+") && scan_accept(scanner, "-");
  uint64_t amount = 0;
  if (!scan_size(scanner, label, &amount)) return false;
  if (amount > INT64_MAX)
    return scan_fail(scanner, scanner->word_start, "%s does not fit in 63 bits", label);
  *change = falls ? -(int64_t)amount : (int64_t)amount;
  return true;
}

static bool parse_fails(struct scanner *scanner, struct op *op) {
#define STATUS_NAME(constant, name, meaning) name,
  static const char *const names[] = {NMT_STATUS_LIST(STATUS_NAME) NULL};
  uint8_t index = 0;
  if (!scan_choice(scanner, "error code", names + 1, &index)) return false;
  op->fails = (uint8_t)(index + 1);
  return true;
}

static bool parse_new_name(struct parser *parser) {
  if (!scan_name(&parser->scanner, "NAME")) return false;
  g_string_assign(parser->new_name, parser->scanner.word);
  parser->new_name_start = parser->scanner.word_start;
  return true;
}

static bool parse_object(struct parser *parser, const char *label, enum name_kind kind,
                         uint32_t *object) {
  if (!parse_used_name(parser, label, 1U << kind, &parser->used_name)) return false;
  *object = parser->used_name->object;
  return true;
}

static bool parse_text(struct parser *parser, const char *label, struct op *op) {
  if (!scan_word(&parser->scanner, label, "")) return false;
  op->text = add_text(parser->scenario, parser->scanner.word);
  return true;
}

static bool parse_value(struct parser *parser, const struct operand *operand, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  const struct verb_syntax *verb = &verbs[op->verb];
  op->has_bytes |= operand->type == OPERAND_BYTES;
  op->has_tag |= operand->type == OPERAND_TAG;
  op->has_site |= operand->type == OPERAND_SITE;
  void *field = (char *)op + operand->field;
  switch (operand->type) {
  case OPERAND_NEW_NAME:
  case OPERAND_NEW_MARK: return parse_new_name(parser);
  case OPERAND_OBJECT: return parse_object(parser, operand->label, verb->names, &op->object);
  case OPERAND_MARK: return parse_object(parser, operand->label, NAME_MARK, &op->mark);
  case OPERAND_ADDRESS:
  case OPERAND_IN_BLOCK:
  case OPERAND_POINTER: return parse_where(parser, operand, op);
  case OPERAND_BYTES: return scan_size(scanner, operand->label, &op->bytes);
  case OPERAND_NUMBER: return scan_size(scanner, operand->label, field);
  case OPERAND_CHANGE: return parse_change(scanner, operand->label, field);
  case OPERAND_PROFILE: return parse_profile(scanner, field);
  case OPERAND_TAG: return parse_tag(parser, false, &op->tag);
  case OPERAND_TAG_OR_TOTAL: return parse_tag(parser, true, &op->tag);
  case OPERAND_HIGH_TAG: return parse_tag(parser, false, &op->high_tag);
  case OPERAND_SITE: return parse_site_use(parser, op);
  case OPERAND_CHOICE: return scan_choice(scanner, operand->label, verb->choices, &op->choice);
  case OPERAND_TEXT: return parse_text(parser, operand->label, op);
  case OPERAND_WORDS: return parse_words(parser, op);
  case OPERAND_SCALE: return parse_scale(parser, op);
  case OPERAND_FIGURE: return parse_figure(parser, op);
  case OPERAND_COMPARISON: return parse_comparison(scanner, op);
  case OPERAND_FAILS: return parse_fails(scanner, op);
  }
  g_assert_not_reached();
}

static bool fail_with_usage(const struct scanner *scanner, const struct verb_syntax *verb,
                            const char *where, const char *problem, const struct operand *operand) {
  g_autofree char *usage = verb_usage(verb);
  return scan_fail(scanner, where, "%s%s%s; the form is: %s", problem,
                   operand ? operand->label : "", operand && is_key(operand) ? "=" : "", usage);
}

static bool fail_unknown_key(const struct scanner *scanner, const struct verb_syntax *verb) {
  struct suggestion suggestion = {.typed = scanner->word};
  for (const struct operand *operand = verb->operands; operand->label; operand++)
    if (is_key(operand)) suggestion_consider(&suggestion, operand->label);
  g_autofree char *usage = verb_usage(verb), *form = g_strconcat("the form is: ", usage, NULL);
  return scan_fail_unknown(scanner, "key", &suggestion, form);
}

/* The operand that the scanner stands before, or NULL with the error set. */
static const struct operand *next_operand(struct scanner *scanner, const struct verb_syntax *verb,
                                          const bool *given) {
  bool keyed = scan_key(scanner);
  for (size_t i = 0; verb->operands[i].label; i++) {
    const struct operand *operand = &verb->operands[i];
    if (is_key(operand) != keyed ||
        (keyed && g_ascii_strcasecmp(operand->label, scanner->word) != 0))
      continue;
    if (!given[i]) return operand;
    if (!keyed) continue;
    scan_fail(scanner, scanner->word_start, "%s= is given twice", operand->label);
    return NULL;
  }
  if (keyed)
    fail_unknown_key(scanner, verb);
  else
    fail_with_usage(scanner, verb, scanner->at, "too many operands", NULL);
  return NULL;
}

bool parse_operands(struct parser *parser, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  const struct verb_syntax *verb = &verbs[op->verb];
  bool given[MOST_OPERANDS] = {false};
  while (!scan_at_end(scanner)) {
    const struct operand *operand = next_operand(scanner, verb, given);
    if (!operand || !parse_value(parser, operand, op)) return false;
    given[operand - verb->operands] = true;
  }
  for (size_t i = 0; verb->operands[i].label; i++)
    if (!given[i] && !verb->operands[i].optional)
      return fail_with_usage(scanner, verb, scanner->at, "missing ", &verb->operands[i]);
  return true;
}
