// CHAIN_n(link, top, bottom) defines 2^n functions by `link(name, callee)`. The last is `top`, and
// the first calls `bottom`.
// clang-format off
#define CHAIN_0(link, top, bottom) link(top, bottom)
#define CHAIN_1(link, top, bottom) CHAIN_0(link, top##_1, bottom) CHAIN_0(link, top, top##_1)
#define CHAIN_2(link, top, bottom) CHAIN_1(link, top##_2, bottom) CHAIN_1(link, top, top##_2)
#define CHAIN_3(link, top, bottom) CHAIN_2(link, top##_3, bottom) CHAIN_2(link, top, top##_3)
#define CHAIN_4(link, top, bottom) CHAIN_3(link, top##_4, bottom) CHAIN_3(link, top, top##_4)
#define CHAIN_5(link, top, bottom) CHAIN_4(link, top##_5, bottom) CHAIN_4(link, top, top##_5)
#define CHAIN_6(link, top, bottom) CHAIN_5(link, top##_6, bottom) CHAIN_5(link, top, top##_6)
#define CHAIN_7(link, top, bottom) CHAIN_6(link, top##_7, bottom) CHAIN_6(link, top, top##_7)
#define CHAIN_8(link, top, bottom) CHAIN_7(link, top##_8, bottom) CHAIN_7(link, top, top##_8)
#define CHAIN_9(link, top, bottom) CHAIN_8(link, top##_9, bottom) CHAIN_8(link, top, top##_9)
#define CHAIN_10(link, top, bottom) CHAIN_9(link, top##_10, bottom) CHAIN_9(link, top, top##_10)
#define CHAIN_11(link, top, bottom) CHAIN_10(link, top##_11, bottom) CHAIN_10(link, top, top##_11)
#define CHAIN_12(link, top, bottom) CHAIN_11(link, top##_12, bottom) CHAIN_11(link, top, top##_12)
#define CHAIN_13(link, top, bottom) CHAIN_12(link, top##_13, bottom) CHAIN_12(link, top, top##_13)
#define CHAIN_14(link, top, bottom) CHAIN_13(link, top##_14, bottom) CHAIN_13(link, top, top##_14)
