/* The release model, which every format is read into: files made of pieces, and the sources that
 * yield those pieces. A format's quirks are data here.
 *
 * Build one with the add functions, then seal it. Any thread may read a sealed release. Only the
 * thread that runs a transaction's step changes one afterwards, to fill in sizes and tags that the
 * manifest lacked. */
#pragma once

#include "core/chunker.h"
#include "core/digest.h"

#define SLW_SIZE_UNKNOWN G_MAXUINT64
#define SLW_NONE G_MAXUINT32

#define SLW_MAX_FILES 1000000
#define SLW_MAX_PIECES 24000000
#define SLW_MAX_RELEASE_SIZE G_GUINT64_CONSTANT (1000000000000)
/* Bounds a frame's decoded size, and the total of its base, each. */
#define SLW_MAX_FRAME_SIZE (8 * 1024 * 1024)

/* The enums' values are stored: never renumber. */
typedef enum
{
  SLW_FILE_REGULAR,
  SLW_FILE_EXECUTABLE,
  SLW_FILE_LINK,
  SLW_FILE_FOLDER,
} SlwFileType;

typedef enum
{
  SLW_ENCODING_RAW,  /* the whole object is one piece, streamed */
  SLW_ENCODING_ZSTD, /* a frame: a range of the object that decodes in memory */
} SlwEncoding;

typedef struct
{
  guint64 size; /* may be unknown, if it is its file's only piece */
  SlwDigest digest;
} SlwPiece;

typedef struct
{
  const char *path;
  const char *target; /* of a link */
  guint64 size;       /* the sum of its pieces, or unknown */
  guint32 first_piece;
  guint32 n_pieces;
  SlwFileType type;
} SlwFile;

typedef struct
{
  guint32 piece;
  guint32 offset; /* in the decoded source */
} SlwYield;

typedef struct
{
  const char *address; /* an escaped URI reference, relative to the feed or absolute */
  SlwEncoding encoding;
  guint64 offset;
  guint64 length;   /* on the wire; a raw source's may be unknown */
  guint64 estimate; /* stands in for an unknown length in totals, never in checks; or 0 */

  guint32 decoded_size; /* of a frame, which may also hold chunks that the release lacks */
  guint32 n_yields;
  SlwYield *yields; /* by rising offset. Of pieces with one digest, a source need name only one. */
  guint32 n_needs;
  guint32 *needs; /* a patch frame's base: pieces of the release's base, end to end */

  /* What the server said about a raw source when it was probed. Not stored. */
  const char *validator; /* for If-Range, or NULL */
  gint64 modified;       /* Unix time, or 0 */
} SlwSource;

typedef struct
{
  const char *version; /* or NULL */
  const char *text;
} SlwNote;

typedef struct SlwRelease SlwRelease;
struct SlwRelease
{
  SlwDigest id;        /* SHA-256 of the index object, or of a plain manifest */
  const char *version; /* or NULL */
  guint64 published;   /* the serial of the feed that first had it, or 0 */
  GArray *notes;       /* SlwNote: this release's and earlier ones', newest first */
  const char *rules;   /* see slw_rules_for_release(), or NULL */
  SlwChunker chunker;

  GArray *files;   /* SlwFile, in strcmp() order once sealed */
  GArray *pieces;  /* SlwPiece, in the files' order once sealed */
  GArray *sources; /* SlwSource: those that need no base */

  gboolean modeless;         /* programs must be told by their content */
  const char *game_version;  /* set if this is an overlay for that version of a shipped game */
  const char *manifest_name; /* set if in-game clients read the manifest in the install folder */
  GBytes *manifest;

  /* Not stored. */
  GBytes *index;    /* the bytes that it was read from, if it was read from an index */
  SlwRelease *base; /* what the patches are against, or NULL */
  GArray *patches;  /* SlwSource */

  GStringChunk *strings;
};

SlwRelease *slw_release_new (void);
SlwRelease *slw_release_ref (SlwRelease *release);
void slw_release_unref (SlwRelease *release);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwRelease, slw_release_unref)

/* A copy of @text that lives as long as the release, for its string fields. NULL gives NULL. */
const char *slw_release_keep (SlwRelease *release, const char *text);

/* Adds a file, and then pieces to the file that was added last. Returns the piece's number. */
void slw_release_add_file (SlwRelease *release, const char *path, SlwFileType type,
                           const char *target);
guint32 slw_release_add_piece (SlwRelease *release, guint64 size, const SlwDigest *digest);

/* Adds a file of one piece with its raw source, which stays valid until the next addition. */
SlwSource *slw_release_add_raw_file (SlwRelease *release, const char *path, guint64 size,
                                     const SlwDigest *digest, const char *address);

/* Sorts the files, and refuses unsafe or colliding paths, a release past the limits, and sources
 * that do not fit their pieces. Piece numbers change only if the files were not in order. */
gboolean slw_release_seal (SlwRelease *release, GError **error);

/* The check that sealing makes of each source, for patches, which are added later. */
gboolean slw_release_check_source (const SlwRelease *release, const SlwSource *source,
                                   GError **error);

/* Of a sealed release: a file's number or SLW_NONE, and the file that a piece belongs to. */
guint32 slw_release_find (const SlwRelease *release, const char *path);
guint32 slw_release_file_of_piece (const SlwRelease *release, guint32 piece);

/* The path of the file that @piece belongs to. */
const char *slw_release_path_of_piece (const SlwRelease *release, guint32 piece);

/* For each file of @from, the number of the file with its path in @to, or SLW_NONE. */
guint32 *slw_release_match_paths (const SlwRelease *from, const SlwRelease *to);

/* Records the size of a piece whose size was unknown, in its file too. */
void slw_release_learn_size (SlwRelease *release, guint32 piece, guint64 size);

/* Each piece's offset in its file. */
guint64 *slw_release_dup_offsets (const SlwRelease *release);

/* Whether equal content has equal digests in both: they are cut and hashed alike. */
gboolean slw_releases_are_comparable (const SlwRelease *a, const SlwRelease *b);

/* FALSE for a raw source whose piece has only a tag, or nothing. */
gboolean slw_source_is_checkable (const SlwRelease *release, const SlwSource *source);

/* The bytes that fetching @source counts for: its length, or else its estimate. */
guint64 slw_source_cost (const SlwSource *source);

/* Frees a source's yields and needs. The release's arrays do so for their own. */
void slw_source_clear (SlwSource *source);

static inline SlwFile *
slw_release_file (const SlwRelease *release, guint32 number)
{
  return &g_array_index (release->files, SlwFile, number);
}

static inline SlwPiece *
slw_release_piece (const SlwRelease *release, guint32 number)
{
  return &g_array_index (release->pieces, SlwPiece, number);
}

static inline SlwSource *
slw_release_source (const SlwRelease *release, guint32 number)
{
  return &g_array_index (release->sources, SlwSource, number);
}

static inline gboolean
slw_file_has_content (const SlwFile *file)
{
  return file->type == SLW_FILE_REGULAR || file->type == SLW_FILE_EXECUTABLE;
}
