#include "patch/processor.h"

/* BRCL and BRASL. The second byte has a condition or a register, and then which of them it is. The
 * distance is in halfwords, and reaches 4G. */
enum { RELATIVE_LONG = 0xc0, KIND_BITS = 0x0f, JUMP = 4, CALL = 5, ALWAYS = 0xf0 };
enum { BRANCH_BYTES = 6, RELAY_BYTES = 16 };

static size_t distance_of(const uint8_t *branch) {
  int32_t halfwords = 0;
  memcpy(&halfwords, branch + 2, sizeof halfwords);
  return 2 * (size_t)GINT32_FROM_BE(halfwords);
}

static void visit_branches(const uint8_t *code, size_t bytes, branch_visitor *visit,
                           void *context) {
  for (size_t at = 0; at + BRANCH_BYTES <= bytes; at += 2) {
    if (code[at] != RELATIVE_LONG) continue;
    int kind = code[at + 1] & KIND_BITS;
    if (kind == JUMP || kind == CALL) visit(context, at, at + distance_of(code + at));
  }
}

static bool aim_branch(uint8_t *branch, uintptr_t target) {
  uint32_t halfwords = GUINT32_TO_BE((uint32_t)((target - (uintptr_t)branch) / 2));
  memcpy(branch + 2, &halfwords, sizeof halfwords);
  return (uintptr_t)branch + distance_of(branch) == target;
}

static bool write_jump(uint8_t *place, uintptr_t target) {
  place[0] = RELATIVE_LONG;
  place[1] = ALWAYS | JUMP;
  return aim_branch(place, target);
}

/* lgrl %r1, function; br %r1 */
static void write_relay(uint8_t *place, uintptr_t function) {
  const uint64_t relay[] = {GUINT64_TO_BE(0xc4180000000407f1), GUINT64_TO_BE(function)};
  memcpy(place, relay, RELAY_BYTES);
}

const struct processor processor_s390x = {
    .name = "s390x",
    .machine = EM_S390,
    .byte_order = ELFDATA2MSB,
    .import_relocations = {R_390_JMP_SLOT, R_390_GLOB_DAT},
    .jump_bytes = BRANCH_BYTES,
    .relay_bytes = RELAY_BYTES,
    .visit_branches = visit_branches,
    .aim_branch = aim_branch,
    .write_jump = write_jump,
    .write_relay = write_relay,
};
