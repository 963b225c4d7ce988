/* Blessing what a real library does: the pins of xfails, and baselines. */
#include "commands/blessing.h"
#include "compare/print.h"
#include "golden/verdict.h"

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

/* A debug build may write an xfail's first pin, but must not change what product builds go by. */
static bool would_change_product_pin(const struct verdict *verdict, const GString *text) {
  g_autofree char *path = path_in_force(verdict->scenario, PIN, verdict->profile);
  g_autoptr(GString) pinned = golden_read(path, NULL);
  return jvm_has_asserts(verdict->jvm) && pinned && !g_string_equal(pinned, text);
}

static void pin_scenario(struct blessing *blessing, struct jvm *jvm,
                         const struct scenario *scenario) {
  enum beside kind = pin_kind(scenario, jvm_profile(jvm), jvm_has_asserts(jvm));
  if (!scenario_needs(scenario, kind, jvm_profile(jvm))) return;
  g_auto(verdict_t) verdict = {scenario, jvm_profile(jvm), jvm, .on_its_own = true};
  verdict_reach(&verdict);
  if (verdict.judgement == SKIPPED) {
    printf("skipped %s [%s]: %s\n", scenario->path, jvm_label(jvm), verdict.reason);
    return;
  }
  if (verdict.judgement != FAILED) {
    g_autofree char *is_right = g_strconcat("marked xfail, but ", what_is_right(scenario), NULL);
    refuse_scenario(blessing, scenario, jvm_label(jvm), is_right, NULL);
    return;
  }
  if (!verdict.real || (verdict.reference && verdict.reference->failures->len > 0)) {
    refuse_scenario(blessing, scenario, nmt_profile_name(verdict.profile), NULL, verdict.reference);
    return;
  }
  g_autoptr(GString) text = stable_text(blessing, jvm, scenario, verdict.real);
  if (!text) return;
  if (kind == PIN && would_change_product_pin(&verdict, text)) {
    refuse_scenario(blessing, scenario, jvm_label(jvm),
                    "product builds go by this pin; add an xfail-debug line, or delete the pin",
                    NULL);
    return;
  }
  GString *texts[MOST_PROFILES] = {0};
  texts[profile_index(verdict.profile)] = text;
  size_t changed = blessing->written + blessing->removed;
  bless_beside(blessing, scenario, kind, texts);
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
    for (guint j = 0; j < libraries->selection->scenarios->len; j++)
      pin_scenario(blessing, jvm, libraries->selection->scenarios->pdata[j]);
  }
}

static void store_outcome(struct blessing *blessing, struct baseline *baseline,
                          const struct scenario *scenario, const GString *text) {
  g_autoptr(GError) error = NULL;
  if (!baseline_claim(baseline, scenario, &error)) {
    refuse_file(blessing, error);
    return;
  }
  g_autofree char *path = baseline_path(baseline, scenario);
  g_autofree char *old_path = baseline_follow_move(baseline, scenario, text);
  if (old_path) printf("moved %s to %s\n", old_path, path);
  bless_file(blessing, path, text);
}

static bool fails_alike(const struct outcome *reference, const struct outcome *real) {
  for (guint i = 0; i < real->failures->len; i++)
    for (guint j = 0; j < reference->failures->len; j++)
      if (g_array_index(real->failures, struct failure, i).op ==
          g_array_index(reference->failures, struct failure, j).op)
        return true;
  return false;
}

/* A failure that no comparison with the reference would show goes to `unseen`. */
static void review_outcome(struct changes *changes, GString *unseen, const struct jvm *jvm,
                           const struct scenario *scenario, const struct outcome *real) {
  g_autofree char *no_reference = reason_to_skip(scenario, jvm_profile(jvm), NULL, false);
  g_autoptr(outcome_t) reference =
      no_reference ? NULL : replay_on_reference(scenario, jvm_profile(jvm), NULL);
  if (reference ? fails_alike(reference, real) : real->failures->len > 0)
    append_failures(unseen, scenario, real);
  if (reference)
    changes_add_outcomes(changes, scenario, reference, real);
  else
    changes_omit(changes, OMITTED_WHOLLY, scenario->path,
                 "it is stored with no reference to compare it with");
}

void bless_baseline(struct blessing *blessing, const struct libraries *libraries) {
  struct jvm *jvm = libraries->jvms->pdata[0];
  g_autoptr(changes_t) changes = changes_new(false);
  g_autoptr(GString) unseen = g_string_new(NULL);
  size_t crashes = 0;
  blessing->is_quiet = !g_file_test(libraries->baseline_folder, G_FILE_TEST_EXISTS);
  for (guint i = 0; i < libraries->selection->scenarios->len && !blessing->bad_input; i++) {
    const struct scenario *scenario = libraries->selection->scenarios->pdata[i];
    g_autofree char *skip_reason = reason_to_skip(scenario, jvm_profile(jvm), jvm, true);
    if (skip_reason) continue;
    g_autoptr(outcome_t) real = jvm_replay(jvm, scenario);
    g_autoptr(GString) text = stable_text(blessing, jvm, scenario, real);
    if (!text) continue;
    store_outcome(blessing, libraries->baseline, scenario, text);
    review_outcome(changes, unseen, jvm, scenario, real);
    crashes += real->crashed;
  }
  baseline_add_orphans(libraries->baseline, libraries->selection);
  if (unseen->len > 0)
    printf("These checks fail on %s, and the reference fails them too or cannot run them.\n"
           "They are stored as they are, so the gate will pass them:\n%s\n",
           jvm_label(jvm), unseen->str);
  changes_sort(changes);
  g_autofree char *reference =
      g_strconcat("the reference, as ", nmt_profile_name(jvm_profile(jvm)), NULL);
  if (changes->compared > 0)
    print_changes(changes, (const char *const[]){reference, jvm_label(jvm)});
  if (crashes > 0)
    printf("Stored with a crash or a hang: %zu outcome%s\n", crashes, plural(crashes));
}
