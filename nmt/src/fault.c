#include "fault.h"

#include "block.h"
#include "peek.h"
#include "stack_text.h"

#include <inttypes.h>

enum { DUMP_LINE_BYTES = 16, DUMP_LINES_EACH_SIDE = 2, FAULT_TEXT_BYTES = 8192 };

struct diagnosis {
  nmt_status status;
  uintptr_t damage;
  bool header_known;
  struct block_header header;
};

static bool footer_is_live(uintptr_t block, const struct block_header *header) {
  uint16_t footer = 0;
  return nmti_peek(&footer, block + header_bytes(header), FOOTER_BYTES) && footer == FOOTER_LIVE;
}

static bool find_epitaph(const nmt_tracker *tracker, uintptr_t block,
                         struct block_header *epitaph) {
  for (size_t offset = 0; offset <= LAST_EPITAPH_OFFSET; offset += BLOCK_ALIGNMENT)
    if (nmti_peek(epitaph, block + offset, HEADER_BYTES) && epitaph->canary == HEADER_EPITAPH &&
        header_is_sealed(tracker, epitaph) && offset == epitaph_offset(header_bytes(epitaph)))
      return true;
  return false;
}

static struct diagnosis diagnose(const nmt_tracker *tracker, uintptr_t block) {
  uintptr_t start = block - HEADER_BYTES;
  struct block_header header, epitaph;
  if (!could_be_block(block) || !nmti_peek(&header, start, HEADER_BYTES))
    return (struct diagnosis){.status = NMT_ERR_WILD_POINTER, .damage = block};

  bool sealed = header_is_sealed(tracker, &header);
  if (sealed && header.canary == HEADER_LIVE)
    return (struct diagnosis){footer_is_live(block, &header) ? NMT_OK : NMT_ERR_OVERRUN,
                              block + header_bytes(&header), true, header};
  if (sealed && header.canary == HEADER_DEAD)
    return (struct diagnosis){NMT_ERR_DOUBLE_FREE, start, true, header};
  /* Any part of a live block that is still in place shows that there was one. */
  if (sealed || header.canary == HEADER_LIVE || footer_is_live(block, &header))
    return (struct diagnosis){NMT_ERR_UNDERRUN, start, sealed, header};
  if (find_epitaph(tracker, block, &epitaph))
    return (struct diagnosis){NMT_ERR_DOUBLE_FREE, start, true, epitaph};
  return (struct diagnosis){.status = NMT_ERR_WILD_POINTER, .damage = start};
}

static void dump_around(struct writer *out, const char *what, uintptr_t address) {
  nmti_writef(out, "Bytes around %s, 0x%016" PRIxPTR ":\n", what, address);
  for (int line = -DUMP_LINES_EACH_SIDE; line <= DUMP_LINES_EACH_SIDE; line++) {
    uintptr_t start = address - address % DUMP_LINE_BYTES + (uintptr_t)line * DUMP_LINE_BYTES;
    unsigned char bytes[DUMP_LINE_BYTES];
    bool readable = nmti_peek(bytes, start, sizeof bytes);
    nmti_writef(out, "  0x%016" PRIxPTR ":%s", start, readable ? "" : " unreadable");
    for (size_t i = 0; readable && i < sizeof bytes; i++)
      nmti_writef(out, "%c%02x", start + i == address ? '>' : ' ', bytes[i]);
    nmti_write(out, "\n");
  }
}

static void describe(const nmt_tracker *tracker, const struct diagnosis *diagnosis,
                     const nmt_fault *fault, struct writer *out) {
  nmti_writef(out, "NMT: %s at 0x%016" PRIxPTR ": %s\n", nmt_status_name(fault->status),
              fault->block, nmt_status_meaning(fault->status));
  if (diagnosis->header_known)
    nmti_writef(out, "The block has %zu bytes and the tag %s.\n", header_bytes(&diagnosis->header),
                nmt_tag_name(header_tag(&diagnosis->header)));
  if (fault->site.frames[0]) {
    nmti_write(out, "Allocated from:\n");
    nmti_write_stack(out, tracker, &fault->site, "  ");
  }
  dump_around(out, "the header", fault->block - HEADER_BYTES);
  if (fault->status == NMT_ERR_OVERRUN) dump_around(out, "the footer", fault->damage);
  nmti_writer_flush(out);
}

/* The heap may be ruined, so the text is built on the stack. */
static void append_to_text(void *text, const char *more, size_t length) {
  strncat(text, more, smaller(length, FAULT_TEXT_BYTES - 1 - strlen(text)));
}

static nmt_status raise_fault(nmt_tracker *tracker, uintptr_t block,
                              const struct diagnosis *diagnosis) {
  char text[FAULT_TEXT_BYTES] = "";
  nmt_fault fault = {
      .status = diagnosis->status, .block = block, .damage = diagnosis->damage, .text = text};
  const struct site *site = diagnosis->header_known
                                ? site_by_number(&tracker->sites, header_site(&diagnosis->header))
                                : NULL;
  if (site) fault.site = site->stack;
  describe(tracker, diagnosis, &fault, &(struct writer){.sink = {append_to_text, text}});
  tracker->on_fault(tracker->fault_context, &fault);
  return fault.status;
}

nmt_status nmti_report_damage(nmt_tracker *tracker, uintptr_t block) {
  struct diagnosis diagnosis = diagnose(tracker, block);
  /* Damaged a moment ago and whole now: another thread freed it and got it back. */
  if (diagnosis.status == NMT_OK) diagnosis.status = NMT_ERR_DOUBLE_FREE;
  return raise_fault(tracker, block, &diagnosis);
}

nmt_status nmt_check_block(nmt_tracker *tracker, const void *block) {
  if (tracker->level == NMT_LEVEL_OFF) return NMT_ERR_TRACKING_OFF;
  struct diagnosis diagnosis = diagnose(tracker, (uintptr_t)block);
  if (diagnosis.status == NMT_OK) return NMT_OK;
  return nmti_peek_works() ? raise_fault(tracker, (uintptr_t)block, &diagnosis) : NMT_ERR_SYSTEM;
}
