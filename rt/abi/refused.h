// Each loop that was refused, and holds no nest, leaves an ELF note for the report.
#ifndef STENCIL_RT_ABI_REFUSED_H
#define STENCIL_RT_ABI_REFUSED_H

// Its value is four strings: the file, the line, the function and the reason.
#define STENCIL_REFUSED_NOTE "stencil.refused"

#endif
