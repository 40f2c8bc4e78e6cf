"""Every function takes its seed in the same way."""

import networkx as nx
import numpy as np
import pytest

import nx_commval as cv

G = nx.karate_club_graph()
CLUB = nx.get_node_attributes(G, "club")
CALLS = {
    "adjust_for_chance": lambda seed: cv.adjust_for_chance("nmi", CLUB, np.arange(34) // 9, seed=seed),
    "sweep": lambda seed: list(cv.sweep(G, [1], seed=seed)),
    "select": lambda seed: cv.select(G, criteria=[], seed=seed).best,
    "consensus": lambda seed: cv.consensus(G, [CLUB, np.arange(34) // 9], seed=seed).communities,
    "significance_test": lambda seed: cv.significance_test(G, CLUB, samples=3, seed=seed).zscore,
    "sample_partitions": lambda seed: cv.study.sample_partitions(CLUB, 4, seed=seed),
    "score_samples": lambda seed: cv.study.score_samples((G, CLUB), "Q", samples=4, seed=seed).to_dict(),
    "knee": lambda seed: cv.study.knee((G, CLUB), "ari", communities=5, samples=2, seed=seed).to_dict(),
    "lfr": lambda seed: list(cv.datasets.lfr(seed=seed).graph.edges),
    "girvan_newman": lambda seed: list(cv.datasets.girvan_newman(seed=seed).graph.edges),
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@every_call
def test_a_seed_repeats(call):
    sequence = np.random.SeedSequence(1)
    assert call(sequence) == call(sequence)
    assert call(np.random.default_rng(1)) == call(np.random.default_rng(1))


@every_call
@pytest.mark.parametrize("seed", [-1, 0.5, "one"])
def test_a_bad_seed_is_named(call, seed):
    with pytest.raises(cv.InputError, match="seed="):
        call(seed)
