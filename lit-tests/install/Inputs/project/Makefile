CFLAGS += $(shell pkg-config --cflags clang-stencil)

app: main.o blur.o
	$(CC) $(CFLAGS) $^ -o $@
