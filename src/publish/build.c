#include "publish/build.h"
