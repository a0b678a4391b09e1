#include "feed/json.h"
