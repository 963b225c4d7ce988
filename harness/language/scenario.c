#include "language/scenario.h"

#include "support/text_file.h"

static const uintptr_t FIRST_FRAME_ADDRESS = 0x00001f0000000010;
enum { FRAME_SPACING = 0x10 };

struct scenario *scenario_load(const char *path, GError **error) {
  GString *source = read_text_file(path, MOST_SCENARIO_MEGABYTES, error);
  return source ? scenario_parse(path, source, error) : NULL;
}

void scenario_free(struct scenario *scenario) {
  if (!scenario) return;
  for (size_t i = 0; i < MOST_PROFILES; i++) {
    g_free(scenario->skip_reasons[i]);
    g_free(scenario->xfail_reasons[i]);
    g_free(scenario->debug_xfail_reasons[i]);
  }
  g_array_unref(scenario->ops);
  g_array_unref(scenario->line_runs);
  g_array_unref(scenario->sites);
  g_ptr_array_unref(scenario->named_frames);
  g_ptr_array_unref(scenario->site_names);
  g_ptr_array_unref(scenario->texts);
  g_array_unref(scenario->region_addresses);
  g_ptr_array_unref(scenario->object_names);
  g_ptr_array_unref(scenario->own_tags);
  if (scenario->source) g_string_free(scenario->source, TRUE);
  g_free(scenario->path);
  g_free(scenario);
}

const char *scenario_tag_name(const struct scenario *scenario, int tag) {
  if (tag == NMT_TAG_TOTAL) return "total";
  return tag < NMT_TAG_COUNT ? nmt_tag_name(tag) : scenario->own_tags->pdata[tag - NMT_TAG_COUNT];
}

size_t list_profile_names(const char *names[MOST_PROFILES]) {
  size_t count = 0;
  for (; nmt_profile_at(count); count++) names[count] = nmt_profile_name(nmt_profile_at(count));
  return count;
}

size_t profile_index(const nmt_profile *profile) {
  size_t index = 0;
  while (nmt_profile_at(index) != profile) index++;
  return index;
}

bool scenario_uses_profile(const struct scenario *scenario, const nmt_profile *profile) {
  size_t index = profile_index(profile);
  return (scenario->profiles >> index & 1) && !scenario->skip_reasons[index] &&
         scenario->own_tags->len == 0 && !scenario->is_hotspot_only;
}

const struct op *scenario_foreign_tag(const struct scenario *scenario, const nmt_profile *profile,
                                      nmt_tag *tag) {
  for (*tag = 0; *tag < NMT_TAG_COUNT; (*tag)++)
    if (scenario->first_use_of_tag[*tag] && !nmt_profile_has_tag(profile, *tag))
      return scenario_op(scenario, scenario->first_use_of_tag[*tag] - 1);
  return NULL;
}

char *scenario_skip_reason(const struct scenario *scenario, const nmt_profile *profile) {
  const char *stated = scenario->skip_reasons[profile_index(profile)];
  if (!stated && scenario->own_tags->len > 0)
    return g_strdup_printf("no profile has the tag %s; it runs with --jvm and --baseline",
                           (char *)scenario->own_tags->pdata[0]);
  nmt_tag tag = NMT_TAG_NONE;
  if (stated || !scenario_foreign_tag(scenario, profile, &tag)) return g_strdup(stated);
  return g_strdup_printf("%s has no tag %s", nmt_profile_name(profile), nmt_tag_name(tag));
}

uintptr_t named_frame_address(size_t frame_number) {
  return FIRST_FRAME_ADDRESS + frame_number * FRAME_SPACING;
}

const struct named_frame *scenario_frame(const struct scenario *scenario, uintptr_t address) {
  size_t number = (address - FIRST_FRAME_ADDRESS) / FRAME_SPACING;
  bool is_named = number < scenario->named_frames->len && address == named_frame_address(number);
  return is_named ? g_ptr_array_index(scenario->named_frames, number) : NULL;
}

bool site_has_bare_address(const struct scenario *scenario, uint32_t site) {
  uintptr_t innermost = g_array_index(scenario->sites, nmt_stack, site).frames[0];
  return innermost != 0 && !scenario_frame(scenario, innermost);
}
