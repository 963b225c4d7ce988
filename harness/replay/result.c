#include "replay/result.h"

#define PACKED_TYPE "(ayaua(uss)msbbu)"

static void clear_failure(void *item) {
  struct failure *failure = item;
  g_free(failure->kind);
  g_free(failure->message);
}

struct result *result_new(void) {
  struct result *result = g_new0(struct result, 1);
  result->transcript = g_string_new(NULL);
  result->section_ops = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  result->failures = g_array_new(FALSE, FALSE, sizeof(struct failure));
  g_array_set_clear_func(result->failures, clear_failure);
  return result;
}

void result_free(struct result *result) {
  if (!result) return;
  g_string_free(result->transcript, TRUE);
  g_array_unref(result->section_ops);
  g_array_unref(result->failures);
  g_free(result->lacks);
  g_free(result);
}

void result_add_failure(struct result *result, uint32_t op, const char *kind, const char *message) {
  struct failure failure = {op, g_strdup(kind), g_strchomp(g_utf8_make_valid(message, -1))};
  g_array_append_val(result->failures, failure);
}

void append_op_location(GString *text, const struct scenario *scenario, uint32_t op) {
  g_autofree char *source = op_source(scenario, scenario_op(scenario, op));
  g_string_append_printf(text, "%s:%u: %s\n", scenario->path, scenario_op(scenario, op)->line,
                         source);
}

void append_failures(GString *text, const struct scenario *scenario, const struct result *result) {
  for (size_t i = 0; i < result->failures->len; i++) {
    const struct failure *failure = &g_array_index(result->failures, struct failure, i);
    append_op_location(text, scenario, failure->op);
    g_auto(GStrv) lines = g_strsplit(failure->message, "\n", -1);
    for (char **line = lines; *line; line++) g_string_append_printf(text, "  %s\n", *line);
  }
}

GBytes *result_pack(const struct result *result) {
  GVariantBuilder failures;
  g_variant_builder_init(&failures, G_VARIANT_TYPE("a(uss)"));
  for (size_t i = 0; i < result->failures->len; i++) {
    const struct failure *failure = &g_array_index(result->failures, struct failure, i);
    g_variant_builder_add(&failures, "(uss)", failure->op, failure->kind, failure->message);
  }
  g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(
      "(@ay@aua(uss)msbbu)",
      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, result->transcript->str,
                                result->transcript->len, 1),
      g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, result->section_ops->data,
                                result->section_ops->len, sizeof(uint32_t)),
      &failures, result->lacks, result->stopped, result->bad_input, result->withheld));
  return g_variant_get_data_as_bytes(packed);
}

struct result *result_unpack(GBytes *bytes) {
  struct result *result = result_new();
  g_autoptr(GVariant) packed =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(PACKED_TYPE), bytes, TRUE));
  g_autoptr(GVariant) transcript = NULL, section_ops = NULL;
  g_autoptr(GVariantIter) failures = NULL;
  gboolean stopped = FALSE, bad_input = FALSE;
  g_variant_get(packed, "(@ay@aua(uss)msbbu)", &transcript, &section_ops, &failures, &result->lacks,
                &stopped, &bad_input, &result->withheld);
  result->stopped = stopped;
  result->bad_input = bad_input;
  g_string_append_len(result->transcript, g_variant_get_data(transcript),
                      (gssize)g_variant_get_size(transcript));
  g_array_append_vals(result->section_ops, g_variant_get_data(section_ops),
                      (guint)g_variant_n_children(section_ops));
  uint32_t op = 0;
  for (const char *kind = NULL, *message = NULL;
       g_variant_iter_next(failures, "(u&s&s)", &op, &kind, &message);)
    result_add_failure(result, op, kind, message);
  return result;
}
