#include "fuzz/op_text.h"

#include "language/verbs.h"

#include <inttypes.h>

void start_scenario_text(struct op_writer *writer, const nmt_profile *profile, nmt_level level) {
  writer->text = g_string_new(NULL);
  g_string_printf(writer->text,
                  "profiles %s\n%ssite deep inner middle outer main\nsite beside inner 0x100\n",
                  nmt_profile_name(profile), level == NMT_LEVEL_SUMMARY ? "level summary\n" : "");
}

static void write_size(GString *text, uint64_t bytes) {
  g_autofree char *size = size_text(bytes);
  g_string_append(text, size);
}

static void write_offset(GString *text, uint64_t offset) {
  if (offset == 0) return;
  g_string_append_c(text, (int64_t)offset < 0 ? '-' : '+');
  write_size(text, (int64_t)offset < 0 ? -offset : offset);
}

static void write_object(GString *text, const struct op *op) {
  const char *stem = op->verb <= VERB_FILE_FREE                                 ? "file"
                     : op->verb >= VERB_ARENA && op->verb <= VERB_ARENA_DESTROY ? "arena"
                                                                                : "block";
  g_string_append_printf(text, "%s%u", stem, op->object);
}

static void write_where(struct op_writer *writer, const struct model *model, const struct op *op,
                        bool by_name) {
  uint64_t page = (op->address - MODEL_BASE) / model->page_bytes;
  if (op->object) {
    write_object(writer->text, op);
    write_offset(writer->text, op->address);
  } else if (by_name && page < MODEL_PAGES && writer->region_names[page].number) {
    g_string_append_printf(writer->text, "region%u", writer->region_names[page].number);
    write_offset(writer->text, op->address - writer->region_names[page].address);
  } else {
    g_string_append_printf(writer->text, "0x%" PRIx64, op->address);
  }
}

static void name_region(struct op_writer *writer, const struct model *model, const struct op *op) {
  struct span_of_pages span;
  pages_of_op(model, op, &span);
  g_string_append_printf(writer->text, "region%u", ++writer->region_count);
  for (size_t page = span.first; page < span.end; page++) {
    writer->region_names[page].number = writer->region_count;
    writer->region_names[page].address = op->address;
  }
}

static bool is_left_out(const struct operand *operand, const struct op *op) {
  switch (operand->type) {
  case OPERAND_BYTES: return !op->has_bytes;
  case OPERAND_NEW_MARK:
  case OPERAND_TAG: return op->verb == VERB_REALLOC;
  case OPERAND_EXTRA: return op->verb == VERB_RESERVE; /* the model knows no align= */
  case OPERAND_SITE: return op->site == 0;
  case OPERAND_SCALE: return op->text == SCALE_DEFAULT;
  case OPERAND_CHOICE: return is_key(operand) && op->choice == 0;
  case OPERAND_FAILS: return !op->fails;
  case OPERAND_TEXT:
  case OPERAND_PROFILE:
  case OPERAND_SECOND_PROFILE: return true;
  default: return false;
  }
}

static void write_operand(struct op_writer *writer, const struct model *model, const struct op *op,
                          const struct operand *operand) {
  static const char *const sites[WRITER_SITES] = {NULL,   "first",  "second",
                                                  "deep", "beside", "0x2ff"};
  static const char *const scales[] = {NULL, "1", "MB", "GB"};
  GString *text = writer->text;
  switch (operand->type) {
  case OPERAND_NEW_NAME:
  case OPERAND_OBJECT:
    if (op->object)
      write_object(text, op);
    else
      name_region(writer, model, op);
    break;
  case OPERAND_NEW_MARK:
  case OPERAND_MARK: g_string_append_printf(text, "mark%u", op->object); break;
  case OPERAND_OFFSET: write_size(text, op->address); break;
  case OPERAND_BYTES: write_size(text, op->bytes); break;
  case OPERAND_EXTRA:
  case OPERAND_SECOND_EXTRA:
    write_size(text, op->extra[operand->type == OPERAND_SECOND_EXTRA]);
    break;
  case OPERAND_TAG:
  case OPERAND_TAG_OR_TOTAL:
    g_string_append(text, op->tag == NMT_TAG_TOTAL ? "total" : nmt_tag_name(op->tag));
    break;
  case OPERAND_HIGH_TAG: g_string_append(text, nmt_tag_name(op->high_tag)); break;
  case OPERAND_SITE: g_string_append(text, sites[op->site]); break;
  case OPERAND_CHOICE: g_string_append(text, verbs[op->verb].choices[op->choice]); break;
  case OPERAND_SCALE: g_string_append(text, scales[op->text]); break;
  case OPERAND_FAILS: g_string_append(text, nmt_status_name(op->fails)); break;
  default: write_where(writer, model, op, !is_key(operand));
  }
}

void write_op(struct op_writer *writer, const struct model *model, const struct op *op) {
  g_string_append(writer->text, verbs[op->verb].word);
  for (const struct operand *operand = verbs[op->verb].operands; operand->label; operand++) {
    if (is_left_out(operand, op)) continue;
    g_string_append_c(writer->text, ' ');
    if (is_key(operand)) g_string_append_c(g_string_append(writer->text, operand->label), '=');
    write_operand(writer, model, op, operand);
  }
  g_string_append_c(writer->text, '\n');
}
