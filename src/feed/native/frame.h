/* Frames, the unit in which a native site stores game data. No I/O. Any thread. */
#pragma once

#include <glib.h>

/* Decodes @frame to exactly @decoded_size bytes. @base is a patch frame's needs end to end, and
 * may be empty. It is safe on untrusted bytes, but proves nothing: check the pieces' digests. */
gboolean slw_frame_decode (const guint8 *frame, gsize length, const guint8 *base, gsize base_size,
                           guint8 *decoded, gsize decoded_size);
