// Gray-Scott on a torus in a struct, with a probe into a local array; then cubic resampling into
// bottom-up rows.
// RUN: %{compare} %s --targets spirv
#include <stdio.h>
#include <stdlib.h>
#include <stdint.h>
#include <math.h>
struct model { unsigned nx, ny; float *u, *v, *un, *vn, feed; };
#define AT(f,x,y) m->f[((y)%m->ny)*m->nx+(x)%m->nx]
#define LAP(f) (AT(f,x+1,y)+AT(f,x+m->nx-1,y)+AT(f,x,y+1)+AT(f,x,y+m->ny-1)-4*AT(f,x,y))
static void react(struct model *m){ unsigned x,y; float *t;
  for(y=0;y<m->ny;y++) for(x=0;x<m->nx;x++){ float r=AT(u,x,y)*AT(v,x,y)*AT(v,x,y); /* tiled */
    m->un[y*m->nx+x]=AT(u,x,y)+.2f*LAP(u)-r+m->feed*(1-AT(u,x,y)); m->vn[y*m->nx+x]=AT(v,x,y)+.1f*LAP(v)+r-.09f*AT(v,x,y);}
  t=m->u;m->u=m->un;m->un=t; t=m->v;m->v=m->vn;m->vn=t; }
static float cub(float a,float b,float c,float d,float t){return b+.5f*t*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)));}
static int mir(int i,int n){i=abs(i);return i<n?i:2*n-2-i;}
int main(int argc,char**argv){ struct model m={90,170}; size_t n=(size_t)m.nx*m.ny,i; int t,W=110,H=90,P=112; uint32_t h=0; float watch[60];
  m.u=malloc(4*n);m.v=malloc(4*n);m.un=malloc(4*n);m.vn=malloc(4*n); m.feed=.03f;
  for(i=0;i<n;i++)m.u[i]=.5f+i*7%13/26.f,m.v[i]=.1f+i*5%11/40.f;
#pragma stencil
  for(t=0;t<60;t++){ react(&m); m.feed+=1e-4f; m.v[n/2+9]+=.01f*sinf(t); watch[t]=m.u[n/2+11]; if(t==40)printf("%a\n",watch[33]); }
  uint16_t *img=calloc(P*H,2),*top=img+(H-1)*P; float *mid=malloc(4l*W*m.ny); int nx=m.nx,ny=m.ny; const float*v=m.v;
#pragma stencil scratch(mid[0:W*ny])
  { for(int y=0;y<ny;y++)for(int x=0;x<W;x++){float f=x*(float)nx/W;int k=f;const float*r=v+y*nx;mid[y*W+x]=cub(r[mir(k-1,nx)],r[mir(k,nx)],r[mir(k+1,nx)],r[mir(k+2,nx)],f-k);}
    for(int y=0;y<H;y++)for(int x=0;x<W;x++){float f=y*(float)ny/H;int k=f;float c=200000*cub(mid[mir(k-1,ny)*W+x],mid[mir(k,ny)*W+x],mid[mir(k+1,ny)*W+x],mid[mir(k+2,ny)*W+x],f-k);top[x-y*P]=c<0?0:c>65535?65535:c;} }
  for(i=0;i<(size_t)P*H;i++)h=h*31+img[i]; printf("%x %a\n",h,watch[59]); }
