"""Prunes the decisions behind a failing case for as long as it fails in the same way."""

from collections.abc import Callable

from fuzz.choices import Place, Tree

MOST_TRIES = 150


def shrink(seed: int, describe: Callable[[Tree], str], fails: Callable[[Tree], bool]) -> Tree:
    """`describe` generates from a tree, and returns all of the outcome as text."""
    best = Tree(seed)
    text, seen, tries = describe(best), set[Place](), 0
    while tries < MOST_TRIES:
        places = {place[:length] for place in best.taken for length in range(1, len(place) + 1)}
        candidates = []
        for place in places - seen:
            tree = Tree(seed, best.pruned | {place})
            candidates.append((len(describe(tree)), place))
        # Checks are slow and generating is not, so the pruning that removes most comes first.
        for size, place in sorted(candidates):
            if size >= len(text) or tries == MOST_TRIES:
                return best
            seen.add(place)
            tries += 1
            if fails(Tree(seed, best.pruned | {place})):
                best = Tree(seed, best.pruned | {place})
                text = describe(best)
                break
        else:
            break
    return best
