/* Every offset, size and number of HotSpot's that scn assumes. From JDK 21 on they are the same at
 * every debug level. The part of the recorder that is inside a JVM includes this, without GLib. */
#ifndef SCN_HOTSPOT_LAYOUT_H
#define SCN_HOTSPOT_LAYOUT_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* HotSpot's functions take and return integers and pointers, each of which fits a word. */
typedef uintptr_t word;

/* Room for a stringStream, an NMTDCmd, an NMTUsage or a Thread, and for an Arena. */
enum { OBJECT_WORDS = 512, ARENA_WORDS = 32 };

/* NMT_TrackingLevel, of 32 bits: NMT_summary and NMT_detail. */
enum { JVM_LEVEL_SUMMARY = 2, JVM_LEVEL_DETAIL = 3 };
/* NativeCallStack starts with _stack. JDK 8 and 11 keep _hash_value after it. */
enum { STACK_WORDS = 4, STACK_OBJECT_WORDS = STACK_WORDS + 2 };
enum { OPTION_NAME_WORD = 2 };       /* GenDCmdArgument::_name */
enum { FROM_ATTACH = 2 };            /* DCmd_Source_AttachAPI */
enum { RETURN_NULL_ON_FAILURE = 1 }; /* AllocFailStrategy::RETURN_NULL */
enum { CLASS_TYPE, METADATA_TYPE };  /* Metaspace::ClassType and NonClassType */
enum { MOST_OVERHEAD_BYTES = 64 };   /* at least MemTracker::overhead_per_malloc() */

/* NMTUsageOptions::update_thread_stacks, include_malloc and include_vm. */
struct usage_options {
  bool stacks, blocks, regions;
};

/* MemoryCounter::_count, _size, _peak_count and _peak_size. Old builds have the first two. */
enum { COUNTER_COUNT, COUNTER_BYTES, COUNTER_PEAK_COUNT, COUNTER_PEAK_BYTES };
/* VirtualMemory::_reserved, _committed and _peak_size. Old builds have the first two. */
enum { MMAP_RESERVED, MMAP_COMMITTED, MMAP_PEAK };

/* A MemBaseline starts with a MallocMemorySnapshot and a VirtualMemorySnapshot. The first has
 * MallocMemory::_malloc and _arena for each tag, and then one more counter: _all_mallocs where
 * counters have peaks, and _tracking_header where they do not.
 *
 * These give a counter's first word. The number after the last tag's gives that last counter. */
static inline size_t block_counter(size_t counter_words, size_t tag_number) {
  return 2 * tag_number * counter_words;
}
static inline size_t arena_counter(size_t counter_words, size_t tag_number) {
  return (2 * tag_number + 1) * counter_words;
}

/* Arena::_first, _chunk, _hwm and _max. Where they start differs between releases. */
struct arena_position {
  word first_chunk, chunk, next_free, chunk_end;
};

/* Chunk::_next and _len, and room for any members after them. */
struct chunk_start {
  word next, bytes, rest[6];
};

/* VirtualMemoryRegion::_base_address and _size, with which a ReservedMemoryRegion starts. */
struct region_start {
  word base, bytes;
};

/* Mutex::_owner, and the pthread mutex with which its _lock starts, in a product build. */
struct mutex_start {
  word owner;
  pthread_mutex_t mutex;
};

/* MallocHeader::_size, _mst_marker and _mem_tag, from JDK 21 on. The block follows at 16 bytes. */
struct malloc_header {
  size_t bytes;
  uint32_t site_marker;
  uint8_t tag;
};

#endif
