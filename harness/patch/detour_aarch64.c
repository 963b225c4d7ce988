/* A jump replaces the function's first instruction, which moves to a stub that ends in a jump back.
 * No decoder is needed, as only a few kinds of instruction depend on their place. */
#include "patch/detour.h"

enum { INSTRUCTION_BYTES = 4, REGISTER_BITS = 31, X16 = 16 };
#define B 0x14000000U
#define BR_X16 0xd61f0200U
#define MOV_W17 0x52800011U
#define LOAD_FROM_NEXT_BUT_ONE 0x58000040U

static bool is_b(uint32_t instruction) { return (instruction & 0xfc000000) == B; }
static bool is_bl(uint32_t instruction) { return (instruction & 0xfc000000) == 0x94000000; }
static bool is_adr_or_adrp(uint32_t instruction) {
  return (instruction & 0x1f000000) == 0x10000000;
}
static bool is_add_constant(uint32_t instruction) {
  return (instruction & 0xffc00000) == 0x91000000;
}
static bool loads_literal(uint32_t instruction) { return (instruction & 0x3b000000) == 0x18000000; }

/* How many bits the distance has in B.cond, CBZ, CBNZ, TBZ and TBNZ. 0 for any other. */
static unsigned conditional_bits(uint32_t instruction) {
  if ((instruction & 0xff000000) == 0x54000000 || (instruction & 0x7e000000) == 0x34000000)
    return 19;
  return (instruction & 0x7e000000) == 0x36000000 ? 14 : 0;
}

static uintptr_t signed_field(uint32_t instruction, unsigned lowest, unsigned bits) {
  return (uintptr_t)((int32_t)(instruction << (32 - lowest - bits)) >> (32 - bits));
}

static uintptr_t result_of_adr(uint32_t instruction, uintptr_t address) {
  uintptr_t distance = signed_field(instruction, 5, 19) * 4 + (instruction >> 29 & 3);
  bool is_adrp = instruction >> 31;
  return is_adrp ? address - address % 4096 + distance * 4096 : address + distance;
}

static const char too_far[] = "the stubs are more than 128M from it";

bool detours_are_possible(GError **error) {
  (void)error;
  return true;
}

static uintptr_t next_address(const struct stubs *stubs) {
  return stubs->address + stubs->code->len;
}

static void append(struct stubs *stubs, uint32_t instruction) {
  g_byte_array_append(stubs->code, (const uint8_t *)&instruction, sizeof instruction);
}

static void append_address(struct stubs *stubs, uintptr_t address) {
  g_byte_array_append(stubs->code, (const uint8_t *)&address, sizeof address);
}

/* 0 if it is out of reach. */
static uint32_t jump(uintptr_t from, uintptr_t to) {
  uint32_t instruction = B | ((uint32_t)(to - from) >> 2 & 0x03ffffff);
  return from + INSTRUCTION_BYTES * signed_field(instruction, 0, 26) == to ? instruction : 0;
}

static const char *append_jump(struct stubs *stubs, uintptr_t target) {
  uint32_t instruction = jump(next_address(stubs), target);
  append(stubs, instruction);
  return instruction ? NULL : too_far;
}

static const char *move_instruction(struct stubs *stubs, uint32_t instruction, uintptr_t address) {
  unsigned bits = conditional_bits(instruction);
  if (is_bl(instruction) || loads_literal(instruction))
    return "it starts with a call or the load of a literal";
  if (is_b(instruction))
    return append_jump(stubs, address + INSTRUCTION_BYTES * signed_field(instruction, 0, 26));

  /* What these two need lies behind the jump back. */
  if (is_adr_or_adrp(instruction))
    append(stubs, LOAD_FROM_NEXT_BUT_ONE | (instruction & REGISTER_BITS));
  else if (bits)
    append(stubs, (instruction & ~(((1U << bits) - 1) << 5)) | 2 << 5);
  else
    append(stubs, instruction);
  if (append_jump(stubs, address + INSTRUCTION_BYTES)) return too_far;
  if (is_adr_or_adrp(instruction)) append_address(stubs, result_of_adr(instruction, address));
  return bits ? append_jump(stubs, address + INSTRUCTION_BYTES * signed_field(instruction, 5, bits))
              : NULL;
}

static uint32_t instruction_at(const uint8_t *code) {
  uint32_t instruction = 0;
  memcpy(&instruction, code, sizeof instruction);
  return instruction;
}

const char *add_detour(struct stubs *stubs, struct hook *hook, uint8_t hook_number,
                       const uint8_t *code, size_t bytes) {
  uint32_t entry = jump(hook->function, next_address(stubs));
  if (bytes < INSTRUCTION_BYTES) return "it is shorter than a jump";
  if (!entry) return too_far;
  hook->jump_bytes = sizeof entry;
  memcpy(hook->jump, &entry, sizeof entry);
  /* Any call may lose x16 and x17. */
  append(stubs, MOV_W17 | (uint32_t)hook_number << 5);
  append(stubs, LOAD_FROM_NEXT_BUT_ONE | X16);
  append(stubs, BR_X16);
  append_address(stubs, stubs->interceptor);
  hook->moved_function = next_address(stubs);
  return move_instruction(stubs, instruction_at(code), hook->function);
}

/* ADRP and ADD. A linker may have made the first an ADR, or the two a NOP and an ADR. */
uintptr_t constant_of_function(uintptr_t address, const uint8_t *code, size_t bytes) {
  uintptr_t constant = 0;
  for (size_t at = 0; at + INSTRUCTION_BYTES <= bytes; at += INSTRUCTION_BYTES) {
    uint32_t instruction = instruction_at(code + at);
    if (is_adr_or_adrp(instruction)) constant = result_of_adr(instruction, address + at);
    if (constant && is_add_constant(instruction)) return constant + (instruction >> 10 & 0xfff);
  }
  return constant;
}
