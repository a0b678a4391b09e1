#include "core/error.h"
#include "core/parallel.h"

#define N_ITEMS 1001
#define N_WORKERS 4

static gboolean
count_visit (gsize item, guint worker, gpointer visits, GError **error)
{
  g_assert_cmpuint (worker, <, N_WORKERS);
  g_atomic_int_inc ((int *) visits + item);
  return TRUE;
}

static gboolean
fail_halfway (gsize item, guint worker, gpointer data, GError **error)
{
  return item != N_ITEMS / 2 || slw_fail (error, SLW_ERROR_DISK, "halfway");
}

static void
test_each_once (void)
{
  int visits[N_ITEMS] = { 0 };

  g_assert_true (slw_parallel_for (N_ITEMS, 7, N_WORKERS, count_visit, visits, NULL, NULL));
  for (gsize i = 0; i < N_ITEMS; i++)
    g_assert_cmpint (visits[i], ==, 1);
}

static void
test_failure (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (slw_parallel_for (N_ITEMS, 1, N_WORKERS, fail_halfway, NULL, NULL, &error));
  g_assert_error (error, SLW_ERROR, SLW_ERROR_DISK);
}

static void
test_cancel (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  int visits[N_ITEMS] = { 0 };

  g_cancellable_cancel (cancellable);
  g_assert_false (
      slw_parallel_for (N_ITEMS, 1, N_WORKERS, count_visit, visits, cancellable, &error));
  g_assert_cmpstr (slw_error_name (error), ==, "cancelled");
  g_assert_cmpint (visits[0], ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/parallel/each-once", test_each_once);
  g_test_add_func ("/parallel/failure", test_failure);
  g_test_add_func ("/parallel/cancel", test_cancel);
  return g_test_run ();
}
