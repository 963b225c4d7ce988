#include "backends/hotspot/process/locate.h"
#include "commands/commands.h"
#include "compare/changes.h"
#include "compare/print.h"
#include "golden/golden.h"
#include "golden/selection.h"
#include "golden/verdict.h"
#include "support/output_file.h"

/* One side of the comparison. Goldens have no profile of their own. */
struct source {
  const nmt_profile *profile;
  struct jvm *jvm;
  const char *name;
};

struct job {
  struct source sources[SIDES];
  struct changes *changes;
  size_t broken; /* scenarios that stop early alike on both sides */
  bool bad_input;
};

static void job_clear(struct job *job) {
  for (enum side side = 0; side < SIDES; side++) jvm_close(job->sources[side].jvm);
  if (job->changes) changes_free(job->changes);
}
typedef struct job job_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_t, job_clear)

static bool source_open(struct source *source, const char *word, GError **error) {
  *source = (struct source){.profile = nmt_profile_find(word), .name = "golden"};
  if (source->profile) source->name = nmt_profile_name(source->profile);
  if (source->profile || g_ascii_strcasecmp(word, "golden") == 0) return true;
  if (!is_version(word) && !strchr(word, '/') && !g_file_test(word, G_FILE_TEST_EXISTS)) {
    g_autoptr(GError) unknown = NULL;
    profile_named(word, &unknown);
    return set_error(error, "%s; a side may also be 'golden' or the path of a JDK",
                     unknown->message);
  }
  source->jvm = jvm_open(word, &(struct jvm_options){.keeps_details = true}, error);
  if (!source->jvm) return false;
  source->profile = jvm_profile(source->jvm);
  source->name = jvm_label(source->jvm);
  return true;
}

/* The caller frees it. NULL if the side can show the scenario. */
static char *reason_to_omit(const struct scenario *scenario, const struct source *source,
                            const struct source *other) {
  if (scenario->is_hotspot_only && !source->jvm)
    return g_strdup("it is hotspot-only, so both sides must be JDKs");
  if (source->profile) return reason_to_skip(scenario, source->profile, source->jvm, false);
  if (!scenario->prints || scenario_uses_profile(scenario, other->profile)) return NULL;
  return g_strdup_printf("it has no golden for %s", nmt_profile_name(other->profile));
}

static void explain_stop(const struct source *source, const struct scenario *scenario,
                         const struct outcome *outcome) {
  g_autoptr(GString) failures = g_string_new(NULL);
  append_failures(failures, scenario, outcome);
  fprintf(stderr, "%s: not compared, as it stops early on %s:\n%s", scenario->path, source->name,
          failures->str);
}

/* NULL if the scenario or the machine is at fault. */
static struct outcome *replayed(struct job *job, const struct source *source,
                                const struct scenario *scenario) {
  g_autoptr(outcome_t) outcome = source->jvm ? jvm_replay(source->jvm, scenario)
                                             : replay_on_reference(scenario, source->profile, NULL);
  if (!outcome->bad_input) return g_steal_pointer(&outcome);
  explain_stop(source, scenario, outcome);
  changes_omit(job->changes, OMITTED_WHOLLY, scenario->path, "it could not be run");
  job->bad_input = true;
  return NULL;
}

/* A missing golden is empty, so that all it should hold shows as added. */
static void compare_with_golden(struct job *job, enum side golden_side, const struct source *source,
                                const struct scenario *scenario) {
  g_autofree char *path = path_in_force(scenario, GOLDEN, source->profile);
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) golden = scenario->prints ? golden_read(path, &error) : NULL;
  if (error) {
    job->bad_input = input_error(error);
    changes_omit(job->changes, OMITTED_WHOLLY, scenario->path, "its golden cannot be read");
    return;
  }
  if (!golden) golden = g_string_new(NULL);
  g_autoptr(outcome_t) outcome = replayed(job, source, scenario);
  if (outcome) changes_add_golden(job->changes, scenario, golden_side, golden, outcome);
}

static bool stops_unexpectedly(const struct source *source, const struct scenario *scenario,
                               const struct outcome *outcome) {
  return outcome->stopped && !outcome->lacks && outcome->failures->len > 0 &&
         !(source->jvm &&
           scenario_needs(scenario,
                          pin_kind(scenario, source->profile, jvm_has_asserts(source->jvm)),
                          source->profile));
}

/* A failed expect is no matter if both sides find the same. A stop is, as it hides the rest. */
static void compare_replays(struct job *job, const struct scenario *scenario) {
  const struct source *from = &job->sources[SIDE_OLD], *to = &job->sources[SIDE_NEW];
  g_autoptr(outcome_t) old = replayed(job, from, scenario);
  g_autoptr(outcome_t) new = old ? replayed(job, to, scenario) : NULL;
  if (!new || changes_add_outcomes(job->changes, scenario, old, new)) return;
  bool old_stops = stops_unexpectedly(from, scenario, old);
  if (!old_stops && !stops_unexpectedly(to, scenario, new)) return;
  explain_stop(old_stops ? from : to, scenario, old_stops ? old : new);
  job->broken++;
}

static void compare_scenario(struct job *job, const struct scenario *scenario) {
  const struct source *old = &job->sources[SIDE_OLD], *new = &job->sources[SIDE_NEW];
  g_autofree char *reason = reason_to_omit(scenario, old, new);
  if (!reason) reason = reason_to_omit(scenario, new, old);
  if (reason)
    changes_omit(job->changes, OMITTED_WHOLLY, scenario->path, reason);
  else if (!old->profile)
    compare_with_golden(job, SIDE_OLD, new, scenario);
  else if (!new->profile)
    compare_with_golden(job, SIDE_NEW, old, scenario);
  else
    compare_replays(job, scenario);
}

/* Of the category with this tag, or NULL if the side has none. */
static const char *title_on(const struct source *source, const char *name) {
  nmt_tag tag = NMT_TAG_NONE;
  bool is_known = nmt_tag_find(name, &tag);
  bool is_there = !source->jvm && is_known && nmt_profile_has_tag(source->profile, tag);
  for (const char *const *own = source->jvm ? jvm_tags(source->jvm) : NULL; own && *own; own++) {
    nmt_tag own_tag = NMT_TAG_NONE;
    is_there |= nmt_tag_find(*own, &own_tag) ? is_known && own_tag == tag : g_str_equal(*own, name);
  }
  return !is_there ? NULL : is_known ? nmt_profile_tag_title(source->profile, tag) : name;
}

static void note_tag(struct job *job, const char *name) {
  note_term(job->changes, TERM_CATEGORY, title_on(&job->sources[SIDE_OLD], name),
            title_on(&job->sources[SIDE_NEW], name));
}

/* No scenario runs on a side that lacks its tag, so no report would show these. */
static void note_tags(struct job *job) {
  if (!job->sources[SIDE_OLD].profile || !job->sources[SIDE_NEW].profile) return;
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) note_tag(job, nmt_tag_name(tag));
  for (enum side side = 0; side < SIDES; side++) {
    const struct jvm *jvm = job->sources[side].jvm;
    for (const char *const *name = jvm ? jvm_tags(jvm) : NULL; name && *name; name++)
      note_tag(job, *name);
  }
}

static enum exit_status conclude(const struct job *job, const char *html_path, bool as_json) {
  const char *const names[SIDES] = {job->sources[SIDE_OLD].name, job->sources[SIDE_NEW].name};
  changes_sort(job->changes);
  if (as_json)
    print_changes_as_json(job->changes, names);
  else if (!print_changes(job->changes, names) && !html_path)
    puts("--html FILE lists every scenario and every line.");
  if (html_path) {
    g_autoptr(GString) page = changes_as_html(job->changes, names);
    g_autoptr(GError) error = NULL;
    if (!write_output_file(html_path, page->str, page->len, &error))
      return usage_error("%s", error->message);
  }
  if (job->bad_input) return EXIT_BAD_INPUT;
  if (job->changes->groups->len + job->broken > 0) return EXIT_CHECK_FAILED;
  return job->changes->compared > 0 ? EXIT_PASSED : EXIT_ALL_SKIPPED;
}

enum exit_status command_compare(char **arguments) {
  g_autofree char *from = NULL, *to = NULL, *html_path = NULL;
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
      {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "The old side: a profile, a JDK or 'golden'",
       "X"},
      {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "The new side, likewise", "Y"},
      {"html", 0, 0, G_OPTION_ARG_FILENAME, &html_path, "Also write a page for a reviewer", "FILE"},
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print the changes as JSON", NULL},
      {0}};
  g_auto(GStrv) paths = parse_options(
      arguments, "[PATH...]",
      "Lists each distinct change between two sides once: categories and keywords first,\n"
      "then crashes, figures found and refusals, then the reports.\n"
      "'golden' stands for the goldens of the other side's profile.",
      entries);
  if (!paths) return EXIT_BAD_INPUT;
  if (!from || !to) return usage_error("give both --from and --to: a profile, a JDK or 'golden'");

  g_auto(job_t) job = {.changes = changes_new(html_path != NULL)};
  g_autoptr(GError) error = NULL;
  if (!source_open(&job.sources[SIDE_OLD], from, &error) ||
      !source_open(&job.sources[SIDE_NEW], to, &error))
    return input_error(error);
  if (!job.sources[SIDE_OLD].profile && !job.sources[SIDE_NEW].profile)
    return usage_error("only one side can be 'golden': the other says whose goldens are meant");
  /* Only now does the parser know the tags that a library has of its own. */
  g_autoptr(selection_t) selection = selection_load(paths);
  if (!selection) return EXIT_BAD_INPUT;
  for (guint i = 0; i < selection->scenarios->len; i++)
    compare_scenario(&job, selection->scenarios->pdata[i]);
  note_tags(&job);
  return conclude(&job, html_path, as_json);
}
