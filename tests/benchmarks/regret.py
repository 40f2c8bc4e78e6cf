"""The regret of select's default rule and of each single criterion: python -m tests.benchmarks.regret.

Regret is the best candidate's ARI with the truth, less the chosen one's. Try rules on the tuning half only.
"""

import argparse

import pandas as pd

import nx_commval as cv
from tests.benchmarks.regret_graphs import CANDIDATES, HALVES, graphs_of, prepared

DEFAULT = "default rule"
CRITERIA = [
    *("Q", "MapEquation", "ZIndex' BTO", "PB' BTO", "ZIndex' TO", "PB' TO", "CIndex' BTO", "Silhouette BTO"),
    *("VRC BTO", "DB BTO", "PBM BTO", "Dunn BTO", "Surprise", "Significance", "ZModularity", "ERModularity"),
    *("ModularityDensity", "CPM", "Conductance", "Coverage", "Performance"),
]
#: The default rule's mean regret on the held-out half may be this share of modularity's.
TARGETS = {"sweep": 0.25, "mixed": 1.0}


def regrets(graph, truth, candidates, criteria=CRITERIA):
    """Return the best ARI, and the regret of each way to choose. One table serves them all."""
    selection = cv.select(graph, candidates, criteria=criteria)
    ari = {key: cv.adjusted_rand(truth, labels) for key, labels in candidates.items()}
    # As in select(by=...), ties go to the greater modularity.
    able = selection.table.dropna(subset="rank").sort_values("Q", ascending=False, kind="stable")
    chosen = {DEFAULT: selection.best}
    for label in criteria:
        chosen[label] = able[label].idxmax() if cv.higher_is_better(label) else able[label].idxmin()
    best = max(ari.values())
    return {"best ARI": best} | {way: best - ari[key] for way, key in chosen.items()}


def measure(half):
    """Yield a record for each graph of one half and each set of candidates."""
    for kind, name, make in graphs_of(half):
        graph, truth = prepared(make)
        for candidates, find in CANDIDATES.items():
            record = {"half": half, "candidates": candidates, "kind": kind, "graph": name}
            yield record | regrets(graph, truth, find(graph))


def report(records):
    """Print the figures of each graph, then the means and the verdicts."""
    ways = [DEFAULT, *CRITERIA]
    for (half, candidates), table in records.groupby(["half", "candidates"], sort=False):
        print(f"\n{half} half, {candidates}\n")
        print(table.set_index("graph")[["best ARI", *ways]].round(3).to_string(), end="\n\n")
        means = table.groupby("kind", sort=False)[ways].mean().T.assign(all=table[ways].mean())
        print(means.sort_values("all").round(3).to_string())
        if half == "held-out":
            share, target = means["all"][DEFAULT] / means["all"]["Q"], TARGETS[candidates]
            verdict = "met" if share <= target else "MISSED"
            print(f"\n{share:.2f} of modularity's; the target of {target} is {verdict}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, help="only this half")
    parser.add_argument("--csv", help="also write every figure to this file")
    arguments = parser.parse_args()
    halves = [arguments.half] if arguments.half else HALVES
    records = pd.DataFrame(record for half in halves for record in measure(half))
    if arguments.csv:
        records.to_csv(arguments.csv, index=False)
    report(records)


if __name__ == "__main__":
    main()
