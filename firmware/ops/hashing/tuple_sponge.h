/* A short cut for TupleHash with no customisation string. */
#pragma once

#include "ops/hashing/sponge.h"

/* Put a new sponge of rate 168 or 136 in the state that follows TupleHash's first block. */
void soft_sponge_skip_tuple_block(soft_sponge *s);
