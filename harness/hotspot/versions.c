#include "hotspot/table.h"

char *jdk_version(const char *vm_release) {
  if (g_regex_match_simple("^25\\.\\d+-b\\d", vm_release, 0, 0)) {
    const char *update = vm_release + strlen("25.");
    return g_strdup_printf("8.0.%.*s", (int)strcspn(update, "-"), update);
  }
  if (!g_ascii_isdigit(*vm_release)) return NULL;
  size_t length = strspn(vm_release, G_CSET_DIGITS ".");
  /* Early-access builds differ only in their build number. */
  if (g_str_has_prefix(vm_release + length, "-ea+")) {
    length += strlen("-ea+");
    length += strspn(vm_release + length, G_CSET_DIGITS);
  }
  return g_strndup(vm_release, length);
}

const nmt_profile *nearest_profile(const char *version) {
  long feature = strtol(version, NULL, 10), least_distance = LONG_MAX;
  const nmt_profile *nearest = NULL, *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    long distance = labs(strtol(nmt_profile_build(profile), NULL, 10) - feature);
    if (distance > least_distance) continue;
    least_distance = distance;
    nearest = profile;
  }
  return nearest;
}

static bool is_before(const char *version, const char *limit) {
  return strverscmp(version, limit) < 0;
}

bool is_within(const char *version, const char *since, const char *before) {
  return (!since || !is_before(version, since)) && (!before || is_before(version, before));
}

/* The last profile that is not newer than the version, and the first that is not older. An update
 * that is later than its release's profile has that profile on both sides. */
static bool neighbours_have(const char *version, nmt_feature feature) {
  const nmt_profile *older = NULL, *newer = NULL, *profile = NULL;
  for (size_t i = 0; !newer && (profile = nmt_profile_at(i)); i++) {
    if (!is_before(version, nmt_profile_build(profile))) older = profile;
    if (nmt_profile_release(profile) >= strtoul(version, NULL, 10)) newer = profile;
  }
  return (!older || nmt_profile_has(older, feature)) && (!newer || nmt_profile_has(newer, feature));
}

bool is_needed(const struct need *need, const char *version) {
  if (!is_within(version, need->since, need->before)) return false;
  return !need->follows_feature || neighbours_have(version, need->feature);
}
