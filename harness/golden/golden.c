#include "golden/golden.h"

#include "replay/outcome.h"
#include "support/paths.h"
#include "support/text_file.h"

#include <errno.h>
#include <sys/stat.h>

const char *const beside_suffixes[BESIDE_KINDS] = {".golden", ".xfail", ".xfail-debug"};

enum beside pin_kind(const struct scenario *scenario, const nmt_profile *profile,
                     bool has_asserts) {
  return has_asserts && xfail_reason(scenario, DEBUG_PIN, profile) ? DEBUG_PIN : PIN;
}

const char *xfail_reason(const struct scenario *scenario, enum beside kind,
                         const nmt_profile *profile) {
  return (kind == PIN ? scenario->xfail_reasons
                      : scenario->debug_xfail_reasons)[profile_index(profile)];
}

bool scenario_needs(const struct scenario *scenario, enum beside kind, const nmt_profile *profile) {
  return kind == GOLDEN ? scenario->prints && scenario_uses_profile(scenario, profile)
                        : xfail_reason(scenario, kind, profile) != NULL;
}

char *own_path(const struct scenario *scenario, enum beside kind, const nmt_profile *profile) {
  g_autofree char *stem = without_suffix(scenario->path, SCENARIO_SUFFIX);
  return g_strdup_printf("%s.%s%s", stem, nmt_profile_name(profile), beside_suffixes[kind]);
}

char *path_in_force(const struct scenario *scenario, enum beside kind, const nmt_profile *profile) {
  for (size_t i = profile_index(profile) + 1; scenario_needs(scenario, kind, profile) && i-- > 0;) {
    g_autofree char *path = own_path(scenario, kind, nmt_profile_at(i));
    if (scenario_needs(scenario, kind, nmt_profile_at(i)) && is_stored(path))
      return g_steal_pointer(&path);
  }
  return own_path(scenario, kind, profile);
}

bool is_stored(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 || (errno != ENOENT && errno != ENAMETOOLONG);
}

static bool ends_in_offset(const char *start, const char *end) {
  const char *digits = end;
  while (digits > start && g_ascii_isxdigit(digits[-1])) digits--;
  return digits < end && digits - start >= 3 && memcmp(digits - 3, "+0x", 3) == 0;
}

/* Release 1.1 printed a frame that has an offset of its own as "f+0x86+0x0". */
static void drop_second_offsets(GString *text) {
  static const char zero[] = "+0x0";
  char *to = text->str;
  for (const char *from = text->str; *from;) {
    if (*from == '+' && strncmp(from, zero, strlen(zero)) == 0 &&
        !g_ascii_isxdigit(from[strlen(zero)]) && ends_in_offset(text->str, to))
      from += strlen(zero);
    else
      *to++ = *from++;
  }
  g_string_truncate(text, (gsize)(to - text->str));
}

GString *golden_read(const char *path, GError **error) {
  struct stat status;
  if (!is_stored(path)) return NULL;
  if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
    set_error(error, "%s: a golden cannot be a FIFO", path);
    return NULL;
  }
  /* Twice the limit leaves room for CRLF. */
  g_autoptr(GString) text = read_text_file(path, (size_t)2 * MOST_TRANSCRIPT_MEGABYTES, error);
  /* UTF-16 has zero bytes. Other bytes may be a report's own, where it cuts a name short. */
  if (text && strlen(text->str) < text->len && !require_utf8(path, text, error)) return NULL;
  if (text) drop_second_offsets(text);
  return g_steal_pointer(&text);
}
