#include "codegen/kernel.h"
