#include "record/calls.h"

#include "language/printer.h"

#include <sys/mman.h>

/* A tag is an enumeration of one byte, or of four in old builds, in a register of eight. */
static const struct build_tag *tag_of(const struct decoder *decoder, uint64_t argument) {
  return &decoder->jvm->tags[MIN(argument & UINT8_MAX, decoder->jvm->tag_count - 1)];
}

static struct tracker_call call_of(enum verb verb, uint64_t address, uint64_t bytes) {
  return (struct tracker_call){.op = {.verb = (uint8_t)verb,
                                      .address = address,
                                      .bytes = bytes,
                                      .has_address = true,
                                      .has_bytes = true,
                                      .has_tag = true}};
}

static struct tracker_call on_range(enum verb verb, const uint64_t *arguments) {
  return call_of(verb, arguments[0], arguments[1]);
}

/* With an object, the printer writes the name of the block and not an address. */
static struct tracker_call free_of(uint64_t block) {
  return (struct tracker_call){.op = {.verb = VERB_FREE, .object = 1}, .object = block};
}

static bool decode_reserve(struct decoder *decoder, enum role outer, const uint64_t *arguments,
                           struct tracker_call *call) {
  *call = on_range(outer == ROLE_THREAD_START ? VERB_THREAD_START : VERB_RESERVE, arguments);
  call->tag = tag_of(decoder, arguments[3]);
  if (outer == ROLE_SPLIT_UNTAGGED) {
    decoder->split_tags[0] = decoder->split_tags[1];
    decoder->split_tags[1] = call->tag;
  }
  return outer == ROLE_NONE || outer == ROLE_THREAD_START;
}

static bool decode_split(const struct build_tag *low, const struct build_tag *high,
                         const uint64_t *arguments, struct tracker_call *call) {
  *call = on_range(VERB_SPLIT, arguments);
  call->op.split_offset = arguments[2];
  call->tag = low;
  call->high_tag = high;
  return low && high;
}

static bool decode_role(struct decoder *decoder, enum role role, enum role outer,
                        const struct message *message, struct tracker_call *call) {
  const uint64_t *arguments = message->arguments;
  switch (role) {
  case ROLE_RESERVE: return decode_reserve(decoder, outer, arguments, call);
  case ROLE_COMMIT: *call = on_range(VERB_COMMIT, arguments); break;
  case ROLE_COMMIT_IN_REGION:
    *call = on_range(VERB_COMMIT, arguments + 1);
    call->is_of_probe = true;
    break;
  case ROLE_UNCOMMIT: *call = on_range(VERB_UNCOMMIT, arguments); break;
  case ROLE_RELEASE:
    *call = on_range(outer == ROLE_THREAD_END ? VERB_THREAD_END : VERB_RELEASE, arguments);
    return outer == ROLE_NONE || outer == ROLE_THREAD_END;
  case ROLE_RETAG:
    *call = on_range(VERB_RETAG, arguments);
    call->tag = tag_of(decoder, arguments[2]);
    break;
  case ROLE_RETAG_AT:
    *call = call_of(VERB_RETAG, arguments[0], 1);
    call->tag = tag_of(decoder, arguments[1]);
    break;
  case ROLE_SPLIT:
    return decode_split(tag_of(decoder, arguments[3]), tag_of(decoder, arguments[4]), arguments,
                        call);
  case ROLE_SPLIT_UNTAGGED:
    return decode_split(decoder->split_tags[0], decoder->split_tags[1], arguments, call);
  case ROLE_FILE:
    *call = (struct tracker_call){.op.verb = VERB_FILE, .object = message->result};
    break;
  case ROLE_FILE_ALLOC:
    *call = on_range(VERB_FILE_ALLOC, arguments + 1);
    call->object = arguments[0];
    call->tag = tag_of(decoder, arguments[4]);
    break;
  case ROLE_FILE_FREE:
    *call = on_range(VERB_FILE_FREE, arguments + 1);
    call->object = arguments[0];
    break;
  case ROLE_MALLOC:
    *call = call_of(VERB_MALLOC, 0, arguments[1]);
    call->object = message->result;
    call->tag = tag_of(decoder, arguments[2]);
    return message->result != 0;
  case ROLE_FREE: *call = free_of(arguments[0]); return arguments[0] != 0;
  case ROLE_REALLOC: decoder->moving_block = arguments[0]; return false;
  case ROLE_DEACCOUNT:
    *call = free_of(outer == ROLE_REALLOC ? decoder->moving_block : 0);
    return outer != ROLE_FREE;
  default: return false;
  }
  return outer == ROLE_NONE;
}

static enum role role_of(const struct decoder *decoder, uint8_t hook) {
  return hook < MOST_HOOKS ? decoder->roles[hook] : ROLE_NONE;
}

static const char *scale_word(uint64_t bytes) {
  if (bytes == 1 << 10) return NULL; /* the default */
  return bytes == 1 ? "1" : bytes == 1 << 20 ? "MB" : "GB";
}

/* A report takes a baseline of its own, starts to print, and then names its scale. */
static bool decode_query(struct decoder *decoder, enum role role, enum role outer,
                         const uint64_t *arguments, struct tracker_call *call) {
  *call = (struct tracker_call){.op = {.verb = VERB_REPORT, .choice = (uint8_t)decoder->report}};
  switch (role) {
  case ROLE_BASELINE:
    decoder->is_detail = !(uint8_t)arguments[1];
    call->op = (struct op){.verb = VERB_BASELINE};
    return arguments[0] == (word)decoder->jvm->symbols[BIND_BASELINE].address;
  case ROLE_PRINT_SUMMARY:
    decoder->report = decoder->is_detail ? REPORT_DETAIL : REPORT_SUMMARY;
    decoder->awaits_scale = outer != ROLE_EXIT_REPORT;
    call->op.choice = REPORT_AT_EXIT;
    return outer == ROLE_EXIT_REPORT;
  case ROLE_PRINT_DIFF:
    decoder->report = decoder->is_detail ? REPORT_DETAIL_DIFF : REPORT_SUMMARY_DIFF;
    decoder->awaits_scale = true;
    return false;
  case ROLE_NAME_SCALE:
    if (!decoder->awaits_scale) return false;
    decoder->awaits_scale = false;
    call->text = scale_word(arguments[0]);
    return true;
  default: return false;
  }
}

bool decode_call(struct decoder *decoder, const struct message *message, uint64_t *following,
                 struct tracker_call *call) {
  if (message->kind == MESSAGE_ARENA_CHANGE) {
    *call = (struct tracker_call){
        .op = {.verb = VERB_ARENA_ADJUST,
               .has_tag = true,
               .arena_change = {(int64_t)message->arguments[1], (int64_t)message->arguments[2]}},
        .tag = tag_of(decoder, message->arguments[0])};
    return true;
  }
  if (message->kind != MESSAGE_CALL) return false;
  enum role role = role_of(decoder, message->hook), outer = role_of(decoder, message->outer_hook);
  if (role >= FIRST_ROLE_OUTSIDE_THE_TRACKER)
    return decode_query(decoder, role, outer, message->arguments, call);
  if (outer >= FIRST_ROLE_OUTSIDE_THE_TRACKER) outer = ROLE_NONE;
  if (!decode_role(decoder, role, outer, message, call)) return false;
  call->thread = message->thread;
  call->lacks_map_lock = message->lacks_map_lock;
  call->op.has_site = message->following_words == STACK_WORDS;
  if (call->op.has_site) call->site = sites_find(decoder->sites, following);
  if (call->op.verb == VERB_FILE) call->text = make_quotable((char *)following);
  return true;
}

static bool notice_call(struct decoder *decoder, const struct message *message,
                        const uint64_t *following, struct notice *notice) {
  const uint64_t *arguments = message->arguments;
  switch (role_of(decoder, message->hook)) {
  case ROLE_PROTECT:
    notice->kind = (uint32_t)arguments[2] ? NOTICE_UNPROTECT : NOTICE_PROTECT;
    break;
  case ROLE_GUARD: notice->kind = NOTICE_PROTECT; break;
  case ROLE_UNGUARD: notice->kind = NOTICE_UNPROTECT; break;
  case ROLE_NEW_SITE:
    *notice = (struct notice){NOTICE_NEW_SITE, .tag = tag_of(decoder, arguments[2]),
                              .site = sites_find(decoder->sites, following)};
    break;
  case ROLE_SET_THREAD:
    notice->span = span_of(message->result, 1);
    notice->kind = arguments[0] ? NOTICE_THREAD_ENTERS : NOTICE_THREAD_LEAVES;
    if (role_of(decoder, message->outer_hook) == ROLE_DETACH_THREAD)
      notice->kind = NOTICE_THREAD_DETACHES;
    break;
  case ROLE_END_START_UP: notice->kind = NOTICE_START_UP_ENDS; break;
  default: return false;
  }
  return true;
}

bool decode_notice(struct decoder *decoder, const struct message *message,
                   const uint64_t *following, struct notice *notice) {
  const uint64_t *arguments = message->arguments;
  *notice = (struct notice){.span = span_of(arguments[0], arguments[1]), .thread = message->thread};
  switch ((enum message_kind)message->kind) {
  case MESSAGE_CALL: return notice_call(decoder, message, following, notice);
  case MESSAGE_MAP:
    notice->kind = arguments[2] & MAP_FIXED ? NOTICE_REMAP : NOTICE_MAP;
    notice->is_accessible = arguments[4] & PROT_READ;
    notice->shared_file = arguments[2] & MAP_SHARED ? (int)arguments[3] : -1;
    notice->site = sites_find(decoder->sites, following);
    break;
  case MESSAGE_UNMAP: notice->kind = NOTICE_UNMAP; break;
  case MESSAGE_ARENAS_OUT_OF_ORDER: notice->kind = NOTICE_ARENAS_OUT_OF_ORDER; break;
  case MESSAGE_BEFORE_PROBE: notice->kind = NOTICE_BEFORE_PROBE; break;
  case MESSAGE_AFTER_PROBE:
    *notice = (struct notice){NOTICE_AFTER_PROBE, .report = (const char *)following,
                              .is_last = arguments[0]};
    break;
  default: return false;
  }
  return true;
}

void append_call(GString *text, const struct tracker_call *call, struct naming naming) {
  char site[NUMBERED_NAME_BYTES];
  struct op_words words = {
      .name = naming.name,
      .site = call->site ? numbered_name(site, 's', call->site->number) : NULL,
      .text = call->text,
      .region = naming.anchor,
      .region_address = naming.anchor_address,
      .tag = call->tag ? call->tag->name : NULL,
      .high_tag = call->high_tag ? call->high_tag->name : NULL,
  };
  append_op(text, &call->op, &words);
  g_string_append(text, call->is_of_probe ? " # found resident\n" : "\n");
}

void append_expectation(GString *text, const char *tag, nmt_figure figure, uint64_t value) {
  struct op op = {.verb = VERB_EXPECT, .figure = (uint8_t)figure, .expected = value};
  append_op(text, &op, &(struct op_words){.tag = tag});
  g_string_append_c(text, '\n');
}

/* Millions of lines need one, so it does without printf. */
const char *numbered_name(char buffer[NUMBERED_NAME_BYTES], char letter, unsigned number) {
  char *start = buffer + NUMBERED_NAME_BYTES;
  *--start = '\0';
  do *--start = (char)('0' + number % 10);
  while (number /= 10);
  *--start = letter;
  return start;
}
