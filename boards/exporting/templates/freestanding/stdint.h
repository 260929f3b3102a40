/* The compiler's own definitions, which a hosted compilation would seek in a C library. */
#pragma once

#include <stdint-gcc.h>
