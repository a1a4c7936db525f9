// HUNDRED(m, 1) is m(100) m(101) ... m(199), and THOUSAND(m, 1) is m(1000) ... m(1999).
// clang-format off
#define TEN(m, k) m(k##0) m(k##1) m(k##2) m(k##3) m(k##4) m(k##5) m(k##6) m(k##7) m(k##8) m(k##9)
#define HUNDRED(m, k) TEN(m, k##0) TEN(m, k##1) TEN(m, k##2) TEN(m, k##3) TEN(m, k##4) \
  TEN(m, k##5) TEN(m, k##6) TEN(m, k##7) TEN(m, k##8) TEN(m, k##9)
#define THOUSAND(m, k) HUNDRED(m, k##0) HUNDRED(m, k##1) HUNDRED(m, k##2) HUNDRED(m, k##3) \
  HUNDRED(m, k##4) HUNDRED(m, k##5) HUNDRED(m, k##6) HUNDRED(m, k##7) HUNDRED(m, k##8) \
  HUNDRED(m, k##9)
