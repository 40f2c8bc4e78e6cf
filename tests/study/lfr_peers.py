"""How other LFR generators fare at the paper's settings: `python -m tests.study.lfr_peers`."""

import signal

import networkx as nx
import numpy as np

import nx_commval as cv

SEEDS = range(50)
#: Seconds of processor time for one graph.
PATIENCE = 1


def ours(mixing, seed):
    data = cv.datasets.lfr(mixing=mixing, seed=seed)
    return data.graph, data.truth


def networkx(mixing, seed):
    # It refuses a size exponent of 1, and overflows at 1.01.
    G = nx.LFR_benchmark_graph(
        100, 2, 1.1, mixing, average_degree=5, max_degree=50, min_community=5, max_community=50, seed=seed
    )
    return G, {frozenset(G.nodes[node]["community"]) for node in G}


def networkit(mixing, seed):
    import networkit as nk

    nk.setNumberOfThreads(1)
    nk.setSeed(seed, False)
    generator = nk.generators.LFRGenerator(100)
    generator.generatePowerlawDegreeSequence(5, 50, -2)
    generator.generatePowerlawCommunitySizeSequence(5, 50, -1)
    generator.setMu(mixing)
    G = nx.empty_graph(100)
    G.add_edges_from(generator.generate().iterEdges())
    return G, nx.utils.groups(dict(enumerate(generator.getPartition().getVector()))).values()


def give_up(*_):
    raise TimeoutError


def measured(generator, mixing):
    """Yield the mixing and the mean degree, without loops, for each seed that gives a graph."""
    for seed in SEEDS:
        # NetworkX loops for ever where a node cannot get its edges.
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE if generator is networkx else 0)
        try:
            G, truth = generator(mixing, seed)
        except RuntimeError, TimeoutError, nx.NetworkXException:
            continue
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        G.remove_edges_from(list(nx.selfloop_edges(G)))
        yield 1 - nx.community.partition_quality(G, list(truth))[0], 2 * G.number_of_edges() / len(G)


if __name__ == "__main__":
    signal.signal(signal.SIGVTALRM, give_up)
    for generator in (ours, networkit, networkx):
        for mixing in (0.1, 0.4):
            figures = list(measured(generator, mixing))
            print(f"{generator.__name__}, μ = {mixing}: {len(figures)} of {len(SEEDS)} seeds")
            for name, values in zip(("mixing", "mean degree"), np.transpose(figures), strict=False):
                print(f"  {name} {values.mean():.3f}, {values.min():.3f} to {values.max():.3f}", flush=True)
