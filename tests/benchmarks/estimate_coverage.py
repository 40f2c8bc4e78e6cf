"""Prints how often the 95% interval of `estimate` covers the exact value, as a Markdown table."""

import numpy as np

import nx_commval as cv
from tests.benchmarks import graphs

LABELS = ["ZIndex SP", "PB SP", "Silhouette SP", "ZIndex NP3", "PB NP3", "Silhouette NP3"]
NODES, SAMPLES, TRIALS = 5000, 400, 200


def coverage(graph, parts, label):
    exact = cv.score(graph, parts, label)
    intervals = (
        cv.estimate(graph, parts, label, samples=SAMPLES, seed=seed).interval for seed in range(TRIALS)
    )
    return np.mean([low <= exact <= high for low, high in intervals])


def main():
    A, parts = graphs.planted(NODES)
    print("| Graph |", " | ".join(f"`{label}`" for label in LABELS), "|\n|---|" + "--:|" * len(LABELS))
    for name, adjacency in (
        ("planted", A),
        ("with a hub on half the nodes", graphs.with_hub(A, np.arange(1, NODES // 2))),
        ("with log-normal weights", graphs.with_real_weights(A)),
    ):
        graph = cv.prepare(adjacency)
        print(
            "|",
            name,
            "|",
            " | ".join(f"{coverage(graph, parts, label):.1%}" for label in LABELS),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
