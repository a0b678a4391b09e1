/* The ways in which plain formats spell digests, tags, versions and JSON members. */
#pragma once

#include "feed/json.h"
#include "feed/plain/plain.h"

/* Reads MD5, SHA-1 or SHA-256 in hex of either case, with or without dashes. */
gboolean slw_spelling_read_digest (const char *text, SlwDigest *digest);

/* @digest in hex, with the case and dashes of @example, which may be NULL. In-game clients compare
 * digests as strings. */
char *slw_spelling_write_digest (const SlwDigest *digest, const char *example);

gboolean slw_spelling_is_number (const char *text);

/* Whether @text looks like a version, a date or a checksum, rather than a file's name. */
gboolean slw_spelling_is_tag (const char *text);

/* Refuses, as SLW_ERROR_USAGE, a @version that in-game clients cannot parse as a 32-bit integer, or
 * with @fraction as a decimal number. */
gboolean slw_spelling_check_version (const char *version, gboolean fraction, GError **error);

/* @object's own spelling of the member @name, or else @name. */
const char *slw_spelling_find_member (JsonObject *object, const char *name);

/* The members of a JSON manifest but for its list's rows. Never NULL: empty if @text is. */
JsonObject *slw_spelling_read_head (GBytes *text, const char *list_name);

/* Appends "name" and the draft's version, as a string if that is what @head has, else as a number.
 */
gboolean slw_spelling_write_version (GString *out, JsonObject *head, const char *name,
                                     SlwPlainDraft *draft, gboolean fraction, GError **error);

/* Takes the @known members out of @head, and ends the root object with the rest: a studio's own. */
void slw_spelling_write_rest (GString *out, JsonObject *head, const char *const *known);
