// What an MPI launcher tells each of its processes, through the environment.
#ifndef STENCIL_RT_BASE_RANKS_H
#define STENCIL_RT_BASE_RANKS_H

// This process's number among all, and among those of its node. Zero without a launcher.
int ranks_world(void);
int ranks_local(void);
// How many its node has, itself included.
int ranks_on_node(void);

// This process's part of `processors` that it shares with its node's other ranks: at least one.
int ranks_share(int processors);

// Its part of all that the ranks have between them, whichever each is bound to. INT_MAX if it is
// alone.
int ranks_share_of_node(void);

#endif
