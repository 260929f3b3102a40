/* The payload of the command that was just issued. Part of ops.h. */
#pragma once

#include "engine.h"

OPERATION void transfer_in(const uint8_t *in, size_t length) { link_send(in, length); }

OPERATION void transfer_out(uint8_t *out, size_t length) { link_receive(out, length); }
