#include "install/keeper.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_LOG_SIZE (8 * 1024 * 1024)
#define KEPT_LOG_SIZE (256 * 1024) /* of its start, and of its end */
#define STATUS_CANNOT_RUN 126

/* The keeper is a fork of a threaded process and never execs. So whatever it needs is made ready
 * here, and it calls nothing that allocates or locks. */
typedef struct
{
  int lock;
  int log;
  int n_descriptors;
  char log_end[KEPT_LOG_SIZE];
} Keeper;

static void
close_between (const Keeper *keeper, int first, int last)
{
  if (first > last || close_range (first, last, 0) == 0)
    return;
  for (int fd = first; fd <= last && fd < keeper->n_descriptors; fd++)
    close (fd);
}

/* That includes the pipe on which GLib waits to hear that the game has started. */
static void
close_others (const Keeper *keeper)
{
  int low = MIN (keeper->lock, keeper->log);
  int high = MAX (keeper->lock, keeper->log);

  close_between (keeper, 0, low - 1);
  close_between (keeper, low + 1, high - 1);
  close_between (keeper, high + 1, G_MAXINT);
}

/* The game appends, so it carries on at the new end. */
static gboolean
trim_log (Keeper *keeper)
{
  static const char cut[] = "\n[...]\n";
  struct stat info;
  gssize size;

  if (fstat (keeper->log, &info) != 0 || info.st_size <= MAX_LOG_SIZE)
    return FALSE;
  size = pread (keeper->log, keeper->log_end, KEPT_LOG_SIZE, info.st_size - KEPT_LOG_SIZE);
  return size > 0 && ftruncate (keeper->log, KEPT_LOG_SIZE) == 0
         && write (keeper->log, cut, sizeof cut - 1) > 0
         && write (keeper->log, keeper->log_end, size) == size;
}

static int
wait_for_game (Keeper *keeper, pid_t game, const sigset_t *signals)
{
  const struct timespec interval = { .tv_sec = 1 };
  int status = 0;

  for (pid_t ended = 0; ended == 0;)
    {
      int number = sigtimedwait (signals, NULL, &interval);

      if (number == SIGINT || number == SIGTERM)
        kill (-game, number);
      ended = waitpid (game, &status, WNOHANG);
      trim_log (keeper);
    }
  return WIFSIGNALED (status) ? 128 + WTERMSIG (status) : WEXITSTATUS (status);
}

/* Runs between GLib's fork and its exec. Only the game returns from it. */
static void
split (gpointer data)
{
  Keeper *keeper = data;
  sigset_t all, none;
  pid_t game;

  sigfillset (&all);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &all, NULL);
  setsid ();

  game = _Fork ();
  if (game < 0)
    _exit (STATUS_CANNOT_RUN);
  setpgid (game, game);
  if (game == 0)
    {
      if (keeper->log >= 0)
        {
          dup2 (keeper->log, STDOUT_FILENO);
          dup2 (keeper->log, STDERR_FILENO);
        }
      sigprocmask (SIG_SETMASK, &none, NULL);
      return;
    }

  prctl (PR_SET_NAME, "slipway-keeper");
  close_others (keeper);
  _exit (wait_for_game (keeper, game, &all));
}

GSubprocess *
slw_keeper_spawn (GSubprocessLauncher *launcher, const char *const *argv, int lock, int log,
                  GError **error)
{
  Keeper *keeper = g_new (Keeper, 1);

  keeper->lock = lock;
  keeper->log = log;
  keeper->n_descriptors = (int) sysconf (_SC_OPEN_MAX);
  g_subprocess_launcher_set_flags (launcher, G_SUBPROCESS_FLAGS_STDOUT_SILENCE
                                                 | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_subprocess_launcher_set_child_setup (launcher, split, keeper, g_free);
  return g_subprocess_launcher_spawnv (launcher, argv, error);
}
