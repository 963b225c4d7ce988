/* Any text is refused with its place, or can be printed in every way that scn read offers. */
#include "reader/output.h"
#include "target.h"

#include <jansson.h>

static void print_in_every_way(const struct reading *reading) {
  g_autofree char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (print_report_json(INPUT_NAME, reading, out, NULL)) {
    fflush(out);
    json_t *parsed = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
    g_assert_nonnull(parsed);
    json_decref(parsed);
  }
  print_report_table(reading, out); /* which renders it under every profile */
  fclose(out);
  g_assert_true(g_utf8_validate_len(text, length, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GString) text = input_text(data, size);
  g_autoptr(GError) error = NULL;
  g_autoptr(reading_t) reading = read_report(INPUT_NAME, text, &error);
  if (reading)
    print_in_every_way(reading);
  else
    require_named_line(error);
  return 0;
}
