#include "core/chunker.h"
