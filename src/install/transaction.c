#include "install/transaction.h"
