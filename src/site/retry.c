#include "site/retry.h"

#include "core/error.h"

/* In milliseconds, on average. The first retry is at once, since a server may close a connection at
 * any time. A bad copy does not get better by waiting. */
static const guint outage_delays[SLW_RETRIES] = { 0, 250, 750, 2000 };
static const guint rejection_delays[SLW_RETRIES] = { 0, 0, 50, 150 };

void
slw_retry_clear (SlwRetry *retry)
{
  g_clear_error (&retry->error);
}

gboolean
slw_error_is_outage (const GError *error)
{
  return g_error_matches (error, SLW_ERROR, SLW_ERROR_NETWORK)
         || g_error_matches (error, SLW_ERROR, SLW_ERROR_SERVER);
}

static gboolean
is_bad_copy (const GError *error)
{
  static const SlwError codes[] = {
    SLW_ERROR_CORRUPT,   SLW_ERROR_NOT_FOUND,  SLW_ERROR_WEB_PAGE,
    SLW_ERROR_SIGNATURE, SLW_ERROR_FEED_STALE,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++)
    if (g_error_matches (error, SLW_ERROR, (int) codes[i]))
      return TRUE;
  return FALSE;
}

/* What a mirror said is worth more than that another could not be reached. */
static void
remember (SlwRetry *retry, const GError *error)
{
  if (retry->error != NULL && retry->error_mirror != retry->mirror
      && !g_error_matches (retry->error, SLW_ERROR, SLW_ERROR_NETWORK))
    return;

  g_clear_error (&retry->error);
  retry->error = g_error_copy (error);
  retry->error_mirror = retry->mirror;
}

static gboolean
move_on (SlwRetry *retry)
{
  for (guint step = 1; step <= retry->n_mirrors; step++)
    {
      guint mirror = (retry->mirror + step) % retry->n_mirrors;

      if (retry->refused & (1U << mirror))
        continue;
      retry->mirror = mirror;
      retry->moves++;
      retry->rejected = FALSE;
      return TRUE;
    }
  return FALSE;
}

static gint64
jitter (const guint *delays, guint failures)
{
  double delay = delays[MIN (failures, SLW_RETRIES) - 1];

  return (gint64) (delay * g_random_double_range (0.75, 1.25) * G_TIME_SPAN_MILLISECOND);
}

static gint64
after_bad_copy (SlwRetry *retry)
{
  retry->rejections++;
  if (retry->bad_copies > 0 && retry->rejections >= retry->bad_copies * retry->n_mirrors)
    return -1;

  /* Most CDNs ignore a request to go past them, and a few servers do not ignore a query. */
  retry->new_query = !retry->rejected;
  if (retry->rejected)
    move_on (retry);
  else
    retry->rejected = TRUE;
  return jitter (rejection_delays, retry->rejections);
}

static gint64
after_outage (SlwRetry *retry)
{
  retry->outages++;
  move_on (retry);
  if (retry->moves < retry->n_mirrors)
    return 0;
  return jitter (outage_delays, (retry->outages + retry->n_mirrors - 1) / retry->n_mirrors);
}

gint64
slw_retry_after (SlwRetry *retry, const GError *error, gboolean made_progress)
{
  gboolean outage = slw_error_is_outage (error);

  if (outage && made_progress)
    {
      retry->outages = 0;
      return 0;
    }

  remember (retry, error);
  if (!outage && !is_bad_copy (error))
    {
      retry->refused |= 1U << retry->mirror;
      return move_on (retry) ? 0 : -1;
    }

  /* Each further mirror adds two attempts. */
  if (retry->outages + retry->rejections >= SLW_RETRIES + 2 * (retry->n_mirrors - 1))
    return -1;
  return outage ? after_outage (retry) : after_bad_copy (retry);
}
