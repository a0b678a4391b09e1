#include "publish/plain.h"
