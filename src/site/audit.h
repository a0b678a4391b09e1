/* Checks a live site as players would meet it, by fetching all that its feed names. */
#pragma once

#include "site/site.h"

typedef struct
{
  guint releases;
  guint objects;
  guint64 bytes;
  GPtrArray *damaged;  /* the URL of each object that is missing or not intact */
  GPtrArray *causes;   /* GError, one for each of those */
  GPtrArray *warnings; /* sentences about how the host is set up */
} SlwAudit;

void slw_audit_free (SlwAudit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwAudit, slw_audit_free)

/* Checks the game's feed and each of its mirrors by itself, so that none covers for another. Damage
 * is a result. It fails where a feed cannot be read or a host cannot be reached. Blocks. */
SlwAudit *slw_audit_run (SlwGame *game, SlwThrottle *throttle, SlwProgress *progress,
                         GCancellable *cancellable, GError **error);
