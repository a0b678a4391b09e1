/* Preloaded into the command, this numbers the calls that change or flush the filesystem, from 1.
 *
 *   SABOTEUR_KILL=N    dies by SIGKILL in place of call N
 *   SABOTEUR_FAIL=N    fails call N with SABOTEUR_ERRNO
 *   SABOTEUR_STOP=N    stops by SIGSTOP before call N
 *   SABOTEUR_TRACE=F   appends a line for each call to F: its number, name and file name
 *   SABOTEUR_GATE=F    waits, before a call on a file with F's last name, for as long as F exists
 */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

static long
setting (const char *name)
{
  const char *value = getenv (name);

  return value != NULL ? strtol (value, NULL, 10) : 0;
}

static void
wait_at_gate (const char *file)
{
  const char *gate = getenv ("SABOTEUR_GATE");

  while (gate != NULL && strcmp (basename (gate), file) == 0 && access (gate, F_OK) == 0)
    usleep (10000);
}

static bool
should_fail (const char *call, const char *file)
{
  static atomic_long count;
  long step = ++count;
  const char *trace = getenv ("SABOTEUR_TRACE");
  FILE *stream = trace != NULL ? fopen (trace, "ae") : NULL;

  if (stream != NULL)
    {
      fprintf (stream, "%ld %s %s\n", step, call, file);
      fclose (stream);
    }
  wait_at_gate (file);
  if (step == setting ("SABOTEUR_KILL"))
    raise (SIGKILL);
  if (step == setting ("SABOTEUR_STOP"))
    raise (SIGSTOP);
  if (step != setting ("SABOTEUR_FAIL"))
    return false;
  errno = (int) setting ("SABOTEUR_ERRNO");
  return true;
}

/* That thread flushes by the clock, so its calls would give the others new numbers in each run. */
static bool
is_flusher (void)
{
  char name[16] = "";

  prctl (PR_GET_NAME, name);
  return strcmp (name, "slipway-flush") == 0;
}

#define REAL(name) ((__typeof__ (&(name))) dlsym (RTLD_NEXT, #name))
#define WRAP(type, name, parameters, file, ...)                        \
  type name parameters                                                 \
  {                                                                    \
    return should_fail (#name, file) ? -1 : REAL (name) (__VA_ARGS__); \
  }

/* Only a power cut could tell that nothing was flushed, and real flushes would take minutes. */
#define FLUSH(name)                                            \
  int name (int fd)                                            \
  {                                                            \
    return !is_flusher () && should_fail (#name, "") ? -1 : 0; \
  }

/* clang-format off */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
WRAP (int, renameat, (int a, const char *from, int b, const char *to), to, a, from, b, to)
WRAP (int, renameat2, (int a, const char *from, int b, const char *to, unsigned flags), to,
      a, from, b, to, flags)
WRAP (int, linkat, (int a, const char *from, int b, const char *to, int flags), to,
      a, from, b, to, flags)
WRAP (int, symlinkat, (const char *target, int at, const char *name), name, target, at, name)
WRAP (int, mkdirat, (int at, const char *name, mode_t mode), name, at, name, mode)
WRAP (int, fchmodat, (int at, const char *name, mode_t mode, int flags), name,
      at, name, mode, flags)
WRAP (int, utimensat, (int at, const char *name, const struct timespec times[2], int flags), name,
      at, name, times, flags)
WRAP (int, fchmod, (int fd, mode_t mode), "", fd, mode)
WRAP (int, futimens, (int fd, const struct timespec times[2]), "", fd, times)
WRAP (int, ftruncate64, (int fd, off64_t size), "", fd, size)
WRAP (ssize_t, pwrite64, (int fd, const void *data, size_t size, off64_t at), "",
      fd, data, size, at)
WRAP (ssize_t, copy_file_range,
      (int in, off64_t *from, int out, off64_t *to, size_t size, unsigned flags), "",
      in, from, out, to, size, flags)
FLUSH (fsync)
FLUSH (fdatasync)
FLUSH (syncfs)
/* clang-format on */

/* An empty folder that will not go is no reason to undo an update, so this spares folders. */
int
unlinkat (int at, const char *name, int flags)
{
  if (should_fail ("unlinkat", name) && flags != AT_REMOVEDIR)
    return -1;
  return REAL (unlinkat) (at, name, flags);
}

int
openat64 (int at, const char *name, int flags, ...)
{
  mode_t mode;
  va_list arguments;

  if (!(flags & O_CREAT))
    return REAL (openat64) (at, name, flags);
  va_start (arguments, flags);
  mode = va_arg (arguments, mode_t);
  va_end (arguments);
  return should_fail ("create", name) ? -1 : REAL (openat64) (at, name, flags, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
