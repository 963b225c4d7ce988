/* A jump replaces the function's first instructions, which move to a stub that ends in a jump back.
 */
#include "patch/detour.h"

#include <Zydis/Zydis.h>

enum {
  JUMP_BYTES = 5,
  PUSH_BYTE = 0x6a,
  CALL_NEAR = 0xe8,
  JUMP_NEAR = 0xe9,
  TWO_BYTE_OPCODE = 0x0f,
  SHORT_JUMP_IF = 0x70, /* the low four bits of these two are the condition */
  NEAR_JUMP_IF = 0x80,
  CONDITION_BITS = 0x0f,
};

static const char too_far[] = "the stubs are more than 2G from it";

bool detours_are_possible(GError **error) {
  (void)error;
  return true;
}

static uintptr_t next_address(const struct stubs *stubs) {
  return stubs->address + stubs->code->len;
}

static void append_byte(struct stubs *stubs, uint8_t byte) {
  g_byte_array_append(stubs->code, &byte, 1);
}

static bool put_distance(uint8_t *place, uintptr_t from, uintptr_t to) {
  int64_t distance = (int64_t)(to - from);
  int32_t narrow = (int32_t)distance;
  memcpy(place, &narrow, sizeof narrow);
  return narrow == distance;
}

static bool append_branch(struct stubs *stubs, uint8_t opcode, uintptr_t target) {
  uint8_t branch[JUMP_BYTES] = {opcode};
  bool reaches = put_distance(branch + 1, next_address(stubs) + sizeof branch, target);
  g_byte_array_append(stubs->code, branch, sizeof branch);
  return reaches;
}

static void append_entry(struct stubs *stubs, uint8_t hook_number) {
  static const uint8_t jump_to_next_word[] = {0xff, 0x25, 0, 0, 0, 0};
  append_byte(stubs, PUSH_BYTE);
  append_byte(stubs, hook_number);
  g_byte_array_append(stubs->code, jump_to_next_word, sizeof jump_to_next_word);
  g_byte_array_append(stubs->code, (const uint8_t *)&stubs->interceptor, sizeof stubs->interceptor);
}

static bool decode(const uint8_t *code, size_t bytes, ZydisDecodedInstruction *instruction) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, code, bytes, instruction));
}

static bool is_relative(const ZydisDecodedInstruction *instruction) {
  return instruction->attributes & ZYDIS_ATTRIB_IS_RELATIVE;
}

static uintptr_t relative_operand(const ZydisDecodedInstruction *instruction, uintptr_t address) {
  return address + instruction->length + (uintptr_t)instruction->raw.disp.value;
}

static bool is_branch(const ZydisDecodedInstruction *instruction) {
  return instruction->raw.imm[0].is_relative;
}

static uintptr_t branch_target(const ZydisDecodedInstruction *instruction, uintptr_t address) {
  return address + instruction->length + (uintptr_t)instruction->raw.imm[0].value.s;
}

static const char *move_branch(struct stubs *stubs, const ZydisDecodedInstruction *instruction,
                               uintptr_t address) {
  unsigned family = instruction->opcode & ~(unsigned)CONDITION_BITS;
  uint8_t opcode = instruction->mnemonic == ZYDIS_MNEMONIC_CALL ? CALL_NEAR : JUMP_NEAR;
  if (family == SHORT_JUMP_IF || family == NEAR_JUMP_IF) {
    append_byte(stubs, TWO_BYTE_OPCODE);
    opcode = NEAR_JUMP_IF | (instruction->opcode & CONDITION_BITS);
  } else if (opcode == JUMP_NEAR && instruction->mnemonic != ZYDIS_MNEMONIC_JMP) {
    return "it starts with a branch that has no long form";
  }
  return append_branch(stubs, opcode, branch_target(instruction, address)) ? NULL : too_far;
}

static const char *move_instruction(struct stubs *stubs, const ZydisDecodedInstruction *instruction,
                                    const uint8_t *code, uintptr_t address) {
  if (is_branch(instruction)) return move_branch(stubs, instruction, address);
  size_t start = stubs->code->len;
  g_byte_array_append(stubs->code, code, instruction->length);
  if (!is_relative(instruction)) return NULL;
  uintptr_t operand = relative_operand(instruction, address);
  uint8_t *displacement = stubs->code->data + start + instruction->raw.disp.offset;
  return put_distance(displacement, next_address(stubs), operand) ? NULL : too_far;
}

const char *add_detour(struct stubs *stubs, struct hook *hook, uint8_t hook_number,
                       const uint8_t *code, size_t bytes) {
  if (bytes < JUMP_BYTES) return "it is shorter than a jump";
  hook->jump_bytes = JUMP_BYTES;
  hook->jump[0] = JUMP_NEAR;
  if (!put_distance(hook->jump + 1, hook->function + JUMP_BYTES, next_address(stubs)))
    return too_far;
  append_entry(stubs, hook_number);
  hook->moved_function = next_address(stubs);

  ZydisDecodedInstruction instruction;
  size_t moved_bytes = 0;
  for (size_t at = 0; at < bytes; at += instruction.length) {
    if (!decode(code + at, bytes - at, &instruction))
      return "it has an instruction that Zydis cannot decode";
    uintptr_t target = branch_target(&instruction, hook->function + at);
    if (is_branch(&instruction) && target > hook->function && target < hook->function + JUMP_BYTES)
      return "it branches into its first five bytes";
    if (at >= JUMP_BYTES) continue;
    const char *problem = move_instruction(stubs, &instruction, code + at, hook->function + at);
    if (problem) return problem;
    moved_bytes += instruction.length;
  }
  return append_branch(stubs, JUMP_NEAR, hook->function + moved_bytes) ? NULL : too_far;
}

uintptr_t constant_of_function(uintptr_t address, const uint8_t *code, size_t bytes) {
  ZydisDecodedInstruction instruction;
  for (size_t at = 0; decode(code + at, bytes - at, &instruction); at += instruction.length)
    if (instruction.mnemonic == ZYDIS_MNEMONIC_LEA && is_relative(&instruction))
      return relative_operand(&instruction, address + at);
  return 0;
}
