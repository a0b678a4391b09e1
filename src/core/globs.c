#include "core/globs.h"
