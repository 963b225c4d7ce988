/* A report's way through `scn read --profile`. */
#include "backends/reference/reference_calls.h"
#include "reader/reader.h"
#include "support/string_sink.h"

#define NOT_WHOLE "scn read does not take it whole: "

char *reread_report(GString *text, const nmt_profile *profile) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) copy = g_string_new_len(text->str, (gssize)text->len);
  g_autoptr(reading_t) reading = read_report("the report", copy, &error);
  if (!reading) return g_strconcat(NOT_WHOLE, error->message, NULL);
  if (reading->notes->len > 0) return g_strconcat(NOT_WHOLE, reading->notes->pdata[0], NULL);
  nmt_report_render(reading->report, profile, string_sink(g_string_truncate(text, 0)));
  return NULL;
}
