#if defined __OPTIMIZE__ || !defined PARENT
#error The flags of the parent and the plugin are mixed.
#endif
