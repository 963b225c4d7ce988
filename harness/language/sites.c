/* Sites: their definitions, their frames and their uses. */
#include "language/parser.h"

static void cut_library(struct named_frame *frame) {
  char *joint = g_strrstr(frame->function, " in ");
  const char *library = joint ? joint + strlen(" in ") : "";
  if (joint == frame->function || !*library || strchr(library, ' ')) return;
  *joint = '\0';
  if (strcmp(library, "libjvm.so") != 0) frame->library = library;
}

/* Whether it cut an offset of 0, which release 1.1 printed after another one. */
static bool cut_offset(struct named_frame *frame) {
  char *joint = g_strrstr(frame->function, "+0x");
  guint64 offset = 0;
  if (!joint || joint == frame->function ||
      !g_ascii_string_to_unsigned(joint + strlen("+0x"), 16, 0, INT_MAX, &offset, NULL))
    return false;
  *joint = '\0';
  frame->offset = (int)offset;
  return offset == 0;
}

/* "FUNCTION+0xOFFSET in LIBRARY", as reports put it. Only the function is needed. */
static struct named_frame *new_named_frame(const char *word) {
  struct named_frame *frame = g_malloc0(sizeof *frame + strlen(word) + 1);
  memcpy(frame->function, word, strlen(word) + 1);
  cut_library(frame);
  while (cut_offset(frame)) continue;
  return frame;
}

/* The scanner's word, as a frame: an address, or else a name. */
static bool frame_of_word(struct parser *parser, uintptr_t *address) {
  struct scanner *scanner = &parser->scanner;
  const char *word = scanner->word;
  if (!scanned_in_quotes(scanner) && g_ascii_strncasecmp(word, "0x", 2) == 0) {
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(word + 2, 16, 1, UINTPTR_MAX, &value, NULL))
      return scan_fail(scanner, scanner->word_start,
                       "a frame's address is a hex number above 0 that fits in 64 bits");
    *address = value;
    return true;
  }
  *address = GPOINTER_TO_SIZE(g_hash_table_lookup(parser->frames, word));
  if (*address) return true;
  struct named_frame *frame = new_named_frame(word);
  *address = named_frame_address(parser->scenario->named_frames->len);
  g_ptr_array_add(parser->scenario->named_frames, frame);
  g_hash_table_insert(parser->frames, g_strdup(word), GSIZE_TO_POINTER(*address));
  return !frame->library || (strlen(frame->library) <= NAME_MAX && !strchr(frame->library, '/')) ||
         scan_fail(scanner, scanner->word_start,
                   "a frame's library is a file name of at most %d bytes, with no folder",
                   NAME_MAX);
}

static uint32_t add_site(struct parser *parser, const char *name, const nmt_stack *stack) {
  uint32_t index = parser->scenario->sites->len;
  g_array_append_val(parser->scenario->sites, *stack);
  g_ptr_array_add(parser->scenario->site_names, g_strdup(name));
  g_hash_table_insert(parser->sites, g_strdup(name), GUINT_TO_POINTER(index));
  return index;
}

bool parse_site_definition(struct parser *parser) {
  struct scanner *scanner = &parser->scanner;
  if (!scan_word(scanner, "the site's NAME", "")) return false;
  if (g_hash_table_contains(parser->sites, scanner->word))
    return scan_fail(scanner, scanner->word_start,
                     "the site '%s' is already in use; define it once, before its first use",
                     scanner->word);
  g_autofree char *name = g_strdup(scanner->word);
  nmt_stack stack = {{0}};
  for (size_t depth = 0; depth == 0 || !scan_at_end(scanner); depth++) {
    if (depth == NMT_STACK_DEPTH)
      return scan_fail(scanner, scanner->at, "a site has %d frames at most", NMT_STACK_DEPTH);
    if (!scan_word(scanner, "FRAME", "") || !frame_of_word(parser, &stack.frames[depth]))
      return false;
  }
  add_site(parser, name, &stack);
  return true;
}

bool parse_site_use(struct parser *parser, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  if (!scan_word(scanner, "a site", "=")) return false;
  op->site = GPOINTER_TO_UINT(g_hash_table_lookup(parser->sites, scanner->word));
  bool is_new = !op->site;
  if (is_new) {
    nmt_stack stack = {{0}};
    if (!frame_of_word(parser, &stack.frames[0])) return false;
    op->site = add_site(parser, scanner->word, &stack);
  }
  if (op->verb != VERB_EXPECT)
    g_hash_table_remove(parser->unmade_sites, GUINT_TO_POINTER(op->site));
  else if (is_new && !g_ascii_isdigit(*scanner->word_start))
    g_hash_table_insert(parser->unmade_sites, GUINT_TO_POINTER(op->site),
                        g_memdup2(scanner, sizeof *scanner));
  return true;
}

static void check_expected_site(struct parser *parser, struct scanner *use) {
  use->at = use->word_start;
  scan_word(use, "a site", "=");
  if (is_doubtful(parser, use->word)) return;
  struct suggestion suggestion = {.typed = use->word};
  GHashTableIter known;
  g_hash_table_iter_init(&known, parser->sites);
  for (gpointer name = NULL, site = NULL; g_hash_table_iter_next(&known, &name, &site);)
    if (!g_hash_table_contains(parser->unmade_sites, site)) suggestion_consider(&suggestion, name);
  scan_fail_unknown(use, "site", &suggestion,
                    "no operation uses it, and no 'site' line defines it");
  keep_mistake(parser);
}

void check_expected_sites(struct parser *parser) {
  for (guint site = 1; site < parser->scenario->sites->len && !parser->gives_up; site++) {
    struct scanner *use = g_hash_table_lookup(parser->unmade_sites, GUINT_TO_POINTER(site));
    if (use) check_expected_site(parser, use);
  }
}
