/* Where transcripts show blocks, whose real addresses differ from run to run. */
#include "replay/backend.h"

#include <inttypes.h>

enum { ADDRESS_LENGTH = 18, DUMP_REACH_BYTES = 128 };

static const uintptr_t FIRST_STAND_IN = 0x0000600000000000, STAND_IN_SPACING = UINT64_C(1) << 32;

uintptr_t stand_in_address(const struct step *step) {
  return FIRST_STAND_IN + step->op->object * STAND_IN_SPACING;
}

void show_stand_ins(GString *text, const struct step *step) {
  if (!step->op->object) return;
  for (char *at = text->str; (at = strstr(at, "0x")); at++) {
    char *end = NULL, shown[ADDRESS_LENGTH + 1];
    uintptr_t offset = g_ascii_strtoull(at, &end, 16) - (uintptr_t)step->object;
    bool is_near = offset + DUMP_REACH_BYTES < step->object_bytes + (size_t)2 * DUMP_REACH_BYTES;
    if (end - at != ADDRESS_LENGTH || !is_near) continue;
    g_snprintf(shown, sizeof shown, "0x%016" PRIxPTR, stand_in_address(step) + offset);
    memcpy(at, shown, ADDRESS_LENGTH);
  }
}
