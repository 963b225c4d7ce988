/* The layout of a tracked block: a 16-byte header, the payload, and a 2-byte footer that may be
 * unaligned. Both are little-endian on every machine, so that damage and its dump read the same. */
#ifndef NMT_SRC_BLOCK_H
#define NMT_SRC_BLOCK_H

#include "tracker.h"

#include <endian.h>
#include <string.h>

#define CANARY(value) (BYTE_ORDER == LITTLE_ENDIAN ? (value) : (value) >> 8 | ((value)&0xff) << 8)

struct block_header {
  uint64_t bytes_and_tag; /* the tag is the top byte: no allocator has 2^56 bytes to give */
  uint32_t site_number;
  uint16_t seal;   /* of the fields above, so that a damaged size is never followed */
  uint16_t canary; /* last, where an underrun hits first */
};

enum {
  HEADER_BYTES = 16,
  FOOTER_BYTES = 2,
  BLOCK_ALIGNMENT = 16,
  FIRST_PAGE_END = 4096,
  TAG_SHIFT = 56,
  SEAL_OFFSET = 0x5ea1,
  LAST_EPITAPH_OFFSET = 16,

  HEADER_LIVE = CANARY(0xb10c),
  HEADER_DEAD = CANARY(0xdead),
  /* Allocators put their free lists where the header was, so a freed block keeps a second copy
   * in its payload. */
  HEADER_EPITAPH = CANARY(0xe917),
  FOOTER_LIVE = CANARY(0xf0e7),
  FOOTER_DEAD = CANARY(0xdef0),
};

_Static_assert(sizeof(struct block_header) == HEADER_BYTES, "reports charge for this size");

/* What to ask the allocator for, with room for the epitaph. */
static inline size_t block_gross_bytes(size_t bytes) {
  return HEADER_BYTES + larger(bytes + FOOTER_BYTES, HEADER_BYTES);
}

/* glibc writes 32 bytes of links into a large free chunk, and 16 into a small one. */
static inline size_t epitaph_offset(size_t bytes) {
  return bytes >= LAST_EPITAPH_OFFSET + HEADER_BYTES ? LAST_EPITAPH_OFFSET : 0;
}

static inline bool block_size_overflows(size_t bytes) {
  return bytes > SIZE_MAX - HEADER_BYTES - FOOTER_BYTES;
}

static inline bool could_be_block(uintptr_t address) {
  return address >= FIRST_PAGE_END && address % BLOCK_ALIGNMENT == 0;
}

static inline struct block_header *header_of(void *block) {
  return (struct block_header *)block - 1;
}

static inline size_t header_bytes(const struct block_header *header) {
  return (size_t)(le64toh(header->bytes_and_tag) & ((UINT64_C(1) << TAG_SHIFT) - 1));
}

static inline nmt_tag header_tag(const struct block_header *header) {
  return (nmt_tag)(le64toh(header->bytes_and_tag) >> TAG_SHIFT);
}

static inline uint32_t header_site(const struct block_header *header) {
  return le32toh(header->site_number);
}

/* With these factors a change to any one byte shows. The offset keeps zeros from passing. */
#define SEAL_SIZE_FACTOR UINT64_C(0x9e3779b97f4a7c15)
#define SEAL_SITE_FACTOR UINT64_C(0xd1342543de82ef95)

static inline uint16_t header_seal(const struct block_header *header) {
  uint64_t hash =
      le64toh(header->bytes_and_tag) * SEAL_SIZE_FACTOR + header_site(header) * SEAL_SITE_FACTOR;
  return htole16((uint16_t)((hash >> 48) + SEAL_OFFSET));
}

static inline bool header_is_sealed(const nmt_tracker *tracker, const struct block_header *header) {
  return header->seal == header_seal(header) && tracker_has_tag(tracker, header_tag(header));
}

static inline void set_footer(void *block, size_t bytes, uint16_t canary) {
  memcpy((char *)block + bytes, &canary, FOOTER_BYTES);
}

static inline void block_mark_live(void *block, size_t bytes, nmt_tag tag, uint32_t site_number) {
  struct block_header header = {htole64(bytes | (uint64_t)tag << TAG_SHIFT), htole32(site_number),
                                0, HEADER_LIVE};
  header.seal = header_seal(&header);
  *header_of(block) = header;
  set_footer(block, bytes, FOOTER_LIVE);
}

/* `header` is a copy of the block's own, so that no store here forces a load. */
static inline void block_mark_dead(void *block, struct block_header header) {
  set_footer(block, header_bytes(&header), FOOTER_DEAD);
  header_of(block)->canary = HEADER_DEAD;
  header.canary = HEADER_EPITAPH;
  *(struct block_header *)((char *)block + epitaph_offset(header_bytes(&header))) = header;
}

/* Reads the memory directly, as free() would. */
static inline bool block_is_intact(const nmt_tracker *tracker, void *block) {
  if (!could_be_block((uintptr_t)block)) return false;
  const struct block_header *header = header_of(block);
  if (header->canary != HEADER_LIVE || !header_is_sealed(tracker, header)) return false;
  uint16_t footer = 0;
  memcpy(&footer, (char *)block + header_bytes(header), FOOTER_BYTES);
  return footer == FOOTER_LIVE;
}

#endif
