"""The regret of select's rule, and of single criteria: python -m tests.benchmarks.regret [FOLDER].

Regret is the best candidate's ARI with the truth, less the chosen one's. A folder holds further graphs, as
net-*.npz or table-*.npz with the arrays source, target, weight and label.
"""

import sys
from pathlib import Path

import pandas as pd

import nx_commval as cv
from tests.benchmarks.regret_graphs import CANDIDATES, all_graphs, labelled

#: Where two scales are about as strong, the seed decides, so one seed alone can flatter the rule.
SEEDS = range(5)
CRITERIA = [
    "Q",
    "ZIndex' BTO",
    "PB' BTO",
    "MapEquation",
    "DescriptionLength",
    "Surprise",
    "Silhouette BTO",
    "Conductance",
]


def regrets(graph, truth, candidates, seed=0):
    """Return the regret of each way to choose. The criteria draw nothing, so the first seed serves them."""
    criteria = [] if seed else CRITERIA
    selection = cv.select(graph, candidates, criteria=criteria, seed=seed)
    ari = {key: cv.adjusted_rand(truth, labels) for key, labels in selection.candidates.items()}
    # As in select(by=...), ties go to the greater modularity.
    able = selection.table.dropna(subset="rank").sort_values("Q", ascending=False, kind="stable")
    chosen = {
        "select": selection.best,
        "with alternatives": max([selection.best, *selection.alternatives], key=ari.get),
    }
    for label in criteria:
        chosen[label] = able[label].idxmax() if cv.higher_is_better(label) else able[label].idxmin()
    return {way: max(ari.values()) - ari[key] for way, key in chosen.items()}


def records(listed):
    for family, name, graph, truth in listed:
        for which, find in CANDIDATES.items():
            candidates, keys = find(graph), {"candidates": which, "family": family, "graph": name}
            for seed in SEEDS:
                yield keys | {"seed": seed} | regrets(graph, truth, candidates, seed)


if __name__ == "__main__":
    listed = labelled(Path(sys.argv[1])) if sys.argv[1:] else all_graphs()
    found = pd.DataFrame(records(listed)).set_index(["candidates", "family", "graph", "seed"])
    brief = found[["select", "with alternatives", "Q"]]
    print(brief.groupby(["family", "graph", "candidates"]).mean().unstack().round(2).to_string())
    print(found.groupby(["candidates", "family"]).mean().round(3).to_string())
    print(brief.query("family != 'generated'").groupby(["candidates", "seed"]).mean().round(3).to_string())
