#!/usr/bin/env bash
# --jvm on libraries that are unusable, or that misbehave: copies of a real one, damaged here.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"
need_jdks 8.0.472 17.0.18 25.0.2

REAL=$JDKS/17.0.18/lib/jvm/lib/server/libjvm.so
COMMIT=_ZN20VirtualMemoryTracker20add_committed_regionEPhmRK15NativeCallStack
NAME_FUNCTION=_ZN2os28dll_address_to_function_nameEPhPciPib

# Machine code. The first returns the text behind it, and EXIT_WITH_3 is exit_group(3).
if [[ $HOSTTYPE == aarch64 ]]; then
  RETURN_NEXT_TEXT='\x40\0\0\x10\xc0\x03\x5f\xd6' ILLEGAL='\0\0\0\0' JUMP_TO_ITSELF='\0\0\0\x14'
  EXIT_WITH_3='\x60\0\x80\xd2\xc8\x0b\x80\xd2\x01\0\0\xd4'
  CALL_ITSELF='\xfd\x7b\xbf\xa9\xff\xff\xff\x97' RETURN_2='\x40\0\x80\x52\xc0\x03\x5f\xd6'
else
  RETURN_NEXT_TEXT='\x48\x8d\x05\x01\0\0\0\xc3' ILLEGAL='\x0f\x0b' JUMP_TO_ITSELF='\xeb\xfe'
  EXIT_WITH_3='\xb8\xe7\0\0\0\xbf\x03\0\0\0\x0f\x05'
  CALL_ITSELF='\xe8\xfb\xff\xff\xff' RETURN_2='\xb8\x02\0\0\0\xc3'
fi

scenarios() {
  printf '%s\n' 'reserve a 1M' 'report summary' 'commit a 4K' 'report summary' >a.scn
  echo 'expect total.mmap.reserved == 0' >b.scn
  mkdir -p tmp
  export TMPDIR=$PWD/tmp
}

# overwrite OFFSET BYTES: in a fresh copy of the library.
overwrite() {
  cp "$REAL" libjvm.so
  printf '%b' "$2" | dd of=libjvm.so bs=1 seek="$1" conv=notrunc status=none
}

# The library's code lies at the same offsets in the file as in memory.
replace_function() { overwrite $((16#$(nm "$REAL" | awk -v name="$1" '$3 == name { print $1 }'))) "$2"; }

refused_with() {
  scenarios
  exits 2 scn run --jvm "$1" a.scn
  err_has "$2"
}

nothing_is_left() {
  holds test -z "$(ls -A tmp)" -a -z "$(find . -name 'hs_err*' -o -name 'core*')"
  ! grep -qsF "$PWD/libjvm.so" /proc/[0-9]*/maps || fail "a process still has the library"
}

# The fault is a.scn's verdict, at its commit, and b.scn still runs.
fails_at_the_commit() {
  scenarios
  exits 1 scn run -j 1 --timeout 2 --jvm libjvm.so a.scn b.scn
  out_has 'a.scn:3: commit a 4K'
  out_has "$1"
  out_has '1 passed, 1 failed'
  nothing_is_left
}

test_no_such_path() { refused_with nowhere/jdk 'nowhere/jdk: No such file or directory'; }
test_a_folder_with_no_library() { refused_with . 'no libjvm.so in'; }
test_a_file_that_is_no_library() { refused_with a.scn 'not an ELF library'; }

test_another_jvm() {
  echo 'int JNI_CreateJavaVM(void) { return 0; }' | cc -shared -x c - -o libjvm.so
  refused_with libjvm.so 'this is not HotSpot'
}

test_a_stripped_library() {
  strip -o libjvm.so "$REAL"
  refused_with libjvm.so 'this library is stripped'
}

test_a_stripped_library_works_through_its_debug_file() {
  objcopy --only-keep-debug "$REAL" libjvm.debuginfo
  objcopy --strip-all --remove-section=.gnu_debuglink "$REAL" libjvm.so
  objcopy --add-gnu-debuglink=libjvm.debuginfo libjvm.so
  scenarios
  exits 0 scn run --jvm libjvm.so a.scn
  echo 'of another build' >>libjvm.debuginfo
  refused_with libjvm.so 'this library is stripped'
}

# The server is a folder here, which has the debug file under the library's build id.
test_no_debuginfod_server_is_asked() {
  printf '\4\0\0\0\4\0\0\0\3\0\0\0GNU\0\x12\x34\x56\x78' >note
  objcopy --add-section .note.gnu.build-id=note "$REAL" whole.so
  mkdir -p server/buildid/12345678
  objcopy --only-keep-debug whole.so server/buildid/12345678/debuginfo
  strip -o libjvm.so whole.so
  DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache \
    refused_with libjvm.so 'this library is stripped'
  holds test ! -e cache
}

test_a_truncated_library() {
  head -c 100000 "$REAL" >libjvm.so
  refused_with libjvm.so 'truncated or damaged'
}

test_another_processor() {
  overwrite 18 '\x15' # e_machine
  refused_with libjvm.so 'this library is for ppc64le, and needs an scn that was built for that'
  overwrite 18 '\xf3'
  refused_with libjvm.so 'this library is for riscv64'
  overwrite 4 '\x01' # the class
  refused_with libjvm.so 'this library is for 32 bits'
}

test_the_library_of_zero_is_found() {
  scenarios
  mkdir -p jdk/lib/zero
  ln -s "$REAL" jdk/lib/zero
  exits 0 scn run --jvm jdk a.scn
}

test_a_missing_function() {
  objcopy --strip-symbol="$COMMIT" "$REAL" libjvm.so
  refused_with libjvm.so 'this build lacks VirtualMemoryTracker::add_committed_region'
}

test_every_missing_function_is_named_with_the_way_out() {
  objcopy --strip-symbol="$COMMIT" --strip-symbol="$NAME_FUNCTION" "$REAL" libjvm.so
  refused_with libjvm.so "  $COMMIT"
  err_has "  $NAME_FUNCTION"
  err_has 'SCN_RENAMED=OLD=NEW'
}

test_a_renamed_function_is_found_by_its_new_name() {
  local new=${COMMIT/20add_committed_region/10add_commit} renames
  objcopy --redefine-sym "$COMMIT=$new" "$REAL" libjvm.so
  refused_with libjvm.so "$COMMIT"
  for renames in add_committed_region=add_commit "other=else, $COMMIT=$new"; do
    SCN_RENAMED=$renames exits 0 scn run --jvm libjvm.so a.scn
    out_has '1 passed'
    SCN_RENAMED=$renames exits 0 scn compare --from "$REAL" --to libjvm.so a.scn
  done
  SCN_RENAMED=add_committed_region=misspelt refused_with libjvm.so "It is now 'add_committed_region=misspelt'"
  SCN_RENAMED=add_commit refused_with libjvm.so "SCN_RENAMED: 'add_commit' is not OLD=NEW"
}

test_a_function_that_nothing_calls_cannot_be_wrapped() {
  local probe=_ZN2os18committed_in_rangeEPhmRS0_Rm
  cp "$REAL" libjvm.so
  SCN_RENAMED=$probe=JNI_GetCreatedJavaVMs refused_with libjvm.so \
    'nothing in this build calls JNI_GetCreatedJavaVMs'
}

test_a_table_of_another_size() {
  SCN_RENAMED=_ZN19MallocMemorySummary9_snapshotE=tty refused_with "$REAL" \
    'tty has 8 bytes, which is no layout that scn knows for 27 tags'
}

set_debug_level() {
  replace_function _ZN19Abstract_VM_Version15jdk_debug_levelEv "$RETURN_NEXT_TEXT$1\0"
}

test_an_old_debug_build() {
  set_debug_level fastdebug
  refused_with libjvm.so 'this JDK 17.0.18 is a debug build, which may have guards'
  REAL=$(echo "$JDKS"/8.0.472/jre/lib/*/server/libjvm.so)
  replace_function _ZN19Abstract_VM_Version10vm_releaseEv "${RETURN_NEXT_TEXT}25.71-b00-debug\0"
  refused_with libjvm.so 'this JDK 8.0.71 is a debug build'
}

test_an_old_optimized_build() {
  objcopy --redefine-sym _ZN5Arena13move_contentsEPS_=_ZNK12AllocatedObj8print_onEP12outputStream \
    "$REAL" libjvm.so
  refused_with libjvm.so 'this JDK 17.0.18 is an optimized build'
}

test_a_debug_build_must_have_what_its_assertions_need() {
  REAL=$JDKS/25.0.2/lib/jvm/lib/server/libjvm.so
  export LD_LIBRARY_PATH=$JDKS/25.0.2/lib
  set_debug_level fastdebug
  refused_with libjvm.so 'this build lacks os::_mutex_init_done'
}

test_a_scratch_folder_that_cannot_be_made() {
  TMPDIR=/nonexistent exits 2 scn run --jvm "$REAL" "$SOURCE/scenarios/defects/middle-release.scn"
  err_has 'no scratch folder can be made in /nonexistent'
  out_lacks xfail
  TMPDIR=/nonexistent exits 2 scn fuzz --jvm "$REAL" --out found
  holds test ! -e found
}

test_a_tag_that_no_profile_has() {
  LC_ALL=C sed 's/String Deduplication\x00/Vendor Specific Pool\x00/' "$REAL" >libjvm.so
  printf '%s\n' 'tag mtVendorSpecificPool' 'malloc a 4K tag=mtVendorSpecificPool' 'report summary' >a.scn
  exits 0 scn show --jvm libjvm.so a.scn
  out_has 'Vendor Specific Pool (reserved=4KB, committed=4KB)'
  echo 'expect mtStringDedup.malloc.size == 0' >b.scn
  exits 1 scn run --jvm libjvm.so b.scn
  out_has 'this build has no tag mtStringDedup'
}

test_a_crash_while_loading() {
  replace_function _ZN2os4initEv "$ILLEGAL"
  refused_with libjvm.so 'crashed or hung while it was being loaded'
}

test_a_crash() {
  replace_function "$COMMIT" "$ILLEGAL"
  fails_at_the_commit 'the library crashed with SIGILL'
  exits 1 scn show --jvm libjvm.so a.scn
  out_has 'Total: reserved=1024KB'
}

test_an_overflow_of_the_stack_is_a_crash_of_the_library() {
  replace_function "$COMMIT" "$CALL_ITSELF"
  ulimit -s 8192
  fails_at_the_commit 'the library crashed with SIGSEGV'
}

test_a_process_that_the_machine_kills_is_no_outcome() {
  replace_function "$COMMIT" "$JUMP_TO_ITSELF"
  scenarios
  ulimit -t 1 # of each process, and only the child spins
  exits 2 scn bless --timeout 300 --jvm libjvm.so --baseline stored a.scn
  holds grep -q "the machine ended the scenario's process with SIG" "$OUT" "$ERR"
  holds test -z "$(find . -name '*.outcome')"
}

test_a_lack_of_address_space_is_no_outcome() {
  ! grep -q '__[at]san_init' "$SCN" || return 0 # a sanitizer needs terabytes of it
  printf '%s\n' 'os-reserve heap 200G' 'expect total.mmap.reserved == 200G' >a.scn
  ulimit -v 16000000
  exits 2 scn show --jvm "$REAL" a.scn
  err_has 'this machine cannot map 200G more'
}

# Their reports would fill the console's megabyte.
test_a_thousand_expected_fatal_errors() {
  printf '%s\n' 'repeat 1000' 'malloc a 16 tag=mtTest' 'write a+16 0' 'free a fails=overrun' \
    'expect-damage a+16' end >a.scn
  exits 0 scn run --jvm "$JDKS/25.0.2" a.scn
}

test_the_trackers_own_memory_cannot_be_checked_or_limited() {
  printf '%s\n' 'malloc a 16 tag=mtTest' baseline 'expect mtNMT.malloc.count == 0' >a.scn
  printf '%s\n' 'limit mtNMT 1' 'report detail' 'expect-line "Total:"' >b.scn
  exits 77 scn run -v --jvm "$JDKS/25.0.2" a.scn b.scn
  out_has "the tracker's own memory is not counted"
}

test_a_hang() {
  replace_function "$COMMIT" "$JUMP_TO_ITSELF"
  fails_at_the_commit 'the library hung: no result within the time limit of 2 s'
}

test_an_exit() {
  replace_function "$COMMIT" "$EXIT_WITH_3"
  fails_at_the_commit 'ended with status 3'
}

test_a_fatal_error() {
  cp "$REAL" libjvm.so
  scenarios
  printf '%s\n' 'reserve a 1M tag=gc' 'reserve b 4K tag=test at=a' 'report summary' >a.scn
  exits 1 scn show --jvm libjvm.so a.scn
  err_has 'a.scn:2: reserve b'
  err_has 'stopped with a fatal error (virtualMemoryTracker.cpp:'
  nothing_is_left
}

test_killing_scn_during_a_hang_leaves_nothing() {
  replace_function "$COMMIT" "$JUMP_TO_ITSELF"
  scenarios
  "$SCN" run -j 1 --jvm libjvm.so a.scn >"$OUT" 2>"$ERR" &
  local tries
  for ((tries = 0; tries < 300; tries++)); do [[ -z $(ls -A tmp) ]] && sleep 0.1; done
  holds test -n "$(ls -A tmp)"
  kill -KILL $!
  for ((tries = 0; tries < 300; tries++)); do
    grep -qsF "$PWD/libjvm.so" /proc/[0-9]*/maps || break
    sleep 0.1
  done
  nothing_is_left
}

test_a_changed_format_string_is_a_mismatch() {
  overwrite "$(grep -obUa 'Omitting categories' "$REAL" | head -n 1 | cut -d: -f1)" Dropping
  scenarios
  exits 1 scn run --jvm libjvm.so a.scn
  out_has '+(Dropping categories weighting less than 1KB)'
}

test_a_library_that_counts_with_tracking_off() {
  replace_function _ZN7NMTUtil20parse_tracking_levelEPKc "$RETURN_2" # which is NMT_summary
  printf '%s\n' 'level off' 'malloc a 1K tag=mtTest' 'expect mtTest.malloc.size == 0' >a.scn
  exits 0 scn run --jvm "$REAL" a.scn
  exits 1 scn run --jvm libjvm.so a.scn
  out_has 'expected 0, found 1024'
}

run_tests
