#include <nmt/cmocka.h>
#include <string.h>

static void commits_of_any_size_add_up(void **state) {
  (void)state;
  scn_script *script = scn_script_new();
  scn_add(script, "reserve heap 4G tag=mtTest");
  size_t total = 0;
  for (size_t bytes = 4096; bytes <= (size_t)1 << 31; bytes *= 2) {
    scn_add(script, "commit heap+%zu %zu", bytes, bytes);
    total += bytes;
    scn_add(script, "expect mtTest.mmap.committed == %zu", total);
  }
  scn_add(script, "report detail");
  assert_scn_passes(script);

  scn_add(script, "uncommit heap 2G");
  assert_int_equal(scn_figure(script, "mtTest.mmap.committed"), (size_t)1 << 31);
  assert_non_null(strstr(scn_report(script, "summary scale=GB"), "committed=2GB"));
  scn_script_free(script);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(commits_of_any_size_add_up)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
