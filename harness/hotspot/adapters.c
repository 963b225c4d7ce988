/* For each signature that differs from the arguments of CALL, the steps from those to it. */
#include "hotspot/loaded.h"
#include "hotspot/table.h"

#define WITH(...) call_symbol(symbol, (const word[MOST_ARGUMENTS]){__VA_ARGS__})

/* The library started its tracker while it was loading, at detail level. */
word finish_launchers_start(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  static const int numbers[] = {
      [NMT_LEVEL_SUMMARY] = JVM_LEVEL_SUMMARY, [NMT_LEVEL_DETAIL] = JVM_LEVEL_DETAIL};
  VARIABLE(int, BIND_LEVEL) = VARIABLE(int, BIND_LAUNCHER_LEVEL) = numbers[arguments[0]];
  return WITH(0);
}

/* The constructor or the destructor of a guard that keeps nothing in itself. */
word with_scratch_object(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  (void)arguments;
  word guard = 0;
  return WITH((word)&guard);
}

word with_map_lock(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  (void)arguments;
  return WITH(VARIABLE(word, BIND_MAP_LOCK));
}

word retag_whole_region(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word address = arguments[0], tag = arguments[2];
  return WITH(address, tag);
}

/* It takes no tags: its callers tag the parts afterwards. */
word split_then_retag(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word address = arguments[0], bytes = arguments[1], low_bytes = arguments[2];
  word low_tag = arguments[3], high_tag = arguments[4];
  WITH(address, bytes, low_bytes);
  CALL(BIND_RETAG, address, low_bytes, low_tag);
  return CALL(BIND_RETAG, address + low_bytes, bytes - low_bytes, high_tag);
}

enum { NOT_EXECUTABLE = 0, NO_HINT = 0, NO_FILE = -1 };

word reserve_tag_last(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word bytes = arguments[0], tag = arguments[1];
  return WITH(bytes, NOT_EXECUTABLE, tag);
}

word reserve_with_hint(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word bytes = arguments[0], tag = arguments[1], address = NO_HINT, alignment = NO_HINT;
  return WITH(bytes, address, alignment, tag);
}

/* As the callers of a function that takes no tag do. */
static word retagged(word base, word bytes, word tag, bool needs_retag) {
  if (!base || !needs_retag) return base;
  CALL(BIND_LOCK_MAP, 0);
  CALL(BIND_RETAG, base, bytes, tag);
  CALL(BIND_UNLOCK_MAP, 0);
  return base;
}

word reserve_aligned_with_tag(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word bytes = arguments[0], alignment = arguments[1], tag = arguments[2];
  return WITH(bytes, alignment, tag, NOT_EXECUTABLE);
}

word reserve_aligned_then_retag(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word bytes = arguments[0], alignment = arguments[1], tag = arguments[2];
  return retagged(WITH(bytes, alignment, NOT_EXECUTABLE), bytes, tag, arguments[3]);
}

word reserve_aligned_in_no_file(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word bytes = arguments[0], alignment = arguments[1], tag = arguments[2];
  return retagged(WITH(bytes, alignment, (word)NO_FILE), bytes, tag, arguments[3]);
}

word reserve_at_tag_first(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word address = arguments[0], bytes = arguments[1], tag = arguments[2];
  return WITH(address, bytes, tag, NOT_EXECUTABLE);
}

word reserve_at_tag_last(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word address = arguments[0], bytes = arguments[1], tag = arguments[2];
  return WITH(address, bytes, NOT_EXECUTABLE, tag);
}

word reserve_at_then_retag(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word address = arguments[0], bytes = arguments[1], tag = arguments[2];
  return retagged(WITH(address, bytes, NOT_EXECUTABLE), bytes, tag, arguments[3]);
}

word reserve_at_in_no_file(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word address = arguments[0], bytes = arguments[1], tag = arguments[2];
  return retagged(WITH(bytes, address, (word)NO_FILE), bytes, tag, arguments[3]);
}

/* It returns nothing, and a failure is a fatal error. */
word succeeds_or_dies(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  call_symbol(symbol, arguments);
  return true;
}

/* The kind only sorts the compiler's statistics. */
word new_arena_of_some_kind(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word arena = arguments[0], tag = arguments[1], bytes = arguments[2], kind = 0;
  return WITH(arena, tag, kind, bytes);
}

/* The caller, which checks the level, is inline. */
word report_if_tracking(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  word stream = arguments[0], level = arguments[1];
  return level == NMT_LEVEL_OFF ? 0 : WITH(level == NMT_LEVEL_SUMMARY, stream);
}

word store_int(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  *(int *)symbol->address = (int)arguments[0];
  return 0;
}

word store_word(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]) {
  *(word *)symbol->address = arguments[0];
  return 0;
}
