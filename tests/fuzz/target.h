/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "support/text_file.h"

#include <stdint.h>

#define INPUT_NAME "input"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* As read_text_file would give it. */
static inline GString *input_text(const uint8_t *data, size_t size) {
  GString *text = g_string_new_len((const char *)data, (gssize)size);
  normalise_line_ends(text);
  return text;
}

static inline void require_named_line(const GError *error) {
  g_assert_nonnull(error);
  if (!g_str_has_prefix(error->message, INPUT_NAME ":"))
    g_error("the message does not name its place: %s", error->message);
}

#endif
