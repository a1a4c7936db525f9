// RUN: %{spied} %s -O0 -o %t && %t | FileCheck %s --match-full-lines
// RUN: %{spied} %s -O2 -o %t && %t | FileCheck %s --match-full-lines
#include "Inputs/spy.h"

#define PRAGMA(text) _Pragma(#text)
#define KEEP(...) PRAGMA(stencil data(__VA_ARGS__)) { show(#__VA_ARGS__); }

struct cell { double x, pair[2], *row; };

int main(int argc, char **argv) {
  double *a = memory, (*grid)[6] = (void *)a, (*cube)[3][4] = (void *)a;
  int n = argc + 3;
  KEEP(memory)               // CHECK:      memory: kept=kkkkkkkkkkkkkkkkkkkkkkkk
  KEEP(a[3])                 // CHECK-NEXT: a[3]: kept=...k....................
  KEEP(a[:n], a[n + 1 : 2])  // CHECK-NEXT: {{.*}}: kept=kkkk.kk.................
  KEEP(a[1 : n : 3])         // CHECK-NEXT: {{.*}}: kept=.k..k..k..k.............
  KEEP(a[9 : n : -2])        // CHECK-NEXT: {{.*}}: kept=...k.k.k.k..............
  KEEP(a[0 : 0], a[5 : -n])  // CHECK-NEXT: {{.*}}]:
  KEEP(grid[1 : 2])          // CHECK-NEXT: {{.*}}: kept=......kkkkkkkkkkkk......
  KEEP(grid[0 : n][1 : 2])   // CHECK-NEXT: {{.*}}: kept=.kk....kk....kk....kk...
  KEEP(grid[1 : 2 : 2][5])   // CHECK-NEXT: {{.*}}: kept=...........k...........k
  KEEP(cube[:2][1 : 2][:4])  // CHECK-NEXT: {{.*}}: kept=....kkkkkkkk....kkkkkkkk
  double(*vla)[n] = (void *)a;
  KEEP(vla[1 : 3][1 : 2])    // CHECK-NEXT: {{.*}}: kept=.....kk..kk..kk.........
  KEEP(vla[2])               // CHECK-NEXT: {{.*}}: kept=........kkkk............

  double *rows[] = {a + 18, a, 0, a + 8}, **planes[] = {rows + 3, rows}, **none = 0;
  double(*blocks[])[2] = {(void *)(a + 12), (void *)a}, *square[2][2] = {{a, a + 4}, {a + 8, a + 12}};
  KEEP(rows[0 : n][1 : 3])           // CHECK-NEXT: {{.*}}: kept=.kkk.....kkk.......kkk..
  KEEP(planes[0 : 2][0 : 1][0 : 2])  // CHECK-NEXT: {{.*}}: kept=........kk........kk....
  KEEP(blocks[0 : 2][1 : 2][1])      // CHECK-NEXT: {{.*}}: kept=...k.k.........k.k......
  KEEP(square[0 : 2][1][0 : 2])      // CHECK-NEXT: {{.*}}: kept=....kk......kk..........
  KEEP(none[0 : n - 4][0 : n])       // CHECK-NEXT: {{.*}}]:

  struct cell *cell = (void *)a;
  cell->row = a + 20;
  // CHECK-NEXT: {{.*}}: kept=.kk.kkkk............kk.. sync=...r....................
  KEEP(cell[1], cell->pair, cell->row[0 : 2])

  // The table is brought up to date before it is read, and is no part of the section.
  double **table = (void *)a;
  table[0] = a + 10, table[1] = a + 4;
  KEEP(table[0 : 2][0 : 2]) // CHECK-NEXT: {{.*}}: kept=....kk....kk............ sync=rr......................

  // CHECK-NEXT: bound: kept=....kk....kk............ sync=wr......................
#pragma stencil data(table[0 : 2][0 : 2])
  {
    table[0] = a + 20;
    show("bound");
  }
}
