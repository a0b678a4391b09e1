/* A native site's folder on the publisher's disk, and the immutable objects in it. */
#pragma once

#include "core/folder.h"
#include "core/release.h"
#include "feed/native/feed.h"

typedef struct
{
  char *path;
  int root;
} SlwStore;

/* With @create, a missing folder is made. */
SlwStore *slw_store_open (const char *path, gboolean create, GError **error);
void slw_store_free (SlwStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwStore, slw_store_free)

/* Keeps other writers out until the store is freed, or fails as SLW_ERROR_BUSY. */
gboolean slw_store_lock (SlwStore *store, GError **error);

gboolean slw_store_has_feed (const SlwStore *store);
GBytes *slw_store_read_feed (const SlwStore *store, GError **error);

/* Fails if the site lacks the file at @address. */
gboolean slw_store_require (const SlwStore *store, const char *address, GError **error);

/* These check the object against its name. */
GBytes *slw_store_read_object (const SlwStore *store, const SlwDigest *digest, GError **error);
SlwRelease *slw_store_read_release (const SlwStore *store, const SlwDigest *id, GError **error);

/* Whether the pack of @frame is there and long enough; and its bytes, or NULL. Any thread. */
gboolean slw_store_has_frame (const SlwStore *store, const SlwSource *frame);
guint8 *slw_store_read_frame (const SlwStore *store, const SlwSource *frame);

/* Writes a file that is named by its digest. It has that name only once it is whole and flushed.
 * A store has one writer at a time. */
typedef struct
{
  const SlwStore *store;
  int fd;
  guint64 size;
  SlwHasher *hasher;
} SlwObjectWriter;

SlwObjectWriter *slw_object_writer_new (const SlwStore *store, GError **error);
void slw_object_writer_free (SlwObjectWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlwObjectWriter, slw_object_writer_free)

gboolean slw_object_writer_append (SlwObjectWriter *writer, GBytes *bytes, GError **error);

/* Moves the file into @folder, and returns its address. */
char *slw_object_writer_finish (SlwObjectWriter *writer, const char *folder, SlwObject *object,
                                GError **error);

/* Writes all of an object of the indexes folder. */
gboolean slw_store_write_object (const SlwStore *store, GBytes *content, SlwObject *object,
                                 GError **error);

/* A file with no name on the site's disk, or -1. */
int slw_store_open_scratch (const SlwStore *store, GError **error);
