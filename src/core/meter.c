#include "core/meter.h"
