engine_sources += files(
  'abmd5.c',
  'filelist.c',
  'listing.c',
  'plain.c',
  'rows.c',
  'server-info-parse.c',
  'server-info-write.c',
  'server-info.c',
  'spelling.c',
  'version-config.c',
  'version-txt.c',
)
