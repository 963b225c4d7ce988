#include "scenario_text.h"

/* A scenario, and how its error starts after the file's name. */
static const char *const mistakes[][2] = {
    {"", "1:1: the scenario checks nothing"},
    {"reserve a 1K", "1:1: the scenario checks nothing"},
    {"comit a 1K", "1:1: unknown verb 'comit'; did you mean 'commit'?"},
    {"\n  profile all", "2:3: unknown verb 'profile'; did you mean 'profiles'?"},
    {"= 1", "1:1: expected a verb, found '='"},

    {"level", "1:6: missing level"},
    {"level full", "1:7: unknown level 'full'; use one of off, summary, detail"},
    {"level off detail", "1:11: too many operands for 'level'"},
    {"level off\nlevel off", "2:1: a scenario has one 'level' line at most"},
    {"raw-counts\nraw-counts", "2:1: a scenario has one 'raw-counts' line at most"},
    {"site s \"f in /lib/a.so\"", "1:8: a frame's library is a file name of at most 255 bytes"},
    {"record-limit", "1:13: missing SIZE"},
    {"record-limit 0", "1:14: a record-limit is above 0"},
    {"record-limit 1K\nrecord-limit 2K", "2:1: a scenario has one 'record-limit' line at most"},
    {"embed", "1:6: missing part"},
    {"embed mapping", "1:7: unknown part 'mapping'; did you mean 'mappings'?"},
    {"embed mappings\nembed libc-heap", "2:1: a scenario has one 'embed' line at most"},
    {"thread-start t 1M\nreport\nembed mappings", "1:1: a scenario with 'embed mappings' can"},
    {"embed mappings\nreport\nretag 1M 1M threadstack", "3:1: a scenario with 'embed mappings'"},
    {"embed stdio\nmalloc a 1 tag=gc\nexpect-damage a", "3:1: with 'embed stdio', damage is only"},
    {"embed real-stacks\nreserve a 1\nreport", "2:1: with 'embed real-stacks', this needs a site="},
    {"embed real-stacks\nsite s a b c\ncommit 1 1 site=s\nreport",
     "3:1: with 'embed real-stacks', this"},
    {"embed real-stacks\nsite s a b c 0x1\nexpect gc.mmap.peak == 0 site=s",
     "3:1: with 'embed real"},
    {"embed real-stacks\nsite s a b c \"d in e.so\"\ncommit 1 1 site=s\nreport",
     "3:1: with 'embed real"},
    {"embed real-stacks\nsite s a b c d\nsite t e f g h\nsite u i j k l\nsite v m n o p\nsite w a "
     "b c q\n"
     "commit 1 1 site=v\ncommit 1 1 site=w\nreport",
     "8:1: with 'embed real-stacks', only the scenario's first 16 frames"},
    {"embed real-stacks\nreport detail.diff",
     "2:1: with 'embed real-stacks', the order of a detail.diff"},
    {"realloc 0 1 old=a", "1:1: old= needs a BLOCK that has a name"},
    {"malloc a 1 tag=gc\nrealloc a 2 old=a", "2:17: 'a' already names a block (line 1)"},
    {"report reread=jdk9", "1:15: unknown profile 'jdk9'"},
    {"reserve a 1 at=0xffffffffffffffff align=2", "1:9: no address from there on has this"},
    {"profiles jdk21, jdk25", "1:10: unknown profile 'jdk21,'; did you mean 'jdk21'?"},
    {"skip jdk8", "1:10: missing a reason in double quotes"},
    {"skip jdk8 \"why", "1:11: this quote is not closed"},
    {"skip jdk8 \"\"", "1:11: there is nothing in these quotes"},
    {"skip jdk8 \"a\"\nxfail all \"b\"", "2:1: jdk8 already has a skip or an xfail"},
    {"profiles all\nreport\nreserve a 1K tag=metaspace", "3:1: jdk8 has no tag mtMetaspace"},

    {"reserve a", "1:10: missing SIZE; the form is: reserve NAME SIZE [tag=]"},
    {"malloc a 1", "1:11: missing tag=; the form is: malloc"},
    {"reserve a 1 MB", "1:13: too many operands; the form is: reserve"},
    {"reserve a 1K tga=gc", "1:14: unknown key 'tga'; did you mean 'tag'?"},
    {"reserve a 1K colour=red", "1:14: unknown key 'colour'; the form is: reserve"},
    {"reserve a 1K tag=gc TAG=gc", "1:21: tag= is given twice"},
    {"reserve a 1K tag=\"Java Haep\"", "1:18: unknown tag 'Java Haep'; did you mean 'Java Heap'?"},
    {"reserve a 1K tag=total", "1:18: unknown tag 'total'"},
    {"reserve 1a 1K", "1:9: expected NAME, found '1a'"},
    {"reserve a -1", "1:11: expected SIZE, found '-1'"},
    {"reserve a 1.5M", "1:11: SIZE must be a whole decimal or 0x number"},
    {"reserve a 1,024", "1:11: SIZE must be a whole decimal or 0x number"},
    {"reserve a 0x", "1:11: SIZE must be a whole decimal or 0x number"},
    {"reserve a 18446744073709551616", "1:11: SIZE does not fit in 64 bits"},
    {"reserve a 16777216T", "1:11: SIZE does not fit in 64 bits"},
    {"reserve a 0xffffffffffffffff", "1:9: there is no room for this region"},
    {"pp 4-5", "1:6: this offset leaves the 64-bit address space"},
    {"report fails=ok", "1:14: unknown error code 'ok'"},
    {"report scale=TiB", "1:14: unknown scale 'TiB'"},
    {"report scale=\"k b\"", "1:14: a scale has only letters and digits"},
    {"report\n \033[31mreport", "2:2: a terminal's colour code starts here"},
    {"report exit as=jdk8", "1:1: the exit report takes no scale= and no as="},
    {"report as=jdk9", "1:11: unknown profile 'jdk9'"},
    {"report\nexplain", "2:1: no earlier line has a fails= to explain"},
    {"report exit scale=1", "1:1: the exit report takes no scale="},
    {"fail-alloc 0", "1:1: N counts from 1"},
    {"metaspace class reserved=8 committed=4 used=0", "1:1: metaspace sizes are multiples of 8"},
    {"metaspace class reserved=8 committed=16 used=0", "1:1: used= and free= must fit"},
    {"malloc a 1 tag=gc\nwrite a 256", "2:1: BYTE must be at most 0xff"},
    {"malloc a 1 tag=gc\nwrite a 1 count=0", "2:1: count= must be from 1 to 1M"},

    {"expect gc == 0", "1:11: expected a figure after the tag"},
    {"expect gc.mmap.paek == 0", "1:11: unknown figure 'mmap.paek'; did you mean 'mmap.peak'?"},
    {"expect gc.mmap.peak = 0", "1:21: expected ==, !=, <, <=, > or >=; did you mean '=='?"},
    {"expect total.mmap.peak == 0 site=f", "1:1: a site has figures for each tag, and no total"},
    {"expect gc.malloc.size == 0 site=aloc\nmalloc a 1 tag=gc site=alloc",
     "1:33: unknown site 'aloc'; did you mean 'alloc'?"},

    {"reserve heap 1K\ncommit haep 1K", "2:8: unknown name 'haep'; did you mean 'heap'?"},
    {"reserve a 0 fails=bad-range\npp a", "2:4: unknown name 'a'; no earlier line introduces it"},
    {"reserve a 1K\nfree a", "2:6: 'a' is a region (line 1), and a block is needed here"},
    {"malloc a 1 tag=gc\nmalloc a 1 tag=gc", "2:8: 'a' already names a block (line 1)"},
    {"arena a tag=gc\narena-destroy a\narena-alloc a 1",
     "3:13: the arena 'a' is already destroyed"},
    {"site s a b c d e", "1:16: a site has 4 frames at most"},
    {"site s 0x0", "1:8: a frame's address is a hex number above 0"},
    {"reserve a 1K site=s\nsite s f", "2:6: the site 's' is already in use"},

    {"report\n repeat 2\nreport", "2:2: this repeat has no 'end'"},
    {"end", "1:1: 'end' without a 'repeat'"},
    {"repeat 0", "1:1: a repeat must run at least once"},
    {"repeat 2\nend", "2:1: this repeat has nothing in it"},
    {"repeat 1M\nrepeat 0x100000000000", "2:1: this passes the limit of 20000000 operations"},
    {"repeat 3 step=0x8000000000000000", "1:1: the steps add up to more than 64 bits"},
};

static char *error_of(const char *text) {
  g_autoptr(GError) error = NULL;
  g_autoptr(scenario_t) scenario = scenario_parse("a.scn", g_string_new(text), &error);
  return g_strdup(scenario ? "it parsed" : error->message);
}

TEST(each_mistake_is_placed_and_named) {
  for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
    g_autofree char *message = error_of(mistakes[i][0]);
    g_autofree char *expected = g_strconcat("a.scn:", mistakes[i][1], NULL);
    assert_has(message, expected);
  }
}

TEST(nesting_is_bounded) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i <= DEEPEST_REPEAT; i++) g_string_append(text, "repeat 1\n");
  g_autofree char *message = error_of(text->str);
  assert_has(message, "a.scn:9:1: repeats may be nested 8 deep at most");
}

TEST(an_endless_line_gives_a_short_error) {
  g_autofree char *line = g_strnfill(1000000, 'x'), *message = error_of(line);
  assert_has(message, "a word may have at most 1000 bytes");
  assert_in_range(strlen(message), 0, 300);
}

TEST(the_caret_allows_for_wide_characters) {
  g_autofree char *message = error_of("reserve 堆 x");
  assert_has(message, "\n  reserve 堆 x\n             ^");
}

TEST(sizes_take_every_spelling) {
  static const struct {
    const char *text;
    uint64_t bytes;
  } sizes[] = {{"0", 0},           {"010", 10},
               {"7B", 7},          {"0X1b", 27},
               {"2k", 2048},       {"0x10KB", 16384},
               {"3Mb", 3U << 20},  {"4G", 4ULL << 30},
               {"5T", 5ULL << 40}, {"18446744073709551615", UINT64_MAX}};
  for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autofree char *text = g_strconcat("expect gc.mmap.peak==", sizes[i].text, "#", NULL);
    g_autoptr(scenario_t) scenario = scenario_of(text);
    assert_int_equal(scenario_op(scenario, 0)->expected, sizes[i].bytes);
  }
}

TEST(defaults_are_detail_jdk25_no_tag_and_no_site) {
  g_autoptr(scenario_t) scenario = scenario_of("reserve a 1K\nreport");
  assert_int_equal(scenario->level, NMT_LEVEL_DETAIL);
  assert_int_equal(scenario->profiles, 1U << profile_index(nmt_profile_find("jdk25")));
  assert_int_equal(scenario_op(scenario, 0)->tag, NMT_TAG_NONE);
  assert_int_equal(scenario_op(scenario, 0)->site, 0);
}

TEST(a_name_keeps_its_address_after_a_release) {
  g_autoptr(scenario_t) scenario =
      scenario_of("reserve old-gen 1M\nrelease old-gen\nreserve b 8G\npp old-gen-4K\nreserve c 1");
  uint64_t first = scenario_op(scenario, 0)->address, second = scenario_op(scenario, 2)->address;
  assert_int_equal(scenario_op(scenario, 3)->address, first - 4096);
  assert_true(second > first + (1U << 20));
  assert_true(scenario_op(scenario, 4)->address > second + (8ULL << 30));
}

static const uintptr_t *frames_of(const struct scenario *scenario, size_t op) {
  return g_array_index(scenario->sites, nmt_stack, scenario_op(scenario, op)->site).frames;
}

TEST(sites_are_stacks_names_or_addresses) {
  g_autoptr(scenario_t) scenario =
      scenario_of("site s f \"g(int, #)\"\nsite idle h\nexpect gc.mmap.peak == 0 site=f\n"
                  "reserve a 1 site=s\nreserve b 1 site=f\nreserve c 1 site=0x10\n"
                  "expect gc.mmap.peak == 0 site=idle");
  assert_string_equal(scenario_frame(scenario, frames_of(scenario, 1)[1])->function, "g(int, #)");
  assert_int_equal(frames_of(scenario, 2)[0], frames_of(scenario, 1)[0]);
  assert_int_equal(frames_of(scenario, 2)[1], 0);
  assert_int_equal(frames_of(scenario, 3)[0], 0x10);
  assert_null(scenario_frame(scenario, 0x10));
}

/* The lines that the error names, such as "1 3". */
static void assert_blames(const char *text, const char *expected) {
  g_autofree char *message = error_of(text);
  g_autoptr(GString) lines = g_string_new(NULL);
  for (const char *at = message; (at = strstr(at, "a.scn:")); at++)
    g_string_append_printf(lines, "%s%lu", lines->len ? " " : "",
                           strtoul(at + strlen("a.scn:"), NULL, 10));
  if (!g_str_equal(lines->str, expected))
    fail_msg("not '%s', for:\n%s\n%s", expected, text, message);
}

TEST(all_mistakes_are_named_at_once) {
  assert_blames("reserve a 1x\nlevel full\nreserve b 1\ncomit b 1\nreport", "1 2 4");
  assert_blames("commit a 1\nexpect gc.mmap.peak == 0 site=s\nexpect gc.mmap.peak == 0 site=t",
                "1 2 3");
  assert_blames("repeat 2\nfree a", "2 1");
}

TEST(what_follows_from_a_mistake_is_not_named) {
  assert_blames("maloc a 1 tag=gc\nfree a", "1");
  assert_blames("malloc a 1 tag=gc\nfree a 1\nmalloc a 1 tag=gc", "2");
  assert_blames("repeat x\nreport\nend", "1");
  assert_blames("repeat 2\nreport\nedn", "3");
  assert_blames("repeat 2\nreport sumary\nend\nexpect-line \"a\"", "2");
  assert_blames("report usage\nexpect-line", "2");
  assert_blames("malloc a x tag=gc site=s\nexpect gc.malloc.size == 0 site=s", "1");
}

TEST(a_file_of_mistakes_gives_a_short_error) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < 1000; i++) g_string_append(text, "prose\n");
  g_autofree char *message = error_of(text->str);
  assert_has(message, "a.scn:20:1: unknown verb 'prose'");
  assert_true(g_str_has_suffix(message, "^\na.scn: it has more mistakes than these 20"));
}

TEST(a_check_that_cannot_fail_is_a_mistake) {
  assert_blames("report\ntogether 2\nexpect-no-line \"a\"\nend", "3");
  assert_blames("together 2\nreport\nend\nexpect-no-line \"a\"", "4");
  assert_blames("together 2\nreport\nexpect-no-line \"a\"\nend", "");
  assert_blames("report summary.diff fails=no-baseline\nexpect-no-line \"a\"", "2");
  assert_blames("report summary.diff fails=no-baseline\nexpect-line \"No baseline\"", "");
  assert_blames("pp 1\nexpect-no-line \"a\"", "");
}

TEST(a_bound_that_always_holds_is_taken_as_release_1_1_took_it) {
  assert_blames("together 2\nbaseline\nend\nexpect gc.malloc.peak >= 0", "");
}

#define THEN_A_CHECK "end\nexpect gc.mmap.reserved == 0\n"

TEST(threads_may_not_release_one_range) {
  assert_blames("together 2\nreserve a 8K\nrelease a 8K\n" THEN_A_CHECK, "3");
  assert_blames("together 2 step=4K\nthread-start a 8K\nthread-end a 8K\n" THEN_A_CHECK, "3");
  assert_blames("together 2 step=8K\nreserve a 8K\nrelease a 8K\n" THEN_A_CHECK, "");
  assert_blames("together 2 step=8K\nrepeat 3 step=4K\nrelease 1G 4K\nend\n" THEN_A_CHECK, "3");
  assert_blames("together 2 step=8K\nrepeat 2 step=4K\nrelease 1G 4K\nend\n" THEN_A_CHECK, "");
  assert_blames("together 2 step=4K\nrepeat 9 step=8K\nrelease 1G 4K\nend\n" THEN_A_CHECK, "");
  assert_blames("profiles jdk26..\ntogether 2\nreserve a 8K\nrelease a 8K\n" THEN_A_CHECK, "");
  assert_blames("together 2\nos-reserve a 8K\nos-release a 8K\n" THEN_A_CHECK, "");
  assert_blames("os-reserve a 8K\ntogether 2\nos-release a 8K\n" THEN_A_CHECK, "3");
  assert_blames("together 2\nos-reserve a 8K at=1T\n" THEN_A_CHECK, "2");
}

#define FOUR_BRIEF_BLOCKS "together 4\nrepeat 100\nmalloc a 1K tag=gc\nfree a\nend\n" THEN_A_CHECK

TEST(threads_may_not_come_to_a_limit) {
  assert_blames("limit gc 4095\n" FOUR_BRIEF_BLOCKS, "2");
  assert_blames("limit gc 4K\n" FOUR_BRIEF_BLOCKS, "");
  assert_blames("limit total 4K\n" FOUR_BRIEF_BLOCKS, "2");
  assert_blames("limit gc 4K\nmalloc b 1 tag=gc\n" FOUR_BRIEF_BLOCKS, "3");
  assert_blames("limit test 1\n" FOUR_BRIEF_BLOCKS, "");
  assert_blames("limit gc 1\nlimit gc 0\n" FOUR_BRIEF_BLOCKS, "");
  assert_blames("limit gc 7K\ntogether 2\nrepeat 4\nmalloc a 1K tag=gc\nend\n" THEN_A_CHECK, "2");
  assert_blames("limit gc 3K\ntogether 2\nmalloc a 1 tag=gc\nrealloc a 2K\n" THEN_A_CHECK, "2");
  assert_blames("limit gc 1M\ntogether 2\narena a tag=gc\narena-alloc a 1M\n" THEN_A_CHECK, "2");
  assert_blames("limit gc 4K\ntogether 2\narena a tag=gc\n" THEN_A_CHECK, "");
  assert_blames("limit gc 64K\ntogether 2\narena a tag=gc\narena-alloc a 1K\n" THEN_A_CHECK, "2");
  assert_blames("limit gc 9M\ntogether 2\narena a tag=gc\narena-alloc a 1M\n" THEN_A_CHECK, "");
}
