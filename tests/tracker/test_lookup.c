/* What pp says of a block. */
#include "script_fixture.h"

/* Blocks follow each other in the heap, so these lie all over several pages. */
TEST(a_block_is_found_wherever_it_lies_in_its_page) {
  for (unsigned bytes = 100; bytes < 228; bytes++) {
    scn_add(script, "malloc block%u %u tag=mtTest", bytes, bytes);
    scn_add(script, "pp block%u", bytes);
    scn_add(script, "expect-line \" %u\"", bytes); /* its size, in any release's wording */
  }
  assert_scn_passes(script);
}
