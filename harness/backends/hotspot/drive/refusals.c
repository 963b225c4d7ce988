/* How a real library meets an operation that the scenario says must be refused. */
#include "backends/hotspot/drive/drive.h"

bool is_unchecked_refusal(const struct op *op) {
  static const nmt_status unchecked[] = {
      NMT_ERR_BAD_ARGUMENT,   NMT_ERR_UNKNOWN_TAG,  NMT_ERR_WRONG_TAG,       NMT_ERR_STALE_MARK,
      NMT_ERR_BAD_RANGE,      NMT_ERR_NOT_RESERVED, NMT_ERR_CROSSES_REGIONS, NMT_ERR_BAD_SPLIT,
      NMT_ERR_NO_CLASS_SPACE, NMT_ERR_NOT_A_STACK,
  };
  for (size_t i = 0; i < G_N_ELEMENTS(unchecked); i++)
    if (op->fails == unchecked[i]) return true;
  if (op->verb == VERB_ARENA_ADJUST) return op->fails != NMT_OK;
  return op->fails == NMT_ERR_SYSTEM && op_family(op) != FAMILY_OS; /* it makes no system call */
}

/* The others are asserted in some cases, or in none. The tree's assertions have not been tried. */
bool must_assert_refusal(const struct op *op) {
  if (nmt_profile_has(loaded.profile, NMT_FEATURE_TREE_MAP)) return false;
  return op->verb == VERB_COMMIT || op->verb == VERB_UNCOMMIT || op->fails == NMT_ERR_BAD_SPLIT ||
         op->fails == NMT_ERR_WRONG_TAG;
}

bool is_fatal_refusal(const struct op *op, const char *message) {
  static const struct {
    nmt_status status;
    const char *words;
  } meanings[] = {
      {NMT_ERR_OVERRUN, "footer canary broken"},
      {NMT_ERR_UNDERRUN, "header canary broken"},
      {NMT_ERR_UNDERRUN, "header looks invalid"},
      {NMT_ERR_DOUBLE_FREE, "header canary broken"},
      {NMT_ERR_WILD_POINTER, "header canary broken"},
      {NMT_ERR_WILD_POINTER, "block address"},
      {NMT_ERR_FATAL_LIMIT, "MallocLimit: reached"},
      {NMT_ERR_OUT_OF_MEMORY, OUT_OF_MEMORY},
      {NMT_ERR_OUT_OF_MEMORY, "outer_size > payload_size"}, /* JDK 20, before NMT has started */
      {NMT_ERR_SYSTEM, OUT_OF_MEMORY},
      {NMT_ERR_SYSTEM, "Failed to uncommit"},
      {NMT_ERR_SYSTEM, "Failed to release"},
  };
  bool reserves =
      op->verb == VERB_RESERVE || op->verb == VERB_OS_RESERVE || op->verb == VERB_THREAD_START;
  if (op->fails == NMT_ERR_OVERLAP && reserves) return strstr(message, "ShouldNotReachHere");
  for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
    if (meanings[i].status == op->fails && strstr(message, meanings[i].words)) return true;
  return false;
}

/* Each frame is a line that starts "[0x...]". */
static nmt_stack read_frames(const char *console) {
  nmt_stack site = {{0}};
  const char *at = strstr(console, "allocated from:");
  for (size_t i = 0; at && i < NMT_STACK_DEPTH && (at = strstr(at + 1, "\n[0x")); i++)
    site.frames[i] = g_ascii_strtoull(at + strlen("\n["), NULL, 16);
  return site;
}

void read_damage(const char *console, struct damage *damage) {
  const char *place = strstr(console, "corruption at: ");
  if (!place) return;
  g_free(damage->text);
  *damage = (struct damage){
      .address = g_ascii_strtoull(strchr(place, ':') + 1, NULL, 16),
      .names_site = nmt_profile_release(driver.profile) >= FIRST_RELEASE_TO_NAME_THE_SITE,
      .site = read_frames(console),
      .text = g_strdup(console),
  };
}
