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
  struct page_table *touched; /* the pages of stacks that are resident */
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

#endif
