bin_PROGRAMS = app
app_SOURCES = main.c blur.c
