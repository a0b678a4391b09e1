#include "install/resolve.h"
