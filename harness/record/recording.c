/* The JVM sends its figures every so often. Lines are held back until the next figures arrive, so
 * that wherever the recording ends, it can state figures that are true of what is written. */
#include "record/recording.h"

#include "language/scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { ROOM_FOR_CUTOFF_BYTES = 64 * 1024 };

enum cutoff { CUTOFF_NOT_YET, CUTOFF_EXIT, CUTOFF_LIMIT, CUTOFF_WRITE_ERROR };

/* A freed block's number is used again, so that a replay holds no more than the JVM did. */
struct numbering {
  GHashTable *by_address;
  GArray *unused;
  unsigned highest;
};

struct recording {
  const struct recording_options *options;
  const struct build *jvm;
  const nmt_profile *profile; /* the JVM's, which outlasts the session */
  const char *command;
  int file;
  bool made_file, has_reports, lost_arena_order;
  int write_errno;
  enum cutoff cutoff;
  struct numbering blocks, files;
  unsigned site_count;
  GString *held;
  uint64_t held_operations, operations, bytes;
  struct live_figures figures; /* true of what is written; the level is off until then */
};

static struct numbering new_numbering(void) {
  return (struct numbering){g_hash_table_new(NULL, NULL),
                            g_array_new(FALSE, FALSE, sizeof(unsigned)), 0};
}

static void clear_numbering(struct numbering *numbering) {
  g_hash_table_unref(numbering->by_address);
  g_array_unref(numbering->unused);
}

static unsigned give_number(struct numbering *numbering, uint64_t address) {
  GArray *unused = numbering->unused;
  unsigned number =
      unused->len ? g_array_index(unused, unsigned, unused->len - 1) : ++numbering->highest;
  if (unused->len) g_array_set_size(unused, unused->len - 1);
  g_hash_table_insert(numbering->by_address, GSIZE_TO_POINTER(address), GUINT_TO_POINTER(number));
  return number;
}

/* 0 if the address has none. */
static unsigned number_of(const struct numbering *numbering, uint64_t address) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(numbering->by_address, GSIZE_TO_POINTER(address)));
}

static unsigned take_number_back(struct numbering *numbering, uint64_t address) {
  unsigned number = number_of(numbering, address);
  if (g_hash_table_remove(numbering->by_address, GSIZE_TO_POINTER(address)))
    g_array_append_val(numbering->unused, number);
  return number;
}

/* False if the call is about a block or a file that was never made. */
static bool name_object(struct recording *recording, const struct tracker_call *call,
                        unsigned *number) {
  if (call->op.verb == VERB_MALLOC)
    *number = give_number(&recording->blocks, call->object);
  else if (call->op.verb == VERB_FREE)
    *number = take_number_back(&recording->blocks, call->object);
  else if (call->op.verb == VERB_FILE)
    *number = give_number(&recording->files, call->object);
  else if (call->op.verb == VERB_FILE_ALLOC || call->op.verb == VERB_FILE_FREE)
    *number = number_of(&recording->files, call->object);
  else
    return true;
  return *number != 0;
}

static void hold_call(struct recording *recording, const struct tracker_call *call) {
  unsigned number = 0;
  if (!name_object(recording, call, &number)) {
    g_string_append_printf(recording->held,
                           "# The JVM passed 0x%" PRIx64 ", where it has no block or file.\n",
                           call->object);
    return;
  }
  if (call->site && call->site->number > recording->site_count) {
    append_site_line(recording->held, call->site);
    recording->site_count = call->site->number;
  }
  char buffer[NUMBERED_NAME_BYTES];
  bool is_block = call->op.verb == VERB_MALLOC || call->op.verb == VERB_FREE;
  const char *range_name = call->op.verb == VERB_THREAD_START ? "stack" : "region";
  const char *name = number ? numbered_name(buffer, is_block ? 'b' : 'f', number) : range_name;
  append_call(recording->held, call, (struct naming){.name = name});
  recording->held_operations++;
  recording->has_reports |= call->op.verb == VERB_REPORT;
}

/* A pipe or a device has nothing to cut. */
static void cut_file(struct recording *recording, uint64_t bytes) {
  if (ftruncate(recording->file, (off_t)bytes) != 0 && errno != EINVAL)
    recording->write_errno = errno;
}

/* Nothing is buffered, so a killed scn leaves whole lines. So does a full disk. */
static void put(struct recording *recording, const GString *text) {
  size_t written = 0;
  while (!recording->write_errno && written < text->len) {
    ssize_t count = write(recording->file, text->str + written, text->len - written);
    if (count >= 0) {
      written += (size_t)count;
      continue;
    }
    recording->write_errno = errno;
    recording->cutoff = CUTOFF_WRITE_ERROR;
    while (written > 0 && text->str[written - 1] != '\n') written--;
    cut_file(recording, recording->bytes + written);
  }
  recording->bytes += written;
}

static void put_heading(struct recording *recording, nmt_level level) {
  cut_file(recording, 0);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "# What JDK %s told its tracker%s, as recorded from\n#   %s\n",
                  recording->jvm->version, recording->options->regions_only ? " of regions" : "",
                  recording->command);
  g_string_append_printf(text, "profiles %s\nlevel %s\n", nmt_profile_name(recording->jvm->profile),
                         level == NMT_LEVEL_DETAIL ? "detail" : "summary");
  for (size_t i = 0; i < recording->jvm->tag_count; i++)
    if (recording->jvm->tags[i].is_its_own)
      g_string_append_printf(text, "tag %s\n", recording->jvm->tags[i].name);
  g_string_append_c(text, '\n');
  put(recording, text);
}

/* With the lines that the figures will take. */
static bool held_lines_fit(const struct recording *recording) {
  uint64_t operations = recording->operations + recording->held_operations;
  uint64_t expectations = (recording->jvm->tag_count + 1) * NMT_FIGURE_COUNT;
  return operations <= MIN(recording->options->most_operations, MOST_OPERATIONS - expectations) &&
         recording->bytes + recording->held->len + ROOM_FOR_CUTOFF_BYTES <=
             (uint64_t)MOST_SCENARIO_MEGABYTES << 20;
}

static void put_held_lines(struct recording *recording) {
  put(recording, recording->held);
  recording->operations += recording->held_operations;
  g_string_truncate(recording->held, 0);
  recording->held_operations = 0;
}

static void take_figures(struct recording *recording, const struct live_figures *figures) {
  if (recording->figures.level == NMT_LEVEL_OFF) {
    put_heading(recording, figures->level);
  } else if (!held_lines_fit(recording)) {
    recording->cutoff = CUTOFF_LIMIT;
    return;
  }
  put_held_lines(recording);
  recording->figures = *figures;
}

/* A tag that was never used is left out: the totals cover it. */
static void append_expectations(GString *text, const struct recording *recording,
                                const struct build_tag *tag) {
  size_t start = text->len;
  bool was_used = !tag;
  for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++) {
    const char *name = nmt_figure_name(figure);
    uint64_t value = 0;
    if (recording->options->regions_only && !g_str_has_prefix(name, "mmap.")) continue;
    if (recording->lost_arena_order && figure == NMT_ARENA_PEAK) continue;
    if (!live_figure(recording->jvm, &recording->figures, tag, figure, &value)) continue;
    append_expectation(text, tag ? tag->name : "total", figure, value);
    was_used |= value != 0;
  }
  if (!was_used) g_string_truncate(text, start);
}

static void put_ending(struct recording *recording) {
  if (recording->cutoff == CUTOFF_WRITE_ERROR) return;
  if (recording->cutoff == CUTOFF_NOT_YET && !held_lines_fit(recording))
    recording->cutoff = CUTOFF_LIMIT;
  static const char *const headings[] = {
      [CUTOFF_NOT_YET] = "The JVM did not exit normally. These are the last figures that it gave.",
      [CUTOFF_EXIT] = "The JVM's own figures, as it exited.",
      [CUTOFF_LIMIT] = "The recording stopped here, at its limit. The JVM's own figures were:",
  };
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "\n# %s\n", headings[recording->cutoff]);
  if (recording->lost_arena_order)
    g_string_append(
        text, "# The arenas' peaks are left out: a thread stalled, and their order was lost.\n");
  for (size_t i = 0; i < recording->jvm->tag_count; i++)
    append_expectations(text, recording, &recording->jvm->tags[i]);
  append_expectations(text, recording, NULL);
  bool has_more = recording->held->len > 0 && held_lines_fit(recording);
  if (has_more) g_string_append(text, "\n# What it did after that.\n");
  put(recording, text);
  if (has_more) put_held_lines(recording);
}

static void follow(struct recording *recording, struct session *session) {
  struct live_event event;
  while (recording->cutoff == CUTOFF_NOT_YET && session_next(session, &event)) {
    if (event.kind == LIVE_CALL) hold_call(recording, &event.call);
    if (event.kind == LIVE_FIGURES) take_figures(recording, event.figures);
    if (event.kind == LIVE_NOTICE)
      recording->lost_arena_order |= event.notice.kind == NOTICE_ARENAS_OUT_OF_ORDER;
    if (event.kind == LIVE_EXIT) recording->cutoff = CUTOFF_EXIT;
  }
  if (recording->figures.level != NMT_LEVEL_OFF) put_ending(recording);
}

static bool cannot_write(const struct recording *recording, int cause, GError **error) {
  return set_error(error, "scn: cannot write %s: %s", recording->options->path, g_strerror(cause));
}

/* Before the JVM starts, so that a wrong path costs no run. */
static bool open_file(struct recording *recording, GError **error) {
  const char *path = recording->options->path;
  recording->made_file = !g_file_test(path, G_FILE_TEST_EXISTS);
  recording->file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  return recording->file >= 0 || cannot_write(recording, errno, error);
}

static void say_what_was_written(const struct recording *recording) {
  static const char *const remarks[] = {
      [CUTOFF_NOT_YET] = "; the JVM did not exit normally",
      [CUTOFF_EXIT] = "",
      [CUTOFF_LIMIT] = "; that is the limit, so the JVM goes on unrecorded",
      [CUTOFF_WRITE_ERROR] = "",
  };
  fprintf(stderr, "scn: recorded %" PRIu64 " operation%s of JDK %s in %s%s\n",
          recording->operations, plural(recording->operations), recording->jvm->version,
          recording->options->path, remarks[recording->cutoff]);
}

static void name_other_jvms(const struct session *session) {
  const GPtrArray *seen = session_seen_jvms(session);
  for (size_t i = 0; i < seen->len; i++) {
    const struct seen_jvm *jvm = seen->pdata[i];
    if (jvm->was_followed && seen->len > 1)
      fprintf(stderr, "scn: took JVM %u: %s\n", jvm->number, jvm->command);
    else if (!jvm->was_followed)
      fprintf(stderr, "scn: not recorded: %s\n", jvm->command);
    if (jvm->remark)
      fprintf(stderr, "%s%s\n",
              jvm->was_followed ? "scn: the JVM was not recorded to its end: " : "  ", jvm->remark);
    else if (!jvm->was_followed)
      fprintf(stderr, "  --nth %u records it\n", jvm->number);
  }
}

static bool run(struct recording *recording, int *status, GError **error) {
  const struct recording_options *options = recording->options;
  g_autoptr(session_t) session = session_open(
      options->regions_only ? FOR_REGIONS_ONLY : FOR_RECORDING, options->jvm_number, error);
  if (!session || !child_start(session, options->command, error)) return false;
  bool is_written = session_next_jvm(session, error);
  if (is_written) {
    recording->jvm = session_jvm(session);
    recording->profile = recording->jvm->profile;
    recording->command = session_followed_jvm(session)->command;
    follow(recording, session);
    is_written =
        session_saw_tracking(session, error) &&
        (!recording->write_errno || cannot_write(recording, recording->write_errno, error));
  }
  if (is_written) say_what_was_written(recording);
  *status = child_finish(session);
  name_other_jvms(session);
  return is_written;
}

bool record_jvm(const struct recording_options *options, int *status, GError **error) {
  g_autofree struct recording *recording = g_new0(struct recording, 1);
  recording->options = options;
  if (!open_file(recording, error)) return false;
  recording->blocks = new_numbering();
  recording->files = new_numbering();
  recording->held = g_string_new(NULL);
  bool is_written = run(recording, status, error);
  close(recording->file);
  is_written =
      is_written &&
      renew_golden(options->path, recording->has_reports ? recording->profile : NULL, error);
  if (recording->made_file && recording->bytes == 0) unlink(options->path);
  g_string_free(recording->held, TRUE);
  clear_numbering(&recording->files);
  clear_numbering(&recording->blocks);
  return is_written;
}
