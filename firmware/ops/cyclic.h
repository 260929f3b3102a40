/* The operations that are particular to the ring x^n - 1. Part of ops.h. */
#pragma once

/* d = 1 / a modulo Phi and MOD_2 or MOD_3, with d[n-1] = 0. */
OPERATION void poly_invert(workspace *ws, poly d, poly a, reduction m);
/* d = a modulo Phi. For MOD_3, |a[i]| < 2^14. */
OPERATION void poly_mod_phi(poly d, poly a, reduction m);
/* Replace a[n-1] = 0 by a value that makes a(1) = 0 modulo q. */
OPERATION void poly_balance(poly a);
/* d = (x - 1) * a modulo q. */
OPERATION void poly_mul_x_minus_1(poly d, poly a);
/* The reverse: d = a / (x - 1) modulo q, with d[n-1] = 0, for an a with a(1) = 0 modulo q. */
OPERATION void poly_cancel_x_minus_1(poly d, poly a);
/* d = a / (x - 1) modulo 3 and Phi, for ternary a. */
OPERATION void poly_div_x_minus_1(poly d, poly a);
/* Negate a[0], a[2], ... if the sum of a[i] * a[i+1] is negative. a is ternary, a[n-1] = 0. */
OPERATION void poly_correlate_plus(poly a);

#ifdef OFFLOAD_FULL
#include "ops/cyclic/in_engine.h"
#else
#include "ops/cyclic/in_ram.h"
#endif
