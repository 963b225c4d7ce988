/* A realloc keeps a block's contents, and writes a good footer at any offset in a word. */
#include "script_fixture.h"

enum { WORD_BYTES = 8 };

/* The block is filled to its last byte, and each later call checks the footer. */
static void resize(unsigned old_bytes, unsigned new_bytes) {
  scn_add(script, "malloc block %u tag=mtTest", old_bytes);
  scn_add(script, "write block %u count=%u", old_bytes, old_bytes);
  scn_add(script, "realloc block %u", new_bytes);
  scn_add(script, "expect-bytes block %u count=%u", old_bytes,
          old_bytes < new_bytes ? old_bytes : new_bytes);
  scn_add(script, "write block 0 count=%u", new_bytes);
  scn_add(script, "expect mtTest.malloc.size == %u", new_bytes);
  scn_add(script, "free block");
}

TEST(a_block_grows_and_shrinks_between_any_two_alignments) {
  for (unsigned small = 40; small < 40 + WORD_BYTES; small++) {
    for (unsigned large = 88; large < 88 + WORD_BYTES; large++) {
      resize(small, large);
      resize(large, small);
    }
  }
  scn_add(script, "expect mtTest.malloc.size == 0");
  assert_scn_passes(script);
}
