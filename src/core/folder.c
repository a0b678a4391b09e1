#include "core/folder.h"
