#include "feed/plain/plain.h"
