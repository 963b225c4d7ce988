/* Any text is refused with its place, or gives operations whose lines can be quoted. */
#include "language/scenario.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(scenario_t) scenario = scenario_parse(INPUT_NAME, input_text(data, size), &error);
  if (!scenario) require_named_line(error);
  for (size_t i = 0; scenario && i < scenario->ops->len; i++) {
    g_autofree char *line = op_source(scenario, scenario_op(scenario, i));
    g_assert_true(g_utf8_validate(line, -1, NULL));
  }
  return 0;
}
