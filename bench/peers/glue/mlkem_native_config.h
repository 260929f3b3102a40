/* mlkem-native's portable C, with one Keccak state at a time, which suits a scalar core. */
#pragma once

#define MLK_CONFIG_SERIAL_FIPS202_ONLY
#define MLK_CONFIG_FIPS202_CUSTOM_HEADER "mlkem_hashes.h"
