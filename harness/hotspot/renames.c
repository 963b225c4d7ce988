#include "hotspot/library.h"

static bool is_pair(const char *text) {
  return g_regex_match_simple("^[A-Za-z_]\\w*=[A-Za-z_]\\w*$", text, G_REGEX_RAW, 0);
}

GHashTable *renames_parse(const char *text, GError **error) {
  g_autoptr(GHashTable) renames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_auto(GStrv) pairs = g_strsplit_set(text ? text : "", ", \t\r\n", -1);
  for (char **pair = pairs; *pair; pair++) {
    if (**pair == '\0') continue;
    if (!is_pair(*pair)) {
      set_error(error,
                "scn: " RENAMES_VARIABLE ": '%s' is not OLD=NEW, with two identifiers such as "
                "add_committed_region=add_commit, or two mangled names",
                *pair);
      return NULL;
    }
    size_t old_length = strcspn(*pair, "=");
    g_hash_table_insert(renames, g_strndup(*pair, old_length), g_strdup(*pair + old_length + 1));
  }
  return g_steal_pointer(&renames);
}

/* A mangled name spells each identifier as its length and its letters. 0 if none starts here. */
static size_t identifier_length_at(const char *at, const char **letters) {
  if (!g_ascii_isdigit(*at)) return 0;
  char *end = NULL;
  size_t length = g_ascii_strtoull(at, &end, 10);
  *letters = end;
  return length <= strlen(end) ? length : 0;
}

char *renames_apply(GHashTable *renames, const char *symbol) {
  const char *whole = g_hash_table_lookup(renames, symbol);
  if (whole || !g_str_has_prefix(symbol, "_Z")) return g_strdup(whole ? whole : symbol);
  GString *renamed = g_string_new(NULL);
  for (const char *at = symbol; *at;) {
    const char *letters = NULL;
    size_t length = identifier_length_at(at, &letters);
    if (length == 0) {
      /* The digit of a constructor, a destructor or a back reference is no length. */
      size_t code_length = strchr("CDS", *at) && g_ascii_isdigit(at[1]) ? 2 : 1;
      g_string_append_len(renamed, at, (gssize)code_length);
      at += code_length;
      continue;
    }
    g_autofree char *identifier = g_strndup(letters, length);
    const char *new_name = g_hash_table_lookup(renames, identifier);
    if (!new_name) new_name = identifier;
    g_string_append_printf(renamed, "%zu%s", strlen(new_name), new_name);
    at = letters + length;
  }
  return g_string_free(renamed, FALSE);
}
