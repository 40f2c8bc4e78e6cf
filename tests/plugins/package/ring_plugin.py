"""A separate package that plugs in through entry points."""

import nx_commval as cv


@cv.register_proximity("shared", kind="similarity")
def shared_neighbours(graph, rows):
    return graph.adjacency[rows] @ graph.adjacency


def last(graph, members, proximity):
    return members[-1]


@cv.register_criterion("Biggest", higher_is_better=False, uses_proximity=False)
def biggest(graph, partition, proximity):
    return partition.sizes.max()


@cv.register_adapter("rings", accepts=range)
def ring(nodes, *, weight):
    return cv.EdgeList(nodes, range(len(nodes)), [*range(1, len(nodes)), 0])
