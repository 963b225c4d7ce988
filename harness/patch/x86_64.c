#include "patch/processor.h"

/* A branch is an opcode and a distance from its end. A conditional jump has a prefix too, and the
 * condition in the low half of its opcode. */
enum { CALL = 0xe8, JUMP = 0xe9, PREFIX = 0x0f, JUMP_IF = 0x80, CONDITION_BITS = 0x0f };
enum { BRANCH_BYTES = 5, RELAY_BYTES = 13 };

static size_t distance_of(const uint8_t *branch) {
  int32_t distance = 0;
  memcpy(&distance, branch + 1, sizeof distance);
  return BRANCH_BYTES + (size_t)distance;
}

static void visit_branches(const uint8_t *code, size_t bytes, branch_visitor *visit,
                           void *context) {
  static const uint8_t first_bytes[] = {CALL, JUMP, PREFIX};
  const uint8_t *end = code + bytes;
  for (size_t i = 0; i < sizeof first_bytes; i++) {
    for (const uint8_t *at = code; (at = memchr(at, first_bytes[i], (size_t)(end - at))); at++) {
      const uint8_t *branch = *at == PREFIX ? at + 1 : at;
      if (end - branch < BRANCH_BYTES) break;
      if (*at == PREFIX && (*branch & ~CONDITION_BITS) != JUMP_IF) continue;
      visit(context, (size_t)(branch - code), (size_t)(branch - code) + distance_of(branch));
    }
  }
}

static bool aim_branch(uint8_t *branch, uintptr_t target) {
  uint32_t distance = (uint32_t)(target - (uintptr_t)branch - BRANCH_BYTES);
  memcpy(branch + 1, &distance, sizeof distance);
  return (uintptr_t)branch + distance_of(branch) == target;
}

static bool write_jump(uint8_t *place, uintptr_t target) {
  *place = JUMP;
  return aim_branch(place, target);
}

/* movabs $function, %r11; jmp *%r11. A variadic function reads %al, so %rax must stay. */
static void write_relay(uint8_t *place, uintptr_t function) {
  memcpy(place, (const uint8_t[RELAY_BYTES]){0x49, 0xbb, [10] = 0x41, 0xff, 0xe3}, RELAY_BYTES);
  memcpy(place + 2, &function, sizeof function);
}

const struct processor processor_x86_64 = {
    .name = "x86-64",
    .machine = EM_X86_64,
    .byte_order = ELFDATA2LSB,
    .import_relocations = {R_X86_64_JUMP_SLOT, R_X86_64_GLOB_DAT},
    .jump_bytes = BRANCH_BYTES,
    .relay_bytes = RELAY_BYTES,
    .visit_branches = visit_branches,
    .aim_branch = aim_branch,
    .write_jump = write_jump,
    .write_relay = write_relay,
};
