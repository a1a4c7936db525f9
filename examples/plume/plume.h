/* PLUME -- spread of a leaking solvent through an aquifer.
 *
 * Explicit finite differences on a square grid: upwind advection along x, and dispersion that
 * varies with the soil.  Written as such programs were, in C89.  Its three pragmas are the only
 * change, and docs/walkthrough.md shows how they were placed.
 *
 *   usage: plume cells steps
 */
#ifndef PLUME_H
#define PLUME_H

#include <stdio.h>

struct model {
  int n;           /* cells along a side */
  int nsteps;      /* at most */
  int nsnap;       /* steps between snapshots */
  double vel;      /* Courant number of the groundwater */
  double decay;    /* per step */
  double leak;     /* concentration at the tank */
  double tol;      /* a steady state changes by less than this */
  double change;   /* the largest, in the last step */
  double **c, **w; /* concentration, and work array */
  double **disp;   /* dispersion number of each cell */
};
extern struct model m;

/* grid.c */
void setup(void);
void edges(void);

/* transport.c */
void advance(void);

/* output.c */
void fatal(const char *text) __attribute__((noreturn));
void snapshot(int step);

#endif
