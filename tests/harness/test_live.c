/* The parts of live scenarios that need no JVM. */
#include "backends/live/live.h"
#include "compare/changes.h"
#include "language/live.h"
#include "reader/reader.h"
#include "scenario_text.h"

/* A scenario, and a part of its error. */
static const char *const mistakes[][2] = {
    {"jcmd VM.version", "1:1: no JVM is running here"},
    {"java\nexit\nexpect total.malloc.size > 0", "3:1: no JVM is running here"},
    {"reserve a 1M\njava", "2:1: a live scenario starts with its 'java' line"},
    {"java\nreserve a 1M", "2:1: this means nothing in a live scenario"},
    {"java\ntogether 2\nwork heap 1\nend", "2:1: this means nothing in a live scenario"},
    {"java\nreport summary", "2:1: a live JVM takes this through its own parser"},
    {"java\njava", "2:1: a JVM is still running"},
    {"java\nexpect-line a", "2:1: this JVM has printed nothing to look in"},
    {"java\nexit\njava\nexpect-no-line a", "4:1: this JVM has printed nothing to look in"},
    {"java\nrepeat 2\nexit\nend", "3:1: a JVM cannot start or exit in a repeat"},
    {"java\nrepeat 2 step=4K\nwork heap 1\nend", "2:1: a live scenario has no addresses"},
    {"java\nexit 256", "2:1: STATUS is at most 255"},
    {"java\nwork heap 0xffffffffffffffff", "2:1: no JVM can hold this much"},
    {"java\nwork thread 1", "2:6: unknown KIND 'thread'; did you mean 'threads'?"},
    {"java\njcmd", "2:5: missing WORD..."},
    {"java launcher=jar\nwork heap 1", "2:1: this launcher ends by itself"},
    {"java -Da=\"b c", "1:6: a quote in this word is not closed"},
    {"java\nthread-per-step", "1:1: a live scenario has no thread-per-step"},
    {"java\nexpect gc.malloc.size > 0 site=0x10", "2:1: a live JVM's addresses change"},
};

static void assert_mistake(const char *text, const char *message) {
  g_autoptr(GError) error = NULL;
  assert_null(scenario_parse("a.scn", g_string_new(text), &error));
  assert_has(error->message, message);
}

TEST(a_line_that_means_nothing_where_it_stands_is_a_mistake) {
  for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
    assert_mistake(mistakes[i][0], mistakes[i][1]);
}

TEST(a_command_must_fit_the_attach_protocol) {
  g_autofree char *half = g_strnfill(500, 'a');
  g_autofree char *text = g_strdup_printf("java\njcmd %s %s", half, half);
  assert_mistake(text, "a command may have at most 1000 bytes");
}

TEST(options_are_words_as_in_a_shell) {
  g_autoptr(scenario_t) scenario = scenario_of("java  -Da=\"b  c\"\t\"-Dd\" -De=#f # g");
  g_auto(GStrv) options = java_options(scenario, scenario_op(scenario, 0));
  g_autofree char *joined = g_strjoinv("|", options);
  assert_string_equal(joined, "-Da=b  c|-Dd|-De=#f");
}

TEST(an_option_overrides_the_level) {
  g_autoptr(scenario_t) scenario =
      scenario_of("level off\njava\nexit\njava " TRACKING_OPTION "off " TRACKING_OPTION "summary");
  assert_true(java_is_untracked(scenario, scenario_op(scenario, 0)));
  assert_false(java_is_untracked(scenario, scenario_op(scenario, 2)));
}

/* Adds a malloc site of 100 bytes. `functions` are its frames, with commas between them. */
static void add_site(nmt_report *report, const char *title, const char *functions) {
  nmt_report_add_row(report, NMT_ROW_MALLOC_SITE, title);
  nmt_report_add_value(report, NMT_FIELD_SIZE, 100, 0);
  g_auto(GStrv) names = g_strsplit(functions, ",", -1);
  for (char **name = names; *name; name++) nmt_report_add_frame(report, 1, *name, NULL);
}

static nmt_report *new_detail(void) {
  nmt_report *report = NULL;
  assert_int_equal(nmt_report_create(NMT_REPORT_DETAIL, 1, &report), NMT_OK);
  return report;
}

TEST(a_site_stands_for_all_stacks_with_its_frames_in_a_row) {
  g_autoptr(scenario_t) scenario =
      scenario_of("site s f g\njava\nexpect gc.malloc.size > 0 site=s");
  const nmt_stack *site = &g_array_index(scenario->sites, nmt_stack, 1);
  nmt_report *report = new_detail();
  add_site(report, "GC", "f(),g()");
  add_site(report, "GC", "a(),A::f(int),g(),b()");
  add_site(report, "GC", "f(),a(),g()");
  add_site(report, "Code", "f(),g()");
  assert_int_equal(figure_of_sites(report, NMT_TAG_GC, NMT_MALLOC_SIZE, scenario, site).value, 200);
  struct step_result peak = figure_of_sites(report, NMT_TAG_GC, NMT_MALLOC_PEAK, scenario, site);
  assert_int_equal(peak.end, STEP_UNAVAILABLE);
  g_free(peak.detail);
  nmt_report_destroy(report);
}

TEST(figures_are_those_of_the_summary) {
  g_autoptr(GString) text = g_string_new(
      "Native Memory Tracking:\n\nTotal: reserved=9300, committed=1300\n"
      "       malloc: 300 #3, peak=700 #9\n       mmap:   reserved=9000, committed=1000\n\n"
      "-  Thread (reserved=8100, committed=500)\n   (threads #1)\n"
      "   (stack: reserved=8000, committed=400, peak=450)\n   (malloc=100 tag=Thread #1) (at "
      "peak)\n\n"
      "-  GC (reserved=1200, committed=800)\n   (malloc=200 tag=GC #2) (peak=250 #4)\n"
      "   (mmap: reserved=1000, committed=600, at peak)\n");
  g_autoptr(reading_t) reading = read_report("a", text, NULL);
  assert_non_null(reading);
  static const struct {
    nmt_tag tag;
    nmt_figure figure;
    uint64_t value;
  } figures[] = {
      {NMT_TAG_THREAD_STACK, NMT_MMAP_PEAK, 450}, {NMT_TAG_THREAD, NMT_MMAP_RESERVED, 0},
      {NMT_TAG_THREAD, NMT_MALLOC_PEAK, 100},     {NMT_TAG_GC, NMT_MALLOC_PEAK_COUNT, 4},
      {NMT_TAG_GC, NMT_MMAP_PEAK, 600},           {NMT_TAG_CODE, NMT_MALLOC_SIZE, 0},
      {NMT_TAG_TOTAL, NMT_MMAP_RESERVED, 9000},   {NMT_TAG_TOTAL, NMT_MALLOC_PEAK, 700},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
    struct step_result result = figure_of_tag(reading->report, figures[i].tag, figures[i].figure);
    assert_int_equal(result.end, STEP_DONE);
    assert_int_equal(result.value, figures[i].value);
  }
}

TEST(only_a_tag_that_replaces_another_is_a_retag) {
  struct reading old = {.report = new_detail()}, new = {.report = new_detail()};
  add_site(old.report, "Internal", "allocate()+0x1,moved(int)+0x10,main()+0x1");
  add_site(new.report, "GC", "allocate()+0x2,moved(long)+0x20,main()+0x2");
  add_site(old.report, "Code", "allocate()+0x1,ran_once()+0x1");
  add_site(old.report, "Class", "allocate()+0x1,has_two()+0x1");
  add_site(new.report, "Class", "allocate()+0x1,has_two()+0x1");
  add_site(new.report, "Symbol", "allocate()+0x1,has_two()+0x9");
  add_site(new.report, "Thread", "allocate()+0x1,ran_too()+0x1");
  g_autoptr(GPtrArray) olds = g_ptr_array_new(), news = g_ptr_array_new();
  g_ptr_array_add(olds, &old);
  g_ptr_array_add(news, &new);
  g_autoptr(GArray) retags = find_retags(olds, news);
  assert_int_equal(retags->len, 1);
  const struct retag *retag = &g_array_index(retags, struct retag, 0);
  assert_string_equal(retag->function, "moved");
  assert_string_equal(retag->tags[SIDE_OLD], "mtInternal");
  assert_string_equal(retag->tags[SIDE_NEW], "mtGC");
  nmt_report_destroy(old.report);
  nmt_report_destroy(new.report);
}
