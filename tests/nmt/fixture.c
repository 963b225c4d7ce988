#include "fixture.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_NAMED_FRAME = 0x1000 };

struct text {
  struct text *older;
  FILE *stream;
  char *bytes;
  size_t length;
};

struct fixture fixture;
nmt_tracker *nmt;
static struct text *texts;

static FILE *new_text(void) {
  struct text *text = calloc(1, sizeof *text);
  if (!text) abort();
  text->older = texts;
  text->stream = open_memstream(&text->bytes, &text->length);
  texts = text;
  return text->stream;
}

nmt_sink text_sink(void) { return nmt_stream_sink(new_text()); }

const char *sunk_text(void) {
  fflush(texts->stream);
  return texts->bytes;
}

static void free_texts(void) {
  while (texts) {
    struct text *text = texts;
    texts = text->older;
    fclose(text->stream);
    free(text->bytes);
    free(text);
  }
}

static void capture(void *context, uintptr_t caller, nmt_stack *stack) {
  (void)context, (void)caller;
  fixture.capture_count++;
  *stack = fixture.site;
}

static void name_frame(void *context, uintptr_t address, nmt_frame_name *name) {
  (void)context;
  fixture.naming_count++;
  if (address < FIRST_NAMED_FRAME) return;
  snprintf(name->function, sizeof name->function, "f%" PRIxPTR, address);
  snprintf(name->library, sizeof name->library, "libtest.so");
  name->offset = 8;
}

static void keep_fault(void *context, const nmt_fault *fault) {
  assert_ptr_equal(context, &fixture);
  fixture.fault_count++;
  fixture.fault = *fault;
  fputs(fault->text, new_text());
  fixture.fault.text = sunk_text();
}

static void stop(void) {
  const char *broken_rule = NULL;
  if (nmt) nmt_tracker_validate(nmt, &broken_rule);
  nmt_tracker_destroy(nmt);
  nmt = NULL;
  size_t leaked_records = fixture.bookkeeping.live_count;
  fake_allocator_clear(&fixture.heap);
  fake_allocator_clear(&fixture.bookkeeping);
  free_texts();
  fixture = (struct fixture){0};
  if (broken_rule) fail_msg("%s", broken_rule);
  assert_int_equal(leaked_records, 0);
}

AFTER_EACH_TEST { stop(); }

nmt_options fixture_options(nmt_level level) {
  static nmt_allocator heap, bookkeeping;
  static const nmt_stack_source stacks = {capture, name_frame, NULL};
  stop();
  fixture.heap.calls_until_failure = &fixture.calls_until_failure;
  fixture.bookkeeping.calls_until_failure = &fixture.calls_until_failure;
  heap = fake_allocator_interface(&fixture.heap);
  bookkeeping = fake_allocator_interface(&fixture.bookkeeping);
  nmt_options options = NMT_OPTIONS_INIT(level);
  options.heap = &heap;
  options.bookkeeping = &bookkeeping;
  options.stack_source = &stacks;
  options.on_fault = keep_fault;
  options.fault_context = &fixture;
  return options;
}

void start_as(const char *profile, nmt_level level) {
  nmt_options options = fixture_options(level);
  options.profile = nmt_profile_find(profile);
  assert_non_null(options.profile);
  assert_ok(nmt_tracker_create(&options, &nmt));
}

void start(nmt_level level) { start_as("jdk25", level); }

void start_on(const nmt_allocator *heap, nmt_level level) {
  nmt_options options = fixture_options(level);
  options.heap = heap;
  assert_ok(nmt_tracker_create(&options, &nmt));
}

void from_site(uintptr_t frame) { fixture.site = (nmt_stack){{frame}}; }

const char *report_text(nmt_report_kind kind, const char *scale) {
  assert_ok(nmt_print_report(nmt, kind, scale, text_sink()));
  return sunk_text();
}

const char *state_text(void) {
  size_t calls_until_failure = fixture.calls_until_failure;
  fixture.calls_until_failure = 0;
  const char *map = map_text(), *broken_rule = NULL;
  assert_ok(nmt_tracker_validate(nmt, &broken_rule));
  FILE *out = new_text();
  fprintf(out, "%s\n%zu blocks\n", map, fixture.heap.live_count);
  for (nmt_tag tag = NMT_TAG_TOTAL; tag < NMT_TAG_COUNT; tag++)
    for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++)
      fprintf(out, "%zu ", nmt_tag_figure(nmt, tag, figure));
  for (nmt_report_kind kind = 0; nmt_report_kind_name(kind); kind++)
    nmt_print_report(nmt, kind, "KB", nmt_stream_sink(out));
  nmt_print_exit_report(nmt, nmt_stream_sink(out));
  fixture.calls_until_failure = calls_until_failure;
  return sunk_text();
}

const char *error_text_of(void (*action)(void), int *wait_status) {
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL); /* or cmocka would go on with the next test, in the child */
    dup2(ends[1], STDERR_FILENO);
    action();
    _exit(0);
  }
  close(ends[1]);
  FILE *out = new_text();
  for (char byte = 0; read(ends[0], &byte, 1) == 1;) fputc(byte, out);
  close(ends[0]);
  assert_int_equal(waitpid(child, wait_status, 0), child);
  return sunk_text();
}

void *new_block(size_t bytes, nmt_tag tag) {
  void *block = NULL;
  assert_ok(nmt_malloc(nmt, bytes, tag, &block));
  if (!block) abort();
  return block;
}

size_t site_figure(uintptr_t frame, nmt_tag tag, nmt_figure figure) {
  return nmt_site_figure(nmt, &(nmt_stack){{frame}}, tag, figure);
}

nmt_status reserve(size_t from, size_t to, nmt_tag tag) {
  return nmt_record_reserve(nmt, KB_RANGE(from, to), tag);
}

nmt_status commit(size_t from, size_t to) { return nmt_record_commit(nmt, KB_RANGE(from, to)); }

nmt_status uncommit(size_t from, size_t to) { return nmt_record_uncommit(nmt, KB_RANGE(from, to)); }

nmt_status unreserve(size_t from, size_t to) { return nmt_record_release(nmt, KB_RANGE(from, to)); }

static void print_range(void *out, const nmt_range_info *range) {
  size_t from = (range->base - MAP_BASE) / K;
  fprintf(out, "%s%s%zu-%zu", ftell(out) > 0 ? " " : "", range->committed ? "+" : "", from,
          from + range->bytes / K);
  if (!range->committed) fprintf(out, ":%s", nmt_tag_name(range->tag));
  if (range->site.frames[0]) fprintf(out, "@%" PRIxPTR, range->site.frames[0]);
}

const char *map_text(void) {
  assert_ok(nmt_visit_ranges(nmt, print_range, new_text()));
  return sunk_text();
}

bool contains(const char *text, const char *part, bool wanted) {
  bool found = strstr(text, part) != NULL;
  if (found != wanted)
    fprintf(stderr, "--- %s\n%s\n--- in\n%s\n", wanted ? "missing" : "unwanted", part, text);
  return found;
}
