#include "settings.h"

#if !defined __STENCIL__ || !FOUND_HEADER || __STDC_VERSION__ != 199901L || !defined NDEBUG
#error This file must be compiled by clang and the plugin, with the settings of its target.
#endif
char greeting[sizeof GREETING == sizeof "two words" ? 1 : -1];
