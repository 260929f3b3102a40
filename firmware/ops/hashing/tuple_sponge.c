#include "ops/hashing/tuple_sponge.h"

#include "ops/common/compiler.h"

/* Keccak-f of the bytes 01, rate, 01 48 "TupleHash" 01 00 and zeros, for the rates 168 and 136. */
static const uint64_t states[2][25] = {
    {
        0xede2bc799226ee19, 0xaf84f84b9ef80eeb, 0xacc4c60062f9addd, 0xd1b7cf11bd9fd76d,
        0x059b358ada0d275f, 0x33fcd657a764be48, 0xc4944bdefd3cbc29, 0x0f01c9289f9ce347,
        0x101f3f61bab56917, 0x487ec51140adc6aa, 0x6cc64e27f9749309, 0x66126150d20d13c0,
        0xe921893646f8f89b, 0xf5068e134153ce5d, 0x7cf08c52f5ab3f10, 0xd0b4d4d9e88dcedf,
        0x905771179e2468ee, 0x62bc5cc95211d3eb, 0x201a1ad295e4b0d6, 0xbe45bd58d31f4247,
        0xd3b94b7d3bdd7262, 0xb3fe649fc68a02a6, 0x6a5fc4d478d31b43, 0xfffe94f62a58435a,
        0x9ef03e5cb96844ca,
    },
    {
        0x43ddf4897fe253b4, 0xcf151fa97e470211, 0x05b726419083acc8, 0xb55f6641dad14d1a,
        0x2363b48f5fb54122, 0xeca6c2ad86748894, 0xaaf07a0a585a6d49, 0x1c2e67353e40b576,
        0xac7b69e6d778a7bc, 0x2ce6e79a77259dcd, 0x561f48a864faad41, 0x0caa2a325aea1981,
        0x99bb60425775ebf6, 0xc2f5d4ac67e2a367, 0x9ac4fdb95430b428, 0xa2e64dcd5b2c5906,
        0x9a9c72dc30c60944, 0xa9e6d5d21f056571, 0xe951de69994fe7c5, 0xd8e108da8e481650,
        0xd96757c033521896, 0x0e7671a7e3e7d015, 0x22a8ee5f2d01027a, 0x9c4c747e0ad28e57,
        0xb466b0a82631015b,
    },
};

void soft_sponge_skip_tuple_block(soft_sponge *s) {
    const uint64_t *state = states[s->rate != 168];
    for (int i = 0; i < 25; i++)
        s->lanes[i] = state[i];
}
