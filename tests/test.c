#include "test.h"

#include <stdlib.h>

enum { MOST_TESTS = 128, EXIT_ALL_SKIPPED = 77 };

size_t tests_finished;
static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;

static int set_up(void **state) {
  (void)state;
  if (before_each_test) before_each_test();
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  if (after_each_test) after_each_test();
  return 0;
}

void add_test(const char *name, CMUnitTestFunction function) {
  if (test_count == MOST_TESTS) abort();
  tests[test_count++] = (struct CMUnitTest){name, function, set_up, tear_down, NULL};
}

int main(void) {
  if (test_count == 0 || cmocka_run_group_tests(tests, NULL, NULL) != 0) return EXIT_FAILURE;
  return tests_finished > 0 ? EXIT_SUCCESS : EXIT_ALL_SKIPPED;
}
