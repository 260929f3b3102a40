/* XE5, the block code of Round5, which corrects five errors with no table and no branch.
 *
 * A codeword is a message of 16, 24 or 32 bytes and then ten parity registers. Message bit i goes
 * into bit i mod length of each register but the first, whose bits each take a run of 8 or 16.
 * Branches and addresses depend on the code alone.
 */
#pragma once

#include <stdint.h>

enum { XE5_REGISTERS = 10, XE5_MESSAGE_WORDS = 8 };

typedef struct {
    uint8_t message_bytes;
    uint8_t lengths[XE5_REGISTERS]; /* at most 64 each, 256 together, and 32 for the first */
} xe5_code;

/* The caller owns this, and erases it. Each array has words to spare for shifts to spill into. */
typedef struct {
    union {
        uint8_t bytes[4 * (2 * XE5_MESSAGE_WORDS + 2)];
        uint32_t words[2 * XE5_MESSAGE_WORDS + 2];
    } codeword;
    uint32_t message[XE5_MESSAGE_WORDS + 3];
    uint32_t doubts[XE5_MESSAGE_WORDS + 3];
    uint32_t votes[XE5_MESSAGE_WORDS][4];
} xe5_block;

/* Give the message at the start of the codeword its parity, and zeros behind that. */
void xe5_encode(xe5_block *block, const xe5_code *code);

/* Flip each message bit that six or more of its registers doubt. The parity becomes undefined. */
void xe5_correct(xe5_block *block, const xe5_code *code);
