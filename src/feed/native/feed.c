#include "feed/native/feed.h"
