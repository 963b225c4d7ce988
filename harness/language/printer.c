#include "language/printer.h"

#include "language/verbs.h"

#include <inttypes.h>

static void append_size(GString *text, uint64_t bytes) {
  g_autofree char *size = size_text(bytes);
  g_string_append(text, size);
}

static void append_signed(GString *text, bool is_negative, uint64_t twos_complement) {
  g_string_append_c(text, is_negative ? '-' : '+');
  append_size(text, is_negative ? -twos_complement : twos_complement);
}

static void append_word(GString *text, const char *word, bool in_quotes) {
  const char *quote = in_quotes || strpbrk(word, " \t\f#=") ? "\"" : "";
  g_string_append_printf(text, "%s%s%s", quote, word, quote);
}

static void append_where(GString *text, const struct op *op, const struct op_words *words) {
  /* An aligned reservation was asked for at the address before its rounding. */
  uint64_t address = op->address - (op->verb == VERB_RESERVE ? op->rounding : 0);
  if (op->object) {
    g_string_append(text, words->name);
    if (address != 0) append_signed(text, (int64_t)address < 0, address);
  } else if (words->region) {
    g_string_append(text, words->region);
    if (address != words->region_address)
      append_signed(text, address < words->region_address, address - words->region_address);
  } else {
    g_string_append_printf(text, "0x%" PRIx64, address);
  }
}

static const char *tag_word(const char *given, int tag) {
  return given ? given : tag == NMT_TAG_TOTAL ? "total" : nmt_tag_name(tag);
}

static bool is_given(const struct operand *operand, const struct op *op,
                     const struct op_words *words) {
  const void *field = (const char *)op + operand->field;
  switch (operand->type) {
  case OPERAND_NEW_MARK: return words->mark;
  case OPERAND_ADDRESS: return op->has_address;
  case OPERAND_BYTES: return op->has_bytes;
  case OPERAND_NUMBER:
  case OPERAND_CHANGE: return *(const uint64_t *)field != 0;
  case OPERAND_PROFILE: return *(const nmt_profile *const *)field;
  case OPERAND_TAG: return op->has_tag;
  case OPERAND_SITE: return words->site;
  case OPERAND_CHOICE: return !is_key(operand) || op->choice != 0;
  case OPERAND_TEXT:
  case OPERAND_WORDS:
  case OPERAND_SCALE: return words->text;
  case OPERAND_FAILS: return op->fails;
  case OPERAND_NEW_NAME:
  case OPERAND_OBJECT:
  case OPERAND_MARK:
  case OPERAND_IN_BLOCK:
  case OPERAND_POINTER:
  case OPERAND_TAG_OR_TOTAL:
  case OPERAND_HIGH_TAG:
  case OPERAND_FIGURE:
  case OPERAND_COMPARISON: break;
  }
  return true;
}

static void append_operand(GString *text, const struct operand *operand, const struct op *op,
                           const struct op_words *words) {
  static const char *const plain_scales[] = {"1", "KB", "MB", "GB", NULL};
  const void *field = (const char *)op + operand->field;
  switch (operand->type) {
  case OPERAND_NEW_NAME:
  case OPERAND_OBJECT: g_string_append(text, words->name); break;
  case OPERAND_NEW_MARK:
  case OPERAND_MARK: g_string_append(text, words->mark); break;
  case OPERAND_ADDRESS:
  case OPERAND_IN_BLOCK:
  case OPERAND_POINTER: append_where(text, op, words); break;
  case OPERAND_BYTES: append_size(text, op->bytes); break;
  case OPERAND_NUMBER: append_size(text, *(const uint64_t *)field); break;
  case OPERAND_CHANGE:
    append_signed(text, *(const int64_t *)field < 0, *(const uint64_t *)field);
    break;
  case OPERAND_PROFILE:
    g_string_append(text, nmt_profile_name(*(const nmt_profile *const *)field));
    break;
  case OPERAND_TAG:
  case OPERAND_TAG_OR_TOTAL: g_string_append(text, tag_word(words->tag, op->tag)); break;
  case OPERAND_HIGH_TAG: g_string_append(text, tag_word(words->high_tag, op->high_tag)); break;
  case OPERAND_SITE: append_word(text, words->site, false); break;
  case OPERAND_CHOICE: g_string_append(text, verbs[op->verb].choices[op->choice]); break;
  case OPERAND_TEXT: append_word(text, words->text, false); break;
  case OPERAND_WORDS: g_string_append(text, words->text); break;
  case OPERAND_SCALE:
    append_word(text, words->text, !g_strv_contains(plain_scales, words->text));
    break;
  case OPERAND_FIGURE:
    g_string_append_printf(text, "%s.%s", tag_word(words->tag, op->tag), op_figure_name(op));
    break;
  case OPERAND_COMPARISON: g_string_append(text, comparison_signs[op->choice]); break;
  case OPERAND_FAILS: g_string_append(text, nmt_status_name(op->fails)); break;
  }
}

void append_op(GString *text, const struct op *op, const struct op_words *words) {
  g_string_append(text, verbs[op->verb].word);
  for (const struct operand *operand = verbs[op->verb].operands; operand->label; operand++) {
    if (operand->optional && !is_given(operand, op, words)) continue;
    g_string_append_c(text, ' ');
    if (is_key(operand)) g_string_append_c(g_string_append(text, operand->label), '=');
    append_operand(text, operand, op, words);
  }
}

void append_scenario_op(GString *text, const struct scenario *scenario, const struct op *op) {
  char **names = (char **)scenario->object_names->pdata;
  struct op_words words = {
      .name = op->object ? names[op->object] : op_text(scenario, op),
      .site = scenario->site_names->pdata[op->site],
      .text = op_text(scenario, op),
      .tag = scenario_tag_name(scenario, op->tag),
      .high_tag = scenario_tag_name(scenario, op->high_tag),
  };
  if (op->object) {
    words.mark = names[op->mark];
  } else {
    words.region = scenario->texts->pdata[op->region];
    words.region_address = g_array_index(scenario->region_addresses, uint64_t, op->region);
  }
  append_op(text, op, &words);
}
