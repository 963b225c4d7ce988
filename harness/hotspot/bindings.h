/* The functions and variables of HotSpot that scn calls, reads, redirects or hooks. Each has one
 * row in table.c, with its names in the releases that we know. */
#ifndef SCN_HOTSPOT_BINDINGS_H
#define SCN_HOTSPOT_BINDINGS_H

/* The comments give the arguments of CALL, which are the same for every release. */
enum binding {
  /* Which build this is. */
  BIND_VM_RELEASE,
  BIND_DEBUG_LEVEL,
  BIND_COMMON_BASE_CLASS,
  BIND_TAG_PAIRS, /* a name and a title for each tag */
  BIND_TAG_TITLES,
  BIND_MALLOC_COUNTERS,
  BIND_MMAP_COUNTERS,
  BIND_ZGC,

  /* Starting the tracker. */
  BIND_CREATE_VM, /* never called */
  BIND_OS_INIT,
  BIND_LEVEL_FLAG,
  BIND_START_TRACKER, /* level */
  BIND_LEVEL,
  BIND_LAUNCHER_LEVEL,
  BIND_EARLY_BLOCKS,
  BIND_STACK_WALKABLE,
  BIND_CREATE_POOLS,
  BIND_CREATE_POOL_LOCK,
  BIND_SITE_TABLE,

  /* Threads and locks. */
  BIND_CREATE_THREAD_STORAGE,
  BIND_NEW_THREAD, /* thread, tag */
  BIND_SET_CURRENT_THREAD,
  BIND_CREATE_LOCKS,
  BIND_ALL_MUTEXES,
  BIND_MUTEX_COUNT,
  BIND_OWNS_MUTEX,
  BIND_UNLOCK_MUTEX,
  BIND_MAP_LOCK,
  BIND_MAP_LOCK_IS_READY,
  BIND_LOCK_MAP,   /* returns once the tracker's lock of regions is held */
  BIND_UNLOCK_MAP, /* no arguments either */
  BIND_LOCK_FILES,
  BIND_UNLOCK_FILES,
  BIND_JAVA_THREAD_LOCK,
  BIND_JAVA_THREAD_LOCK_AS,
  BIND_JAVA_THREAD_UNLOCK,

  /* Regions, stacks and files. */
  BIND_RESERVE,  /* address, bytes, stack, tag, whether JDK 8 takes it as committed */
  BIND_COMMIT,   /* address, bytes, stack */
  BIND_UNCOMMIT, /* address, bytes */
  BIND_RELEASE,  /* address, bytes */
  BIND_RETAG,    /* address, bytes, tag */
  BIND_SPLIT,    /* address, bytes, bytes of the low part, its tag, the high part's tag */
  BIND_WALK_REGIONS,
  BIND_SNAPSHOT_LIST, /* the next one before the tree, which the recorder does not hook */
  BIND_SNAPSHOT_REGIONS,
  BIND_SNAPSHOT_STACKS,
  BIND_COPY_STACKS, /* a part of the copy of the tree, whose other parts are inline */
  BIND_PRINT_REGION,
  BIND_ADD_FILE_FIGURES,
  BIND_PRINT_FILES,
  BIND_START_THREAD, /* address, bytes, stack */
  BIND_END_THREAD,   /* address, bytes */
  BIND_FIND_RESIDENT_PAGES,
  BIND_NEW_FILE,         /* name */
  BIND_ALLOCATE_IN_FILE, /* file, offset, bytes, stack, tag */
  BIND_FREE_IN_FILE,     /* file, offset, bytes */

  /* The os:: layer. Where it takes no tag, `needs_retag` has the adapter tag the region. */
  BIND_OS_RESERVE,         /* bytes, tag */
  BIND_OS_RESERVE_ALIGNED, /* bytes, alignment, tag, needs_retag */
  BIND_OS_RESERVE_AT,      /* address, bytes, tag, needs_retag */
  BIND_OS_COMMIT,          /* address, bytes */
  BIND_OS_UNCOMMIT,
  BIND_OS_RELEASE,

  /* Blocks and arenas. */
  BIND_MALLOC, /* bytes, tag, stack */
  BIND_MALLOC_HERE,
  BIND_REALLOC, /* block, bytes, tag, stack */
  BIND_REALLOC_HERE,
  BIND_FREE, /* block, tag */
  BIND_STRDUP,
  BIND_RECORD_MALLOC,
  BIND_FIND_SITE,
  BIND_DROP_SITES,
  BIND_SET_LIMITS,
  BIND_DUMPING_FLAG,
  BIND_NEW_ARENA, /* arena, tag, bytes */
  BIND_DESTROY_ARENA,
  BIND_NEW_UNSIZED_ARENA,
  BIND_ARENA_REALLOC,
  BIND_SET_ARENA_SIZE,
  BIND_DROP_LATER_CHUNKS,
  BIND_CLEAN_POOLS,

  /* Figures and reports. */
  BIND_BASELINE,
  BIND_TAKE_BASELINE,
  BIND_TTY,
  BIND_NEW_STREAM,
  BIND_NEW_COMMAND,
  BIND_ADD_OPTION,
  BIND_DEFAULT_OPTION,
  BIND_SET_OPTION,
  BIND_EXECUTE_COMMAND,
  BIND_REPORT,
  BIND_EXIT_REPORT, /* stream, level */
  BIND_PRINT_POINTER,
  BIND_ERROR_REPORT,
  BIND_PRINT_SYSTEM_MAP,
  BIND_NEW_USAGE,
  BIND_REFRESH_USAGE,
  BIND_USAGE_TOTAL_RESERVED,
  BIND_USAGE_TOTAL_COMMITTED,
  BIND_USAGE_RESERVED,
  BIND_USAGE_COMMITTED,
  BIND_START_LOG,
  BIND_WRITE_LOG,

  /* Call stacks and their names. */
  BIND_NEW_STACK,
  BIND_WALK_STACK,
  BIND_NAME_FUNCTION,
  BIND_NAME_LIBRARY,
  BIND_NAME_SOURCE,
  BIND_IS_READABLE,
  BIND_IS_RANGE_READABLE,

  /* Figures of the rest of a JVM. */
  BIND_SET_INSTANCE_CLASSES, /* count */
  BIND_ARRAY_CLASSES,
  BIND_CLASS_SPACE_FLAG,
  BIND_METASPACE_IS_READY,
  BIND_METASPACE_REPORT,
  BIND_METADATA_RESERVED_WORDS,
  BIND_METADATA_COMMITTED_WORDS,
  BIND_METADATA_USED_WORDS,
  BIND_CLASS_RESERVED_WORDS,
  BIND_CLASS_COMMITTED_WORDS,
  BIND_CLASS_USED_WORDS,
  BIND_SPACE_RESERVED_BYTES,
  BIND_SPACE_COMMITTED_BYTES,
  BIND_SPACE_FREE_BYTES,
  BIND_SPACE_UNCARVED_BYTES,
  BIND_SPACE_USED_WORDS,
  BIND_SPACE_CAPACITY_WORDS,
  BIND_READONLY_BYTES,

  /* Fatal errors. */
  BIND_FATAL_WITH_MESSAGE,
  BIND_FATAL_WITH_FORMAT,
  BIND_FAILED_GUARANTEE,
  BIND_FAILED_GUARANTEE_WITH_DETAIL,
  BIND_UNREACHABLE,
  BIND_OUT_OF_MEMORY,

  /* Debug builds. */
  BIND_LOCKS_ARE_ALLOWED,
  BIND_ZAP_FLAG,
  BIND_ARENA_ZAP_FLAG,
  BIND_EXIT_REPORT_RAN,
  BIND_ASSERTS_ARE_OFF,

  /* Only the recorder and the benchmark need the rest. */
  FIRST_BINDING_NOT_DRIVEN,
  BIND_COMMIT_IN_REGION = FIRST_BINDING_NOT_DRIVEN,
  BIND_RECORD_FREE,
  BIND_DEACCOUNT,
  BIND_SITE_OF_MARKER,
  BIND_GROW_ARENA,
  BIND_EMPTY_ARENA,
  BIND_MOVE_ARENA,
  BIND_RETAG_ARENA,
  BIND_PROTECT,
  BIND_GUARD,
  BIND_UNGUARD,
  BIND_IS_STARTED,
  BIND_BEFORE_EXIT,
  BIND_END_START_UP,
  BIND_SET_THREAD,
  BIND_DETACH_THREAD,
  BIND_THREAD_COUNT,
  BIND_MAX_HEAP_FLAG,
  BIND_ZGC_FLAG,
  BIND_WRITE_REPORT,
  BIND_PRINT_SUMMARY,
  BIND_PRINT_DIFF,
  BIND_NAME_SCALE,

  BINDING_COUNT
};

#endif
