"""Whether a partition is real: a verdict on the whole, on each community and on each node."""

from dataclasses import dataclass
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from nx_commval.graph import Nodes
from nx_commval.partition import Partition
from nx_commval.runtime.checks import Seed, whole_seed
from nx_commval.scoring.call import Call, Options, documented
from nx_commval.verdicts.examination import ROBUST_COMMUNITY, Examiner, Verdict, rejoined_with
from nx_commval.verdicts.min_cuts import min_cuts
from nx_commval.verdicts.robustness import by_member

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What `diagnose` returns.

    Attributes
    ----------
    verdict : {"solid", "weak", "none"}
        "none" is no better than chance. "weak" is better, but some of its borders are arbitrary. "solid" is
        better, and has natural borders.
    reason : str
        The verdict in words.
    robustness : float
        The mean adjusted Rand index with what is found, at the same scale, in perturbed copies of the graph.
    communities : pandas.DataFrame
        A row for each, by label: "size"; "verdict"; "robustness", its mean best Jaccard index in those
        copies; "pvalue", given its size and corrected for their number; "min_cut", the fewest edges that
        part it, counted up to log10(size) + 1; and "merge_with", the community that it was probably split
        from, or None.
    nodes : pandas.Series
        How surely each node belongs, from 0 to 1: the share of its fellow members that it stays with.
    """

    verdict: Verdict
    reason: str
    robustness: float
    communities: "pd.DataFrame"
    nodes: "pd.Series"

    def __repr__(self) -> str:
        shown = self.communities.to_string(float_format="{:.2f}".format, max_rows=20)
        return f"Diagnosis: {self.verdict}\n{fill(self.reason, 100)}\n\n{shown}"

    def _repr_html_(self) -> str:
        shown = self.communities.to_html(float_format="{:.2f}".format, max_rows=20, escape=True)
        return f"<p><b>Diagnosis: {self.verdict}</b><br>{escape(self.reason)}</p>\n{shown}"


@documented
def diagnose(G: Any, parts: Any, *, seed: Seed = 0, **options: Unpack[Options]) -> Diagnosis:
    """Tell whether a partition is real, which of its communities are, and how surely each node belongs.

    It asks two things. Is it better than what a search finds in random graphs with the same degrees and
    strengths? And is it robust: does it come back when the weights are perturbed and communities are
    found again at its scale? That takes a robustness of 0.8 for the whole, and of 0.85 for a community.
    Where the graph is a continuum, as a lattice or a graph of nearest neighbours is, a solid border must also
    lie in a valley: it weighs at most half as much as a cut through the community's middle.

    Parameters
    ----------
    {G, parts}
    seed : int or numpy.random.Generator, optional
        One seed gives one answer, for any ``n_jobs`` and in whatever order the graph was built.
    {options}

    Returns
    -------
    Diagnosis
        With ``verdict``, ``reason``, ``robustness`` (higher is better), ``communities`` and ``nodes``.

    References
    ----------
    Karrer, Levina and Newman (2008). Robustness of community structure in networks. Physical Review E 77.

    Hennig (2007). Cluster-wise assessment of cluster stability. Computational Statistics and Data
    Analysis 52.

    Kojaku and Masuda (2018). A generalised significance test for individual communities in networks.
    Scientific Reports 8.

    Park et al. (2024). Well-connectedness and community detection. PLOS Complex Systems 1.

    Examples
    --------
    >>> import networkx as nx, nx_commval as cv
    >>> G = nx.ring_of_cliques(4, 10)
    >>> cv.diagnose(G, [node // 10 for node in G]).verdict
    'solid'
    >>> noise = nx.gnm_random_graph(60, 240, seed=0)
    >>> cv.diagnose(noise, cv.optimize(noise)).verdict
    'none'
    """
    first = whole_seed(seed)
    call, partition = Call.of(G, **options).read_one(parts)
    return diagnosis_by(Examiner.of(call, first), partition, call.graph.identities)


def diagnosis_by(examiner: Examiner, partition: Partition, nodes: Nodes) -> Diagnosis:
    """Diagnose a partition of the user's nodes."""
    import pandas as pd

    graph, partition = examiner.runner.graph, examiner.runner.arranged(partition)
    finding = examiner.whole(partition)
    step, runs, _ = finding.recovery
    verdicts, robust, pvalues = examiner.each(partition, step)
    if finding.verdict == "none":  # Then a community that is not robust either is one of the test's errors.
        verdicts = np.full(partition.k, "none")
    partners = np.where(robust < ROBUST_COMMUNITY, rejoined_with(graph, partition, runs), -1)
    index, names = partition.index(), [*partition.names, None]
    communities = pd.DataFrame(
        {
            "size": partition.sizes,
            "verdict": verdicts,
            "robustness": robust,
            "pvalue": pvalues,
            "min_cut": min_cuts(graph, partition),
            "merge_with": pd.Series([names[code] for code in partners.tolist()], index, object),
        },
        index,
    )
    communities.attrs["higher_is_better"] = {"robustness": True, "pvalue": False, "min_cut": True}
    sureness = by_member(partition, runs)[examiner.runner.rows]
    reason = finding.in_words("the partition")
    if finding.verdict != "none":
        solid = verdicts == "solid"
        reason += (
            f" Solid communities: {solid.sum():,} of {partition.k:,}, "
            f"with {partition.sizes[solid].sum() / partition.n:.0%} of the nodes."
        )
    return Diagnosis(
        finding.verdict,
        reason,
        finding.recovery.robustness,
        communities,
        pd.Series(sureness, nodes.index(), name="sureness"),
    )
