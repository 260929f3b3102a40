/* picolibc's configuration, which its own build system would generate. */
#pragma once

#define _PICOLIBC_VERSION "1.7.9"
#define __PICOLIBC_VERSION__ _PICOLIBC_VERSION
#define __PICOLIBC__ 1
#define __PICOLIBC_MINOR__ 7
#define __PICOLIBC_PATCHLEVEL__ 9
#define _NEWLIB_VERSION "4.1.0"
#define __NEWLIB__ 4
#define __NEWLIB_MINOR__ 1

/* One thread, so errno is a plain variable and nothing is locked. */
#define __SINGLE_THREAD__
#define NEWLIB_GLOBAL_ERRNO

/* The small stdio, with every conversion of C99 and exact floating point. */
#define TINY_STDIO
#define POSIX_IO
#define FORMAT_DEFAULT_DOUBLE
#define _IO_FLOAT_EXACT
#define _WANT_IO_C99_FORMATS
#define _MB_LEN_MAX 1

#define _HAVE_INITFINI_ARRAY
#define _LITE_EXIT
#define _PICO_EXIT
#define _NANO_MALLOC
#define _IEEE_LIBM
#define __OBSOLETE_MATH_FLOAT 1
#define __OBSOLETE_MATH_DOUBLE 1

/* What GCC offers. */
#define _HAVE_ALIAS_ATTRIBUTE
#define _HAVE_ATTRIBUTE_ALWAYS_INLINE
#define _HAVE_ATTRIBUTE_GNU_INLINE
#define _HAVE_BUILTIN_ADD_OVERFLOW
#define _HAVE_BUILTIN_ALLOCA
#define _HAVE_BUILTIN_EXPECT
#define _HAVE_BUILTIN_MUL_OVERFLOW
#define _HAVE_CC_INHIBIT_LOOP_TO_LIBCALL
#define _HAVE_FORMAT_ATTRIBUTE
#define _HAVE_LONG_DOUBLE
#define _HAVE_WEAK_ATTRIBUTE
