#include "install/program.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <limits.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/error.h"
#include "core/folder.h"
#include "core/path.h"

/* As much as the kernel reads of a "#!" line. */
typedef union
{
  char text[256];
  Elf32_Ehdr elf32;
  Elf64_Ehdr elf64;
} Head;

typedef union
{
  Elf32_Phdr elf32;
  Elf64_Phdr elf64;
} Segment;

#define FIELD(is_wide, header, name) ((is_wide) ? (header).elf64.name : (header).elf32.name)

static char *
read_loader (int fd, const Head *head)
{
  gboolean wide = head->text[EI_CLASS] == ELFCLASS64;

  for (int i = 0; i < FIELD (wide, *head, e_phnum); i++)
    {
      guint64 at = FIELD (wide, *head, e_phoff) + (guint64) i * FIELD (wide, *head, e_phentsize);
      Segment segment = { 0 };
      char loader[PATH_MAX] = "";

      if (slw_fd_read_at (fd, &segment, sizeof segment, at) <= 0)
        return NULL;
      if (FIELD (wide, segment, p_type) == PT_INTERP
          && slw_fd_read_at (fd, loader, sizeof loader - 1, FIELD (wide, segment, p_offset)) > 0)
        return g_strdup (loader);
    }
  return NULL;
}

static char *
read_interpreter (const Head *head)
{
  const char *start = head->text + 2 + strspn (head->text + 2, " \t");

  return g_strndup (start, strcspn (start, " \t\n"));
}

static gboolean
check_loader (const char *path, int fd, const Head *head, GError **error)
{
  gboolean is_script = head->text[0] == '#';
  g_autofree char *loader = is_script ? read_interpreter (head) : read_loader (fd, head);

  if (loader == NULL || !g_path_is_absolute (loader) || access (loader, F_OK) == 0)
    return TRUE;
  if (g_str_has_suffix (loader, "\r"))
    return slw_fail (error, SLW_ERROR_LAUNCH,
                     _("The script %s cannot start, because it has Windows line endings."), path);
  if (is_script)
    return slw_fail (error, SLW_ERROR_LAUNCH,
                     _("The script %s needs the interpreter %s, which this system lacks."), path,
                     loader);
  if (head->text[EI_CLASS] == ELFCLASS32)
    return slw_fail (error, SLW_ERROR_LAUNCH,
                     _("The 32-bit program %s needs the loader %s, which this system lacks."), path,
                     loader);
  return slw_fail (error, SLW_ERROR_LAUNCH,
                   _("The program %s needs the loader %s, which this system lacks."), path, loader);
}

static gboolean
check_permission (const char *path, GError **error)
{
  struct statvfs drive;

  if (access (path, X_OK) == 0)
    return TRUE;
  if (statvfs (path, &drive) == 0 && (drive.f_flag & ST_NOEXEC))
    return slw_fail (error, SLW_ERROR_NO_EXEC,
                     _("The drive that holds %s does not allow programs to run (noexec)."), path);
  return slw_fail (error, SLW_ERROR_LAUNCH, _("The game's program %s is not marked executable."),
                   path);
}

gboolean
slw_program_check (const char *path, gboolean wrapped, GError **error)
{
  g_auto (SlwFd) fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  Head head = { 0 };
  gssize size = fd >= 0 ? slw_fd_read_at (fd, &head, sizeof head.text - 1, 0) : -1;

  if (size < 0 && (errno == ENOENT || errno == ENOTDIR || errno == EISDIR))
    return slw_fail (error, SLW_ERROR_LAUNCH, _("The game's program %s is missing."), path);
  if (size < 0)
    return slw_fail_errno (error, _("Could not read %s"), path);
  if (slw_head_is_program ((const guint8 *) head.text, size))
    return check_permission (path, error) && check_loader (path, fd, &head, error);
  /* GLib would hand such a file to a shell. */
  return wrapped
         || slw_fail (error, SLW_ERROR_LAUNCH,
                      _("The file %s is neither a Linux program nor a script that starts with #!."),
                      path);
}
