/* The call of libnmt that each verb stands for. */
#ifndef SCN_REFERENCE_REFERENCE_CALLS_H
#define SCN_REFERENCE_REFERENCE_CALLS_H

#include "backends/reference/embedding/diverted_libc.h"
#include "backends/reference/embedding/record_heap.h"
#include "replay/backend.h"

struct reference {
  struct backend backend;
  nmt_tracker *tracker;
  nmt_allocator heap;
  struct record_heap records;
  struct address_space space; /* that the nmt_os_ wrappers map in */
  spans_t *touched;           /* the pages of stacks that are resident */
  struct console console;
  const char *broken_rule; /* that the last `validate` found */
  char *stray_pages;       /* what the last validation found */

  GMutex lock;        /* for the rest, in a `together` block */
  GHashTable *arenas; /* each live one, to its storage if that is ours */
  size_t live_blocks;
  GString *explanation; /* of the last refusal */
};

/* One step's way through the tracker. */
struct call {
  struct reference *reference;
  const struct step *step;
  const nmt_stack *site;
  struct diversion diversion;
  nmt_arena_storage *storage; /* kept here, as an abort jumps over cleanups */
  nmt_status fault;           /* that the tracker reported, or NMT_OK */
  char *misbehaviour;         /* or NULL */
  void *made;
};

nmt_status call_tracker(struct call *call);
/* early_blocks.c: a malloc above `start-tracking`, or a realloc or free of what it made. */
nmt_status call_on_early_block(struct call *call);
/* Sets the call that the tracker's callbacks on this thread belong to. */
void set_running_call(struct call *call);

/* resident_pages.c */
nmt_status touch_pages(struct reference *self, const struct step *step);
/* After a step that succeeded: pages that it gave back are resident no more. */
void forget_released_pages(struct reference *self, const struct step *step);
/* Before a snapshot. */
void commit_resident_pages(struct reference *self);

/* embedding/console.c */
/* What is written to the stream is in `text` once the stream is closed. */
FILE *open_string_stream(GString *text);
/* nmt_pp, with the status that its words stand for. */
nmt_status print_pointer_on_console(struct call *call);
/* Runs `function`. An abort ends only that, with the fault that the tracker has printed. */
nmt_status call_until_abort(struct call *call, nmt_status (*function)(struct call *call));

/* embedding/mappings.c */
/* An os-reserve, and a reserve under `embed mappings`. */
nmt_status map_pages(struct call *call);
nmt_status map_as_embedded(struct call *call);
nmt_status commit_pages(struct call *call);
nmt_status uncommit_pages(struct call *call);
nmt_status release_pages(struct call *call);

/* Where the pages are not as the tracker's records say, or NULL. The caller frees it. */
char *describe_stray_pages(nmt_tracker *tracker, const struct page_table *pages);

/* embedding/record_failures.c */
/* Tries the step with its first record refused, then its second, and so on until it gets them all.
 * Each try before that must give out-of-memory, and change nothing. */
struct step_result call_past_every_failure(struct backend *backend, struct record_heap *records,
                                           const struct step *step,
                                           struct step_result (*call)(struct backend *backend,
                                                                      const struct step *step));

/* embedding/reread.c */
/* Reads `text` and replaces it by the report in the profile's format. Returns what the reader
 * refused or noted, which the caller frees, or NULL. */
char *reread_report(GString *text, const nmt_profile *profile);

#endif
