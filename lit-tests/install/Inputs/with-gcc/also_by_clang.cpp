static_assert(__STENCIL__, "");
