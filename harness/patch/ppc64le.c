#include "patch/processor.h"

/* B and BL differ in the lowest bit. They reach 32M. */
enum { B = 0x48000000, DISTANCE_BITS = 0x03fffffc, LINK_BIT = 1 };
enum { INSTRUCTION_BYTES = 4, RELAY_BYTES = 40 };

static size_t distance_of(uint32_t branch) {
  return (size_t)((int32_t)((branch & DISTANCE_BITS) << 6) >> 6);
}

static void visit_branches(const uint8_t *code, size_t bytes, branch_visitor *visit,
                           void *context) {
  for (size_t at = 0; at + INSTRUCTION_BYTES <= bytes; at += INSTRUCTION_BYTES) {
    uint32_t instruction = GUINT32_FROM_LE(*(const uint32_t *)(code + at));
    if ((instruction & ~(uint32_t)(DISTANCE_BITS | LINK_BIT)) == B)
      visit(context, at, at + distance_of(instruction));
  }
}

static bool aim_branch(uint8_t *branch, uintptr_t target) {
  uint32_t instruction = (GUINT32_FROM_LE(*(uint32_t *)branch) & ~(uint32_t)DISTANCE_BITS) |
                         ((uint32_t)(target - (uintptr_t)branch) & DISTANCE_BITS);
  *(uint32_t *)branch = GUINT32_TO_LE(instruction);
  return (uintptr_t)branch + distance_of(instruction) == target;
}

static bool write_jump(uint8_t *place, uintptr_t target) {
  *(uint32_t *)place = GUINT32_TO_LE(B);
  return aim_branch(place, target);
}

#if defined(__powerpc64__) && _CALL_ELF == 2
/* A call within a library expects r2 to be kept, and a stand-in sets its own. So this calls it in a
 * frame that keeps r2, with a copy of eight arguments that did not fit in registers. It gets the
 * return address in r0, and in r11 the relay's address plus 8. */
extern const char call_keeping_r2[] __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n"
        ".balign 4\n"
        "call_keeping_r2:\n"
        "  ld 12, 24(11); std 0, 16(1); stdu 1, -160(1); std 2, 24(1)\n"
        "  .irp at, 96, 104, 112, 120, 128, 136, 144, 152\n"
        "    ld 0, 160+\\at(1); std 0, \\at(1)\n"
        "  .endr\n"
        "  mtctr 12; bctrl\n"
        "  ld 2, 24(1); addi 1, 1, 160; ld 0, 16(1); mtlr 0; blr\n"
        ".popsection\n");
#else
static const char call_keeping_r2[1];
#endif

/* mflr r0; bcl to the next; mflr r11; ld r12, 16(r11); mtctr r12; bctr; and the two addresses. */
static void write_relay(uint8_t *place, uintptr_t function) {
  const uint64_t relay[] = {GUINT64_TO_LE(0x429f00057c0802a6), GUINT64_TO_LE(0xe98b00107d6802a6),
                            GUINT64_TO_LE(0x4e8004207d8903a6),
                            GUINT64_TO_LE((uintptr_t)call_keeping_r2), GUINT64_TO_LE(function)};
  memcpy(place, relay, RELAY_BYTES);
}

/* It lies behind the instructions that set r2. */
static size_t local_entry(unsigned char other) { return (size_t)PPC64_LOCAL_ENTRY_OFFSET(other); }

const struct processor processor_ppc64le = {
    .name = "ppc64le",
    .machine = EM_PPC64,
    .byte_order = ELFDATA2LSB,
    .import_relocations = {R_PPC64_JMP_SLOT, R_PPC64_GLOB_DAT},
    .jump_bytes = INSTRUCTION_BYTES,
    .relay_bytes = RELAY_BYTES,
    .visit_branches = visit_branches,
    .aim_branch = aim_branch,
    .write_jump = write_jump,
    .write_relay = write_relay,
    .local_entry = local_entry,
};
