/* Blessing what a real library does: the pins of xfails, and baselines. */
#include "commands/blessing.h"
#include "compare/outcomes.h"
#include "compare/print.h"
#include "golden/verdict.h"
#include "replay/outcome_text.h"

#include <errno.h>

/* The text to store, or NULL after a refusal. What differs between two runs would make no gate. */
static GString *stable_text(struct blessing *blessing, struct jvm *jvm,
                            const struct scenario *scenario, const struct outcome *outcome) {
  g_autoptr(outcome_t) again = outcome->bad_input ? NULL : jvm_replay(jvm, scenario);
  if (!again || again->bad_input) {
    refuse_scenario(blessing, scenario, jvm_label(jvm), NOT_RUN_REASON, again ? again : outcome);
    return NULL;
  }
  if (!outcomes_differ(outcome, again, WHOLE_OUTCOME)) return outcome_print(outcome, WHOLE_OUTCOME);
  refuse_scenario(blessing, scenario, jvm_label(jvm), "two runs had different outcomes", NULL);
  return NULL;
}

static void pin_scenario(struct blessing *blessing, struct jvm *jvm,
                         const struct scenario *scenario) {
  g_auto(verdict_t) verdict = {scenario, jvm_profile(jvm), jvm, .on_its_own = true};
  verdict_reach(&verdict);
  if (verdict.judgement != FAILED) {
    g_autofree char *is_right = g_strconcat("marked xfail, but ", what_is_right(scenario), NULL);
    refuse_scenario(blessing, scenario, jvm_label(jvm), verdict.reason ? verdict.reason : is_right,
                    NULL);
    return;
  }
  if (!verdict.real || (verdict.reference && verdict.reference->failures->len > 0)) {
    refuse_scenario(blessing, scenario, nmt_profile_name(verdict.profile), NULL, verdict.reference);
    return;
  }
  g_autoptr(GString) text = stable_text(blessing, jvm, scenario, verdict.real);
  if (!text) return;
  GString *texts[MOST_PROFILES] = {0};
  texts[profile_index(verdict.profile)] = text;
  size_t changed = blessing->written + blessing->removed;
  bless_beside(blessing, scenario, PIN, texts);
  if (blessing->written + blessing->removed == changed) return;
  append_verdict_details(g_string_truncate(text, 0), &verdict, true);
  puts(text->str);
}

void bless_pins(struct blessing *blessing, const struct libraries *libraries) {
  for (guint i = 0; i < libraries->jvms->len; i++) {
    struct jvm *jvm = libraries->jvms->pdata[i];
    const nmt_profile *profile = jvm_profile(jvm);
    const char *label = jvm_label(jvm);
    if (strtoul(label + strcspn(label, G_CSET_DIGITS), NULL, 10) != nmt_profile_release(profile)) {
      blessing->bad_input = usage_error(
          "%s has no profile, so it has no xfails to pin; store its outcomes with --baseline DIR",
          label);
      continue;
    }
    for (guint j = 0; j < libraries->selection->scenarios->len; j++) {
      const struct scenario *scenario = libraries->selection->scenarios->pdata[j];
      if (scenario->xfail_reasons[profile_index(profile)]) pin_scenario(blessing, jvm, scenario);
    }
  }
}

static void store_outcome(struct blessing *blessing, const char *path, const GString *text) {
  g_autofree char *folder = g_path_get_dirname(path);
  if (g_mkdir_with_parents(folder, 0777) == 0) {
    bless_file(blessing, path, text);
    return;
  }
  blessing->refused++;
  blessing->bad_input = usage_error("cannot make the folder %s: %s", folder, g_strerror(errno));
}

void bless_baseline(struct blessing *blessing, const struct libraries *libraries) {
  struct jvm *jvm = libraries->jvms->pdata[0];
  g_autoptr(changes_t) changes = changes_new(false);
  blessing->is_quiet = !g_file_test(libraries->baseline_folder, G_FILE_TEST_EXISTS);
  for (guint i = 0; i < libraries->selection->scenarios->len && !blessing->bad_input; i++) {
    const struct scenario *scenario = libraries->selection->scenarios->pdata[i];
    g_autofree char *skip_reason = reason_to_skip(scenario, jvm_profile(jvm), jvm, true);
    if (skip_reason) continue;
    g_autoptr(outcome_t) real = jvm_replay(jvm, scenario);
    g_autoptr(GString) text = stable_text(blessing, jvm, scenario, real);
    if (!text) continue;
    g_autofree char *path = baseline_path(libraries->baseline, scenario);
    store_outcome(blessing, path, text);

    g_autofree char *no_reference = reason_to_skip(scenario, jvm_profile(jvm), NULL, false);
    if (no_reference) {
      g_autoptr(GString) failures = g_string_new(NULL);
      append_failures(failures, scenario, real);
      printf("%s is stored with no reference to compare it with\n%s", scenario->path,
             failures->str);
      continue;
    }
    g_autoptr(outcome_t) reference = replay_on_reference(scenario, jvm_profile(jvm), NULL);
    changes_add_outcomes(changes, scenario, reference, real);
  }
  if (changes->compared == 0) return;
  changes_sort(changes);
  g_autofree char *reference =
      g_strconcat("the reference, as ", nmt_profile_name(jvm_profile(jvm)), NULL);
  print_changes(changes, (const char *const[]){reference, jvm_label(jvm)});
}
