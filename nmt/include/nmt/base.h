/* What every other header needs: statuses, call stacks and the sink that text goes to. */
#ifndef NMT_BASE_H
#define NMT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
#define NMT_API extern "C" __attribute__((visibility("default")))
#else
#define NMT_API __attribute__((visibility("default")))
#endif

typedef struct nmt_tracker nmt_tracker;

/* Constant, name, meaning. */
#define NMT_STATUS_LIST(X)                                                                         \
  X(NMT_OK, "ok", "success")                                                                       \
  X(NMT_ERR_BAD_ARGUMENT, "bad-argument", "an argument is outside its domain")                     \
  X(NMT_ERR_UNKNOWN_TAG, "unknown-tag", "the profile has no such tag")                             \
  X(NMT_ERR_OUT_OF_MEMORY, "out-of-memory", "the allocator has no memory for it")                  \
  X(NMT_ERR_SIZE_OVERFLOW, "size-overflow", "the size overflows once the header is added")         \
  X(NMT_ERR_LIMIT, "limit", "a malloc limit would be exceeded")                                    \
  X(NMT_ERR_FATAL_LIMIT, "fatal-limit", "a fatal malloc limit would be exceeded")                  \
  X(NMT_ERR_OVERRUN, "overrun", "bytes after the block were overwritten")                          \
  X(NMT_ERR_UNDERRUN, "underrun", "bytes before the block were overwritten")                       \
  X(NMT_ERR_DOUBLE_FREE, "double-free", "the block was already freed")                             \
  X(NMT_ERR_WILD_POINTER, "wild-pointer", "no block starts at this address")                       \
  X(NMT_ERR_WRONG_TAG, "wrong-tag", "the block was allocated under another tag")                   \
  X(NMT_ERR_STALE_MARK, "stale-mark", "the mark is not a past position of this arena")             \
  X(NMT_ERR_BAD_RANGE, "bad-range", "the range is empty, starts at zero or wraps around")          \
  X(NMT_ERR_OVERLAP, "overlap", "the range overlaps another reservation")                          \
  X(NMT_ERR_NOT_RESERVED, "not-reserved", "part of the range is not reserved")                     \
  X(NMT_ERR_CROSSES_REGIONS, "crosses-regions", "the range is not inside one region")              \
  X(NMT_ERR_BAD_SPLIT, "bad-split",                                                                \
    "a split needs a whole, uncommitted region and an inner offset")                               \
  X(NMT_ERR_NO_CLASS_SPACE, "no-class-space",                                                      \
    "a release past a shared region must start at its base and end in the class region after it")  \
  X(NMT_ERR_NOT_A_STACK, "not-a-stack", "the range is not the stack of a running thread")          \
  X(NMT_ERR_SYSTEM, "system", "a system call failed; errno says why")                              \
  X(NMT_ERR_TRACKING_OFF, "tracking-off", "tracking is off")                                       \
  X(NMT_ERR_NO_DETAIL, "no-detail", "detail tracking is off")                                      \
  X(NMT_ERR_NO_BASELINE, "no-baseline", "no baseline was taken")                                   \
  X(NMT_ERR_BAD_SCALE, "bad-scale", "the profile has no such scale")                               \
  X(NMT_ERR_UNKNOWN_POINTER, "unknown-pointer", "the address is in no block and no region")        \
  X(NMT_ERR_INCONSISTENT, "inconsistent", "the tracker's records contradict each other")

typedef enum nmt_status {
#define NMT_STATUS_CONSTANT(constant, name, meaning) constant,
  NMT_STATUS_LIST(NMT_STATUS_CONSTANT)
#undef NMT_STATUS_CONSTANT
} nmt_status;

/* Both return NULL for a value that is no status. */
NMT_API const char *nmt_status_name(nmt_status status);
NMT_API const char *nmt_status_meaning(nmt_status status);

enum { NMT_STACK_DEPTH = 4 };

/* Return addresses, innermost first. Unused frames are zero. */
typedef struct nmt_stack {
  uintptr_t frames[NMT_STACK_DEPTH];
} nmt_stack;

/* Receives text in pieces that are not NUL-terminated. It is never called under a lock. */
typedef struct nmt_sink {
  void (*write)(void *context, const char *text, size_t length);
  void *context;
} nmt_sink;

/* Write errors stay on the stream: ask ferror(). */
NMT_API nmt_sink nmt_stream_sink(FILE *stream);

#endif
