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

static void print_as_log(const GPtrArray *readings) {
  g_autofree char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  print_json_lines(INPUT_NAME, readings, out, NULL);
  print_timeline(readings, out);
  fclose(out);
  g_assert_true(g_utf8_validate_len(text, length, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GString) text = input_text(data, size);
  g_autoptr(GError) error = NULL;
  /* A whole report is read the same with these, so they reach all that the reader does. */
  struct read_options options = {.partial = true, .all = size % 2};
  g_autoptr(GPtrArray) readings = read_reports(INPUT_NAME, text, options, &error);
  if (!readings) {
    require_named_line(error);
    return 0;
  }
  print_in_every_way(readings->pdata[0]);
  print_as_log(readings);
  return 0;
}
