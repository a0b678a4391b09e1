#include "core/release.h"
