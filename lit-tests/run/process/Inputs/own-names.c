/* Functions that only share their names with the library's. */
extern double *field;
double round(double x) { long k = (long)(x + 0.5); return (double)(k - (k > x + 0.5)); }
float floorf(float x) { return (float)(long)x; }
double j0(double scale) { return scale * field[300 * 150 + 9]; }
double j1(double value) { return field[300 * 150 + 9] = value; }
double cbrt(double x) { static double calls; return x + ++calls; }
int abs(int x) { return x < 0 ? 7 : x; }
