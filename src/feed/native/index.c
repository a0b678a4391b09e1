#include "feed/native/index.h"
