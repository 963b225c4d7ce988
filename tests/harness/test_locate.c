#include "hotspot/build.h"
#include "language/scenario.h"
#include "test.h"

static void assert_release(const char *vm_release, const char *version, const char *profile) {
  g_autofree char *found = jdk_version(vm_release);
  assert_string_equal(found, version);
  assert_string_equal(nmt_profile_name(nearest_profile(found)), profile);
}

TEST(jdk_8_calls_itself_hotspot_25) {
  assert_release("25.472-b08", "8.0.472", "jdk8");
  assert_release("25+36-LTS", "25", "jdk25");
  assert_release("25.0.2+10", "25.0.2", "jdk25");
  assert_release("25-internal-adhoc.me.jdk", "25", "jdk25");
}

TEST(other_releases_take_the_nearest_profile_and_ties_the_newer) {
  assert_release("9.0.4+11", "9.0.4", "jdk8");
  assert_release("22.0.2+9", "22.0.2", "jdk21");
  assert_release("23+37", "23", "jdk25");
  assert_release("28-ea+18-1-Debian", "28-ea+18", "jdk28");
  const char *names[MOST_PROFILES];
  assert_release("99-internal-adhoc.me.jdk", "99", names[list_profile_names(names) - 1]);
  assert_null(jdk_version("unknown"));
}
