#include "ops/codec/whole_codec.h"

#include "ops/codec/field_groups.h"
#include "ops/common/poly.h"

#define WIDTHS(CASE) CASE(1) CASE(3) CASE(6) CASE(10)

#define UNPACK(w)                                                                                  \
    case w:                                                                                        \
        unpack_groups(d, in, n / GROUP * w, w, n / GROUP);                                         \
        return;
#define PACK(w)                                                                                    \
    case w:                                                                                        \
        pack_groups(out, a, w, n / GROUP);                                                         \
        return;

void soft_unpack_whole(int16_t *d, const uint8_t *in, unsigned width, size_t n) {
    switch (width) { WIDTHS(UNPACK) }
    soft_unpack(d, n, in, n / GROUP * width, width, n);
}

void soft_pack_whole(uint8_t *out, const int16_t *a, unsigned width, size_t n) {
    switch (width) { WIDTHS(PACK) }
    soft_pack(out, a, width, n);
}
