/* The ledger, .slipway/ledger: the installed release, which files are ours and how we left them,
 * and what the player chose. */
#pragma once

#include "core/game.h"
#include "install/install-dir.h"
#include "install/summary.h"

#define SLW_LEDGER_NAME "ledger"

/* Stored: never renumber. */
typedef enum
{
  SLW_RECORD_INSTALLED = 1 << 0, /* the file is part of the install; a component may leave it out */
  SLW_RECORD_KEPT = 1 << 1,      /* it belongs to the player once it exists */
  SLW_RECORD_UNSURE = 1 << 2,    /* its size and time prove nothing, so it must be hashed */
} SlwRecordFlags;

/* No inode or ctime: those change when a card is remounted or a backup is restored. */
typedef struct
{
  guint64 size;
  gint64 mtime; /* in nanoseconds */
  guint8 flags;
} SlwRecord;

/* Takes the size and time from @info, which has just been read. A time so close to the present that
 * another write could leave it unchanged makes the record unsure. */
void slw_record_set_stat (SlwRecord *record, const struct stat *info);

/* Whether @info has the record's size and time. */
gboolean slw_record_matches (const SlwRecord *record, const struct stat *info);

static inline gboolean
slw_record_is_ours (const SlwRecord *record)
{
  return (record->flags & (SLW_RECORD_INSTALLED | SLW_RECORD_KEPT)) == SLW_RECORD_INSTALLED;
}

/* A time to give new files, far enough back for their records to be sure at once. */
struct timespec slw_record_settled_time (void);

typedef struct
{
  SlwRelease *release;   /* NULL before the first commit */
  SlwRecord *records;    /* one for each of its files */
  guint64 *quick;        /* one for each of its pieces */
  GStrv components;      /* the installed ones */
  gboolean ignore_modes; /* the filesystem does not store them */
  guint32 filesystem; /* its type: on another, the install has been moved and modes count again */

  char *game_id; /* NULL if there was no game file */
  SlwChoice choice;
  gboolean below_minimum;
  GHashTable *serials;
  SlwDigest bundle; /* the id of the bundled release when this was written, if there was one */

  /* Not stored: this is a blank in place of one that could not be read, or is not there. */
  gboolean damaged;
  gboolean absent;
} SlwLedger;

SlwLedger *slw_ledger_new (void);
void slw_ledger_free (SlwLedger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwLedger, slw_ledger_free)

/* A ledger with @ledger's choice and memory of feeds, and nothing installed. */
SlwLedger *slw_ledger_new_after (const SlwLedger *ledger);

GBytes *slw_ledger_write (const SlwLedger *ledger);
SlwLedger *slw_ledger_read (GBytes *bytes, GError **error);

/* Gives a blank ledger where there is none or it is damaged. Refuses one of another game. */
SlwLedger *slw_ledger_load (const SlwInstallDir *dir, const SlwGame *game, GError **error);

/* Writes it to the state folder under @name. The caller holds the updater's lock. */
gboolean slw_ledger_save (const SlwLedger *ledger, const SlwInstallDir *dir, const char *name,
                          GError **error);

/* The highest serial seen at a feed's address, or 0. */
guint64 slw_ledger_get_serial (const SlwLedger *ledger, const char *feed);
void slw_ledger_set_serial (SlwLedger *ledger, const char *feed, guint64 serial);
