/* The only file that knows libunwind. */
#include "native_stack.h"

#include "tracker.h"

#define UNW_LOCAL_ONLY
#include <dlfcn.h>
#include <libunwind.h>
#include <link.h>

static void capture(void *context, uintptr_t caller, nmt_stack *stack) {
  (void)context;
  /* How many of our frames are on the stack is up to the compiler, so look for the caller. */
  void *frames[1 + MOST_OWN_FRAMES + NMT_STACK_DEPTH];
  int count = unw_backtrace(frames, (int)COUNT_OF(frames));
  int first = 0;
  while (first < count && (uintptr_t)frames[first] != caller) first++;
  stack->frames[0] = caller;
  for (int i = 1; i < NMT_STACK_DEPTH && first + i < count; i++)
    stack->frames[i] = (uintptr_t)frames[first + i];
}

/* Unlike dladdr, neither call takes a lock, and static functions are found too. */
static void name_frame(void *context, uintptr_t address, nmt_frame_name *name) {
  (void)context;
  uintptr_t call = address - 1; /* a return address may lie just past the end of its function */
  unw_word_t offset = 0;
  int result = unw_get_accessors(unw_local_addr_space)
                   ->get_proc_name(unw_local_addr_space, call, name->function,
                                   sizeof name->function, &offset, NULL);
  if (result != 0 && result != -UNW_ENOMEM) name->function[0] = '\0';
  name->offset = offset + 1;

  struct dl_find_object object;
  if (_dl_find_object((void *)call, &object) == 0)
    snprintf(name->library, sizeof name->library, "%s", basename(object.dlfo_link_map->l_name));
}

const nmt_stack_source nmti_native_stacks = {capture, name_frame, NULL};
