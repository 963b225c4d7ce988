#include "commands/commands.h"
#include "fuzz/findings.h"

#include <inttypes.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 10, PROGRESS_MICROSECONDS = 200000 };

struct campaign {
  struct jvm *jvm;
  struct findings *findings;
  uint32_t seed, cases;
  gboolean includes_known;
  double most_seconds, quickest_trial_seconds;
  gint64 most_operations;
  uint64_t operations, cases_not_run;
  gint64 start_time;
};

static void print_tally(FILE *out, const struct campaign *campaign) {
  double seconds = seconds_since(campaign->start_time);
  size_t found = campaign->findings->list->len;
  fprintf(out, "seed %u: %" PRIu64 " operations in %u cases, %.1f s, %.0f a second, %zu finding%s",
          campaign->seed, campaign->operations, campaign->cases, seconds,
          (double)campaign->operations / seconds, found, plural(found));
}

/* Without a library, cases take the profiles in turn. */
static const nmt_profile *profile_for_case(const struct campaign *campaign) {
  size_t count = 1;
  while (nmt_profile_at(count)) count++;
  return campaign->jvm ? jvm_profile(campaign->jvm) : nmt_profile_at(campaign->cases % count);
}

/* A case that runs into one defect shows no other, so the known ones take turns. */
static defect_set defects_to_avoid(const struct campaign *campaign, const struct release *release) {
  if (!campaign->jvm) return 0;
  defect_set wanted = defects_of(release) & ~campaign->findings->seen_enough;
  if (!campaign->includes_known || !wanted) return ALL_DEFECTS;
  return ALL_DEFECTS & ~defect_in_turn(wanted, campaign->cases);
}

static bool run_case(struct campaign *campaign, GError **error) {
  struct release release = release_of(profile_for_case(campaign));
  campaign->cases++;
  struct case_settings settings = {.seed = campaign->seed,
                                   .number = campaign->cases,
                                   .release = &release,
                                   .for_real_library = campaign->jvm != NULL,
                                   .for_debug_build =
                                       campaign->jvm && jvm_has_asserts(campaign->jvm),
                                   .avoided = defects_to_avoid(campaign, &release)};
  struct trial_setup setup = {&release, campaign->jvm,
                              .quickest_trial_seconds = campaign->quickest_trial_seconds};
  g_autoptr(GString) text = generate_case(&settings, &setup.page_bytes);
  double start = seconds_since(campaign->start_time);
  g_auto(trial_t) trial = run_trial(&setup, text->str);
  if (trial.trouble)
    return set_error(error, "scn: case %u did not run: %s", campaign->cases, trial.trouble);
  double seconds = seconds_since(campaign->start_time) - start;
  if (trial.operations > 0 && (campaign->operations == 0 || seconds < setup.quickest_trial_seconds))
    campaign->quickest_trial_seconds = seconds;
  campaign->operations += trial.operations;
  campaign->cases_not_run += trial.operations == 0;
  return !trial.kind ||
         findings_add(campaign->findings, &settings, &setup, text->str, &trial, error);
}

static bool is_over(const struct campaign *campaign) {
  bool enough_operations =
      campaign->operations + campaign->cases_not_run >= (uint64_t)campaign->most_operations;
  return enough_operations || seconds_since(campaign->start_time) >= campaign->most_seconds;
}

static enum exit_status run_campaign(struct campaign *campaign) {
  g_autoptr(GError) error = NULL;
  bool shows_progress = isatty(STDERR_FILENO);
  campaign->start_time = g_get_monotonic_time();
  for (gint64 last_shown = 0; run_case(campaign, &error) && !is_over(campaign);) {
    if (!shows_progress || g_get_monotonic_time() - last_shown < PROGRESS_MICROSECONDS) continue;
    last_shown = g_get_monotonic_time();
    print_tally(stderr, campaign);
    fputs("\033[K\r", stderr);
  }
  if (shows_progress) fputs("\033[K", stderr);
  findings_print(campaign->findings);
  if (campaign->cases_not_run > 0)
    printf("%" PRIu64 " cases needed something that this build lacks, and are not counted\n",
           campaign->cases_not_run);
  print_tally(stdout, campaign);
  putchar('\n');
  if (error) return input_error(error);
  if (campaign->findings->list->len > 0) return EXIT_CHECK_FAILED;
  return campaign->operations > 0 ? EXIT_PASSED : EXIT_ALL_SKIPPED;
}

enum exit_status command_fuzz(char **arguments) {
  struct campaign campaign = {.most_seconds = G_MAXDOUBLE, .most_operations = G_MAXINT64};
  g_autofree char *jvm_path = NULL, *folder = NULL;
  gint64 seed = g_random_int_range(1, G_MAXINT32);
  const GOptionEntry entries[] = {
      {"jvm", 0, 0, G_OPTION_ARG_FILENAME, &jvm_path,
       "Check this JDK's libjvm.so against the reference", "JDK"},
      {"seed", 0, 0, G_OPTION_ARG_INT64, &seed,
       "The same seed gives the same cases (default: a random one)", "N"},
      {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &campaign.most_seconds,
       "Stop after S seconds (default: 10, without --operations)", "S"},
      {"operations", 0, 0, G_OPTION_ARG_INT64, &campaign.most_operations, "Stop after N operations",
       "N"},
      {"include-known", 0, 0, G_OPTION_ARG_NONE, &campaign.includes_known,
       "Do not steer clear of the release's known defects", NULL},
      {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder, "Save findings here (default: findings)",
       "DIR"},
      {0},
  };
  g_auto(GStrv) operands = parse_options(
      arguments, "",
      "Checks the reference against a naive model with random scenarios, and with --jvm,\na real "
      "library against the reference. Each finding is shrunk and saved as a .scn file.",
      entries);
  if (!operands) return EXIT_BAD_INPUT;
  if (operands[0]) return usage_error("fuzz takes no operand, but got '%s'", operands[0]);
  if (seed < 0 || seed > G_MAXUINT32)
    return usage_error("--seed takes a number from 0 to %u", G_MAXUINT32);
  if (!(campaign.most_seconds > 0) || campaign.most_operations <= 0)
    return usage_error("--seconds and --operations take numbers above 0");
  if (campaign.most_seconds == G_MAXDOUBLE && campaign.most_operations == G_MAXINT64)
    campaign.most_seconds = DEFAULT_SECONDS;
  campaign.seed = (uint32_t)seed;

  g_autoptr(GError) error = NULL;
  g_autoptr(jvm_t) jvm = campaign.jvm = jvm_path ? jvm_open(jvm_path, NULL, &error) : NULL;
  if (error) return input_error(error);
  g_auto(findings_t) findings;
  findings_init(campaign.findings = &findings, folder ? folder : "findings");
  return run_campaign(&campaign);
}
