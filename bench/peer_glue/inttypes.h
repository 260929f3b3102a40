/* PQClean's NewHope wants only the integer types of this header. */
#pragma once

#include <stdint.h>
