#include "patch/processor.h"

/* B and BL differ in the top bit. The distance is in instructions, and reaches 128M. */
enum { B = 0x14000000, OPCODE_BITS = 0x7c000000, DISTANCE_BITS = 0x03ffffff };
enum { INSTRUCTION_BYTES = 4, RELAY_BYTES = 16 };

static size_t distance_of(uint32_t branch) { return (size_t)((int32_t)(branch << 6) >> 4); }

static void visit_branches(const uint8_t *code, size_t bytes, branch_visitor *visit,
                           void *context) {
  for (size_t at = 0; at + INSTRUCTION_BYTES <= bytes; at += INSTRUCTION_BYTES) {
    uint32_t instruction = GUINT32_FROM_LE(*(const uint32_t *)(code + at));
    if ((instruction & OPCODE_BITS) == B) visit(context, at, at + distance_of(instruction));
  }
}

static bool aim_branch(uint8_t *branch, uintptr_t target) {
  uint32_t instruction = (GUINT32_FROM_LE(*(uint32_t *)branch) & ~(uint32_t)DISTANCE_BITS) |
                         ((uint32_t)(target - (uintptr_t)branch) >> 2 & DISTANCE_BITS);
  *(uint32_t *)branch = GUINT32_TO_LE(instruction);
  return (uintptr_t)branch + distance_of(instruction) == target;
}

static bool write_jump(uint8_t *place, uintptr_t target) {
  *(uint32_t *)place = GUINT32_TO_LE(B);
  return aim_branch(place, target);
}

/* ldr x16, function; br x16. Any call may lose x16, and a landing pad accepts a jump through it. */
static void write_relay(uint8_t *place, uintptr_t function) {
  const uint64_t relay[] = {GUINT64_TO_LE(0xd61f020058000050), GUINT64_TO_LE(function)};
  memcpy(place, relay, RELAY_BYTES);
}

const struct processor processor_aarch64 = {
    .name = "aarch64",
    .machine = EM_AARCH64,
    .byte_order = ELFDATA2LSB,
    .import_relocations = {R_AARCH64_JUMP_SLOT, R_AARCH64_GLOB_DAT},
    .jump_bytes = INSTRUCTION_BYTES,
    .relay_bytes = RELAY_BYTES,
    .visit_branches = visit_branches,
    .aim_branch = aim_branch,
    .write_jump = write_jump,
    .write_relay = write_relay,
};
