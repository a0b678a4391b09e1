/* What a transaction tells its front end: a summary before any change, an outcome after the commit.
 * Both are plain data that share nothing with the transaction. Lists are never NULL. */
#pragma once

#include <glib.h>

/* What the player asked for, as kept in the ledger. NULL stands for the default: the game file's
 * channel, the latest version, the default components. */
typedef struct
{
  char *channel;
  char *version;
  GStrv components;
  GStrv declined; /* the other components that were on offer; a transaction fills it in */
} SlwChoice;

/* Replaces what @to holds, which may be all zeros. */
void slw_choice_copy (SlwChoice *to, const SlwChoice *from);
void slw_choice_clear (SlwChoice *choice);
gboolean slw_choice_equal (const SlwChoice *a, const SlwChoice *b);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlwChoice, slw_choice_clear)

typedef enum
{
  SLW_VERDICT_NOT_INSTALLED, /* and there is nothing to install from: only without the network */
  SLW_VERDICT_UP_TO_DATE,
  SLW_VERDICT_INSTALL,
  SLW_VERDICT_UPDATE, /* another release, or other components */
  SLW_VERDICT_REPAIR, /* the installed release, with files missing or changed */
  SLW_VERDICT_UNINSTALL,
} SlwVerdict;

typedef struct
{
  char *version; /* or NULL */
  char *text;
} SlwSummaryNote;

typedef struct
{
  char *id;
  char *name;
  GStrv requirements;
  guint64 size; /* installed; 0 if not known */
  gboolean selected;
} SlwSummaryComponent;

typedef struct
{
  SlwVerdict verdict;
  /* Stage and commit have something to do that needs no download and no question: unpacking the
   * bundled copy, dropping an outdated overlay, or only bringing the ledger up to date. */
  gboolean unattended;
  char *version; /* of the target; NULL if the feed has none */
  char *notice;  /* why the target is not the one that was asked for, or NULL */

  gboolean installed;
  char *installed_version; /* or NULL */
  gboolean below_minimum;  /* the installed release must not be played */
  GStrv damaged;           /* its files that are missing or changed; none means it is whole */
  guint checked_files;
  guint foreign_files; /* in the folder but not the game's; counted by verify and repair only */

  guint files; /* to write */
  guint files_removed;
  guint64 download_bytes; /* still to fetch */
  guint64 resumed_bytes;  /* fetched earlier and kept */
  gboolean downloads;     /* whether anything is to be fetched, whatever its size */
  gboolean estimated;     /* the sizes are not all known */
  gboolean measurable;    /* slw_transaction_measure() may improve them */
  guint64 space_needed;
  guint64 space_free;

  GPtrArray *notes; /* SlwSummaryNote, newest first: those since the installed release, or else the
                       target's history */
  SlwChoice choice;
  char *channel;         /* the one in use; NULL for a plain feed, or if no feed was read */
  GStrv channels;        /* empty if no feed was read */
  GStrv versions;        /* the same */
  GPtrArray *components; /* SlwSummaryComponent */
} SlwSummary;

SlwSummary *slw_summary_new (void);
void slw_summary_free (SlwSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwSummary, slw_summary_free)

typedef struct
{
  char *version; /* now installed; it differs from the summary's if the site moved on meanwhile */
  GStrv written;
  guint files_removed;
  guint64 download_bytes; /* of game data, by this transaction */
  char *set_aside_dir;    /* absolute; NULL if nothing was set aside */
  GStrv set_aside;
} SlwOutcome;

void slw_outcome_free (SlwOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwOutcome, slw_outcome_free)

/* Translated: "Checked 18,187 files: 3 repaired (1.2 MB)", or "All files are intact". */
char *slw_outcome_describe_repair (const SlwOutcome *outcome, const SlwSummary *summary);
