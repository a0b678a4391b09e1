#include "net/throttle.h"
