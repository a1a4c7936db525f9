#include "targets/ir/maths_table.h"

#include <stdio.h>
#include <string.h>

// clang-format off
const struct maths_function maths_functions[] = {
    {"sqrt",         "llvm.sqrt",       "rr",   NATIVE, NULL},
    {"fabs",         "llvm.fabs",       "rr",   NATIVE, NULL},
    {"copysign",     "llvm.copysign",   "rrr",  NATIVE, NULL},
    {"fma",          "llvm.fma",        "rrrr", NATIVE, NULL},
    {"floor",        "llvm.floor",      "rr",   NATIVE, NULL},
    {"ceil",         "llvm.ceil",       "rr",   NATIVE, NULL},
    {"trunc",        "llvm.trunc",      "rr",   NATIVE, NULL},
    {"rint",         "llvm.rint",       "rr",   NATIVE, NULL},
    {"nearbyint",    "llvm.nearbyint",  "rr",   NATIVE, "llvm.rint"},
    {"roundeven",    "llvm.roundeven",  "rr",   NATIVE, "llvm.rint"},

    {"round",        "llvm.round",      "rr",   EXACT_INTRINSIC, NULL},
    {"lrint",        "llvm.lrint",      "lr",   EXACT, NULL},
    {"llrint",       "llvm.llrint",     "lr",   EXACT, "lrint"},
    {"lround",       "llvm.lround",     "lr",   EXACT, NULL},
    {"llround",      "llvm.llround",    "lr",   EXACT, "lround"},
    {"fmin",         "llvm.minnum",     "rrr",  EXACT_INTRINSIC, NULL},
    {"fmax",         "llvm.maxnum",     "rrr",  EXACT_INTRINSIC, NULL},
    {"fminimum",     "llvm.minimum",    "rrr",  EXACT, NULL},
    {"fmaximum",     "llvm.maximum",    "rrr",  EXACT, NULL},
    {"fminimum_num", "llvm.minimumnum", "rrr",  EXACT, NULL},
    {"fmaximum_num", "llvm.maximumnum", "rrr",  EXACT, NULL},
    {"fdim",         NULL,              "rrr",  EXACT, NULL},
    {"fmod",         NULL,              "rrr",  EXACT, NULL},
    {"remquo",       NULL,              "rrrp", EXACT, NULL},
    {"modf",         NULL,              "rrp",  EXACT, NULL},
    {"frexp",        NULL,              "rrp",  EXACT, NULL},
    {"ldexp",        "llvm.ldexp",      "rri",  EXACT, NULL},
    {"scalbn",       NULL,              "rri",  EXACT, "ldexp"},
    {"scalbln",      NULL,              "rrl",  EXACT, NULL},
    {"ilogb",        NULL,              "ir",   EXACT, NULL},
    {"logb",         NULL,              "rr",   EXACT, NULL},
    {"nextafter",    NULL,              "rrr",  EXACT, NULL},
    {"__builtin_isfpclass", "llvm.is.fpclass", "bri", EXACT, "has_class"},
    // glibc 2.36 gives a zero the wrong sign for some tiny divisors.
    {"remainder",    NULL,              "rrr",  UNLIKE_HOST, NULL},
    {"drem",         NULL,              "rrr",  UNLIKE_HOST, "remainder"},

    {"sin",    "llvm.sin",   "rr",  INEXACT, NULL},
    {"cos",    "llvm.cos",   "rr",  INEXACT, NULL},
    {"tan",    "llvm.tan",   "rr",  INEXACT, NULL},
    {"asin",   "llvm.asin",  "rr",  INEXACT, NULL},
    {"acos",   "llvm.acos",  "rr",  INEXACT, NULL},
    {"atan",   "llvm.atan",  "rr",  INEXACT, NULL},
    {"atan2",  "llvm.atan2", "rrr", INEXACT, NULL},
    {"sinh",   "llvm.sinh",  "rr",  INEXACT, NULL},
    {"cosh",   "llvm.cosh",  "rr",  INEXACT, NULL},
    {"tanh",   "llvm.tanh",  "rr",  INEXACT, NULL},
    {"asinh",  NULL,         "rr",  INEXACT, NULL},
    {"acosh",  NULL,         "rr",  INEXACT, NULL},
    {"atanh",  NULL,         "rr",  INEXACT, NULL},
    {"exp",    "llvm.exp",   "rr",  INEXACT, NULL},
    {"exp2",   "llvm.exp2",  "rr",  INEXACT, NULL},
    {"exp10",  "llvm.exp10", "rr",  INEXACT, NULL},
    {"expm1",  NULL,         "rr",  INEXACT, NULL},
    {"log",    "llvm.log",   "rr",  INEXACT, NULL},
    {"log2",   "llvm.log2",  "rr",  INEXACT, NULL},
    {"log10",  "llvm.log10", "rr",  INEXACT, NULL},
    {"log1p",  NULL,         "rr",  INEXACT, NULL},
    {"pow",    "llvm.pow",   "rrr", INEXACT, NULL},
    {"cbrt",   NULL,         "rr",  INEXACT, NULL},
    {"hypot",  NULL,         "rrr", INEXACT, NULL},
    {"erf",    NULL,         "rr",  INEXACT, NULL},
    {"erfc",   NULL,         "rr",  INEXACT, NULL},
    {"tgamma", NULL,         "rr",  DRIVER_ONLY, NULL},
    {"lgamma", NULL,         "rr",  DRIVER_ONLY, NULL},
    {"__builtin_powi", "llvm.powi", "rri", INEXACT, "pown"},
    {0}
};
// clang-format on

bool is_listed(const char *list, const char *name, size_t length) {
  char word[48];
  return length && snprintf(word, sizeof word, " %.*s ", (int)length, name) < (int)sizeof word &&
         strstr(list, word);
}
