project('app', 'c')
executable('app', 'main.c', 'blur.c', dependencies: dependency('clang-stencil'))
