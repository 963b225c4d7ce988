/* The names of statuses, tags and figures. */
#include "names.h"

#include "util.h"

#include <nmt/figure.h>
#include <nmt/profile.h>
#include <nmt/report.h>
#include <string.h>
#include <strings.h>

#define NAME_AND_TEXT(constant, name, text) {name, text},
#define NAME_ONLY(constant, name) name,

static const struct {
  const char *name, *text;
} statuses[] = {NMT_STATUS_LIST(NAME_AND_TEXT)}, tags[] = {NMT_TAG_LIST(NAME_AND_TEXT)};

const char *nmt_status_name(nmt_status status) {
  return (size_t)status < COUNT_OF(statuses) ? statuses[status].name : NULL;
}

const char *nmt_status_meaning(nmt_status status) {
  return (size_t)status < COUNT_OF(statuses) ? statuses[status].text : NULL;
}

const char *nmt_tag_name(nmt_tag tag) { return is_tag(tag) ? tags[tag].name : NULL; }

const char *nmti_tag_title(nmt_tag tag) { return is_tag(tag) ? tags[tag].text : NULL; }

static bool names_tag(const char *text, nmt_tag tag) {
  const char *name = tags[tag].name;
  if (strcasecmp(text, name) == 0 || strcasecmp(text, name + sizeof "mt" - 1) == 0) return true;
  for (size_t i = 0; nmt_profile_at(i); i++)
    if (strcasecmp(text, nmt_profile_tag_title(nmt_profile_at(i), tag)) == 0) return true;
  return false;
}

bool nmt_tag_find(const char *text, nmt_tag *tag) {
  for (nmt_tag candidate = 0; candidate < NMT_TAG_COUNT; candidate++) {
    if (!names_tag(text, candidate)) continue;
    *tag = candidate;
    return true;
  }
  return false;
}

void nmti_tag_by_title(const char *title, nmt_tag *tag) {
  for (size_t i = 0; nmt_profile_at(i); i++) {
    for (nmt_tag candidate = 0; candidate < NMT_TAG_COUNT; candidate++) {
      const char *known = nmt_profile_tag_title(nmt_profile_at(i), candidate);
      if (known[0] != title[0] || strcmp(known, title) != 0) continue;
      *tag = candidate;
      return;
    }
  }
}

const char *nmt_figure_name(nmt_figure figure) {
  static const char *const names[] = {NMT_FIGURE_LIST(NAME_ONLY)};
  return (size_t)figure < COUNT_OF(names) ? names[figure] : NULL;
}

const char *nmt_report_kind_name(nmt_report_kind kind) {
  static const char *const names[] = {"summary", "detail", "summary.diff", "detail.diff"};
  return (size_t)kind < COUNT_OF(names) ? names[kind] : NULL;
}
