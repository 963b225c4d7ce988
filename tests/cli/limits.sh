#!/usr/bin/env bash
# The stated limits, real memory, and corruption that must stay inside the scenario.
# shellcheck source=tests/cli/lib.sh
source "$(dirname "$0")/lib.sh"

test_a_file_of_256_megabytes_is_read() {
  { yes "#$(printf '%1022s' '')" | head -c 256M && echo 'expect total.malloc.count == 1'; } >a.scn
  exits 1 scn run
  out_has 'a.scn:262145: expect'
}

test_a_larger_file_than_the_limit_is_refused() {
  truncate -s 1T a.scn
  exits 2 scn run
  err_has 'a.scn: the file is larger than the limit of 512 MB'
}

test_operations_are_counted_after_repeat() {
  printf '%s\n' 'repeat 10000' 'repeat 1000' report report end end >a.scn
  exits 0 scn check
  echo report >>a.scn
  exits 2 scn run
  err_has 'a.scn:7:1: this passes the limit of 20000000 operations'
}

test_too_many_lines_are_refused_before_they_are_parsed() {
  { echo 'level off' && echo 'pp nowhere' && yes 'pp 0' | head -n 20000000; } >a.scn
  exits 2 scn run
  err_has 'a.scn:20000002:1: this passes the limit of 20000000 operations'
}

test_ten_million_operations_run() {
  printf '%s\n' 'repeat 10000000' 'zero-fill off' end 'expect total.malloc.count == 1' >a.scn
  exits 1 scn run
  out_has 'a.scn:4: expect'
}

test_virtual_memory_costs_nothing() {
  printf '%s\n' 'reserve a 1000T' 'commit a 999T' 'expect total.mmap.committed == 999T' >a.scn
  exits 0 scn run
}

test_more_real_memory_than_there_is() {
  local line
  for line in 'malloc c 900T tag=gc' 'realloc b 900T' 'arena-alloc a 900T' 'arena c tag=gc size=900T'; do
    printf '%s\n' 'malloc b 1 tag=gc' 'arena a tag=gc' "$line" report >a.scn
    exits 2 scn show a.scn
    err_has "a.scn:3: $line"
    err_has 'more real memory than this machine has'
  done
}

test_damage_to_any_byte_around_a_block_is_a_verdict() {
  local offset byte use number=0
  for offset in -{1..32} +{0,23,24,25,26,55}; do
    for byte in 0 0xff; do
      for use in 'free a' 'realloc a 4K' 'pp a+1' 'free a+8'; do
        number=$((number + 1))
        printf '%s\n' 'malloc a 24 tag=gc site=f' "write a$offset $byte" "$use" \
          'expect gc.malloc.count == 7' >$number.scn
      done
    done
  done
  exits 1 scn run
  out_has "0 passed, $number failed"
}

test_a_write_further_out_is_refused() {
  local line
  for line in 'write a-33 0' 'write a+56 0' 'write a 0 count=57' 'write a+1T 0'; do
    printf '%s\n' 'malloc a 24 tag=gc' "$line" report >a.scn
    exits 2 scn show a.scn
    err_has 'more than 32 bytes outside the block'
  done
}

test_a_bad_free_with_tracking_off_is_refused() {
  printf '%s\n' 'level off' 'malloc a 24 tag=gc' 'free a' 'free a' report >a.scn
  exits 2 scn show a.scn
  err_has 'a.scn:4: free a'
}

run_tests
