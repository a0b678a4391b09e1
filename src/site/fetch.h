/* The state of one slw_site_fetch(), and its two kinds of job. */
#pragma once

#include "site/batch.h"

/* A larger body is not multiplexed. */
#define SLW_BULK_SIZE (512 * 1024)

/* The wanted frames of one pack. */
typedef struct
{
  GPtrArray *frames; /* SlwSource, by rising offset */
  guint next;        /* the first that no span has taken */
} SlwPack;

typedef struct
{
  SlwBatch batch;
  const SlwRelease *release;
  const SlwSink *sink;
  gpointer data;
  SlwProgress *progress;
  GPtrArray *failed; /* or NULL */
  GPtrArray *causes; /* or NULL */

  GPtrArray *raws;  /* SlwSource, largest first */
  guint next_raw;   /* the small end is taken off the array */
  guint n_leading;  /* jobs from the large end */
  GPtrArray *packs; /* SlwPack */
  guint next_pack;
  guint n_opened;        /* the packs that have had their first span */
  gboolean ranges_known; /* until then a pack gets one span, which may bring all of it */
} SlwFetch;

void slw_fetch_add_failure (SlwFetch *fetch, const SlwSource *source, const GError *cause);

/* span.c: a job for the next run of @pack's frames that lie close together. */
SlwJob *slw_span_new (SlwFetch *fetch, SlwPack *pack);

/* raw.c */
SlwJob *slw_raw_new (SlwFetch *fetch, const SlwSource *source, gboolean leading);
