/* A fuzz target is one file that defines the first two functions. Its seeds are in corpus/NAME,
 * where a name that starts with "good-" must be accepted, "either-" may be, and any other
 * must be refused. */
#pragma once

#include "core/release.h"

/* Parses @input, aborts if the result breaks a promise, and says whether it was accepted. */
gboolean fuzz_parse (GBytes *input);

/* A valid input made by the format's own writer, so that it cannot go stale; or NULL. */
GBytes *fuzz_dup_sample (void);

/* A small sealed release with its index, that uses every part of the model. */
SlwRelease *fuzz_release_new (void);

/* Aborts unless @release has only safe paths and survives being stored. */
void fuzz_check_release (const SlwRelease *release);

/* Aborts unless a parser gave exactly one of a result and an error. Returns whether a result. */
gboolean fuzz_check_result (gconstpointer result, const GError *error);

/* A file of the state folder with its checksum put right, which a fuzzer cannot do by chance. */
GBytes *fuzz_rewrap (GBytes *stored);
