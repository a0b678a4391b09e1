/* All that the state machine knows, as plain data. The formatters (view.h, cards.h) read it and
 * nothing else, so any state can be put into words without a transaction or a display. */
#pragma once

#include "core/meter.h"
#include "install/transaction.h"

typedef enum
{
  SLW_STATE_CHECKING,
  SLW_STATE_READY,
  SLW_STATE_OFFLINE, /* installed, but the check failed */
  SLW_STATE_OFFERED, /* an install or an update waits for a yes */
  SLW_STATE_DAMAGED, /* a repair waits for a yes */
  SLW_STATE_VERIFYING,
  SLW_STATE_STAGING,
  SLW_STATE_COMMITTING,
  SLW_STATE_PAUSED,
  SLW_STATE_WAITING_FOR_NETWORK,
  SLW_STATE_WAITING_FOR_UNMETERED,
  SLW_STATE_REPAIRED,
  SLW_STATE_UNINSTALLED,
  SLW_STATE_CRASHED,
  SLW_STATE_FAILED,
} SlwState;

typedef enum
{
  SLW_COMMAND_PLAY,
  SLW_COMMAND_ACCEPT,
  SLW_COMMAND_ACCEPT_METERED,
  SLW_COMMAND_DEFER, /* accept, for when the connection is not metered */
  SLW_COMMAND_PAUSE,
  SLW_COMMAND_RESUME,
  SLW_COMMAND_CANCEL,
  SLW_COMMAND_RETRY,
  SLW_COMMAND_REPAIR,
  SLW_COMMAND_UNINSTALL,
} SlwCommand;

#define SLW_N_COMMANDS (SLW_COMMAND_UNINSTALL + 1)

/* What the player saw when saying yes. */
typedef struct
{
  char *version; /* or NULL */
  guint files;
  guint64 download_bytes;
  gboolean estimated;
} SlwTerms;

typedef struct
{
  SlwGame *game;
  char *dir; /* NULL until it has been looked up */
  SlwState state;
  gboolean overdue; /* the check has held Play back for long enough */
  gboolean metered;
  gboolean playing;

  /* The install, as last seen. */
  gboolean installed;
  gboolean below_minimum;
  char *version; /* or NULL */
  GStrv damaged; /* or NULL */
  GPtrArray *notes;

  /* The current transaction. */
  SlwIntent intent;
  SlwSummary *summaries[SLW_INTENT_UNINSTALL + 1]; /* the latest of each intent, or NULL */
  gboolean agreed;   /* to the download; it lasts through pauses and waits */
  gboolean resuming; /* a new transaction is finding out where the last one stopped */
  SlwTerms terms;
  SlwReading reading;
  GError *error;      /* why it is offline, waiting or failed */
  GStrv failed_files; /* or NULL */

  /* What happened last. It stays on show through the check that follows. */
  char *repair_result; /* or NULL */
  GStrv repaired;
  guint foreign_files;
  char *set_aside_dir; /* or NULL */
  GStrv set_aside;
  GError *crash;
  char *crash_log;
  gboolean used_options; /* the game was last started with launch options */
} SlwSituation;

void slw_situation_clear (SlwSituation *situation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlwSituation, slw_situation_clear)

/* Takes a summary of the current transaction. */
void slw_situation_take_summary (SlwSituation *situation, SlwSummary *summary);

/* Records the current transaction's outcome, and what any outcome has set aside. */
void slw_situation_note_outcome (SlwSituation *situation, const SlwOutcome *outcome,
                                 gboolean repaired);
void slw_situation_note_set_aside (SlwSituation *situation, const SlwOutcome *outcome);

/* Records a yes to the current summary. */
void slw_situation_agree (SlwSituation *situation);

/* Whether @size is more than a yes to @agreed covers. Another plan for the same release may cost a
 * little more, as after a repack. */
gboolean slw_size_exceeds (guint64 size, guint64 agreed);

/* Whether the current summary asks for more than the last yes covered, as it may when a release
 * comes out during a pause. */
gboolean slw_situation_exceeds_terms (const SlwSituation *situation);

/* The size of the current download, with what it has already fetched. */
guint64 slw_situation_get_download_size (const SlwSituation *situation);

/* Forgets the last outcome and crash. */
void slw_situation_forget_results (SlwSituation *situation);

/* That of the current transaction, or NULL. */
const SlwSummary *slw_situation_get_summary (const SlwSituation *situation);

gboolean slw_situation_is_damaged (const SlwSituation *situation);

/* Whether a download, an unpacking or an uninstall has begun and not ended, paused or not. */
gboolean slw_situation_is_under_way (const SlwSituation *situation);

gboolean slw_situation_allows (const SlwSituation *situation, SlwCommand command);

/* The name of its action, in the group "launcher": "launcher.play". */
const char *slw_command_get_action (SlwCommand command);
