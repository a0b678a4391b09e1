#include "install/launch.h"
