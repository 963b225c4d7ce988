/* `embed stdio`: what libnmt prints by itself, and its default way to end a program. */
#include "backends/reference/reference_calls.h"

#include <errno.h>
#include <inttypes.h>

static ssize_t write_to_string(void *string, const char *text, size_t length) {
  g_string_append_len(string, text, (gssize)length);
  return (ssize_t)length;
}

FILE *open_string_stream(GString *text) {
  FILE *stream = fopencookie(text, "w", (cookie_io_functions_t){.write = write_to_string});
  if (!stream) g_error("out of memory");
  return stream;
}

static nmt_status status_of_lookup(const char *text, uintptr_t address) {
  for (nmt_status status = NMT_OK + 1; nmt_status_name(status); status++) {
    g_autofree char *refusal =
        g_strdup_printf("0x%016" PRIxPTR ": %s\n", address, nmt_status_meaning(status));
    if (g_str_equal(text, refusal)) return status;
  }
  return NMT_OK;
}

nmt_status print_pointer_on_console(struct call *call) {
  struct reference *self = call->reference;
  uintptr_t address = call->step->address;
  GString *text = self->console.standard_error;
  errno = EDOM;
  nmt_pp(self->tracker, (const void *)address);
  if (errno != EDOM) call->misbehaviour = g_strdup("nmt_pp has changed errno");
  nmt_status status = status_of_lookup(text->str, address);
  if (status == NMT_OK) g_string_append(call->step->printed, text->str);
  g_string_truncate(text, 0);
  return status;
}

static nmt_status status_of_fault(const char *text) {
  for (nmt_status status = NMT_OK + 1; nmt_status_name(status); status++) {
    g_autofree char *start = g_strconcat("NMT: ", nmt_status_name(status), NULL);
    if (g_str_has_prefix(text, start)) return status;
  }
  return NMT_OK;
}

static nmt_status after_abort(struct call *call) {
  struct console *console = &call->reference->console;
  console->has_aborted = true;
  call->fault = status_of_fault(console->standard_error->str);
  if (call->fault == NMT_OK)
    call->misbehaviour = g_strdup("the tracker aborted and named no fault");
  g_free(call->step->damage->text);
  *call->step->damage = (struct damage){.text = g_strdup(console->standard_error->str)};
  return call->fault;
}

nmt_status call_until_abort(struct call *call, nmt_status (*function)(struct call *call)) {
  const GString *text = g_string_truncate(call->reference->console.standard_error, 0);
  if (setjmp(call->reference->console.on_abort) != 0) return after_abort(call);
  nmt_status status = function(call);
  if (text->len > 0 && !call->misbehaviour)
    call->misbehaviour = g_strdup_printf("the tracker went on after this:\n%s", text->str);
  return status;
}
