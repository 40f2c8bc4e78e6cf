"""Reads what a study runs on: graphs with their truths, and indices that may weigh by the graph."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Unpack

import numpy as np

from nx_commval import registry
from nx_commval.agreement import Comparison, find_index
from nx_commval.agreement.indices import scores_against
from nx_commval.agreement.options import ItemOptions
from nx_commval.criteria.labels import NameOrFunction
from nx_commval.datasets import load
from nx_commval.errors import InputError
from nx_commval.graph import PreparedGraph
from nx_commval.partition import Partition
from nx_commval.runtime.arrays import Ints
from nx_commval.runtime.parallel import Workers
from nx_commval.scoring.call import Call, Options, Scores
from nx_commval.study.sampler import in_rank_order


@dataclass(frozen=True)
class LabelledIndex:
    """An agreement index, with the options that say what its table counts."""

    label: str
    entry: registry.AgreementEntry
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, wanted: Any) -> LabelledIndex:
        """Read a name, a label such as "ari degree", a callable, or one of those paired with options."""
        if isinstance(wanted, LabelledIndex):
            return wanted
        if _is_pair(wanted):
            index, options = cls.of(wanted[0]), wanted[1]
            for name in options.keys() - ItemOptions.__optional_keys__:
                raise InputError(f"an index takes the options node_weight, items and pairs, not {name!r}")
            words = [value if isinstance(value, str) else "weighted" for value in options.values()]
            return cls(" ".join([index.label, *words]), index.entry, {**index.options, **options})
        if not isinstance(wanted, str):
            entry = find_index(wanted)
            return cls(entry.name, entry)
        name, _, counted = (wanted, "", "") if registry.agreements.find(wanted) else wanted.partition(" ")
        options = {"items" if counted == "edges" else "node_weight": counted} if counted else {}
        return cls(wanted, find_index(name), options)

    @classmethod
    def several(cls, wanted: Any) -> list[LabelledIndex]:
        """Read one index or many; one that is repeated counts once."""
        many = isinstance(wanted, Iterable) and not isinstance(wanted, str) and not _is_pair(wanted)
        found: dict[str, LabelledIndex] = {}
        for index in map(cls.of, wanted if many else [wanted]):
            first = found.setdefault(index.label, index)
            same = all(
                value is index.options.get(name) or isinstance(value, str)
                for name, value in first.options.items()
            )
            if first.entry.function is not index.entry.function or not same:
                raise InputError(
                    f"two of the indices are called {index.label!r}; register each under its own name"
                )
        if not found:
            raise InputError("there are no indices")
        return list(found.values())


def _is_pair(wanted: Any) -> bool:
    return isinstance(wanted, tuple) and len(wanted) == 2 and isinstance(wanted[1], Mapping)


class Case(NamedTuple):
    """One graph of a study. Its call uses one thread, since the graphs themselves run side by side."""

    name: Hashable
    #: The call and the truth, on the nodes that the truth covers.
    call: Call
    truth: Partition
    #: The same before any node was dropped, since nodes take their weights from the whole graph.
    whole_graph: PreparedGraph
    whole_truth: Partition

    @classmethod
    def of(cls, name: Hashable, call: Call, truth: Any) -> Case:
        """Read a truth in any form."""
        (whole,) = call.read([truth])
        if not whole.k:
            raise InputError(f"the graph {name!r} has no nodes with a community")
        covering, (known,) = call.covering([whole])
        return cls(name, replace(covering, workers=Workers(1, False)), known, call.graph, whole)

    @property
    def ranked_truth(self) -> Ints:
        """The truth as samplers take it, so that no order of insertion changes what they draw."""
        return in_rank_order(self.truth, self.call.graph.identities)

    def aligned(self, drawn: Iterable[Ints]) -> list[Partition]:
        """Put a sampler's labels back in row order."""
        return [Partition.from_codes(labels[self.call.graph.identities.rank]) for labels in drawn]

    def agreement(self, partitions: Sequence[Partition], indices: Sequence[LabelledIndex]) -> Scores:
        """Return each partition's agreement with the truth by each index."""
        scores = Scores(np.empty((len(partitions), len(indices))), {})
        plain = [column for column, index in enumerate(indices) if not index.options]
        weighted = [[column] for column, index in enumerate(indices) if index.options]
        for columns in filter(None, [plain, *weighted]):
            comparison = self._comparison(indices[columns[0]])
            entries = [indices[column].entry for column in columns]
            scores.values[:, columns], reasons = scores_against(self.truth, partitions, entries, comparison)
            scores.reasons.update({(row, columns[place]): why for (row, place), why in reasons.items()})
        return scores

    def _comparison(self, index: LabelledIndex) -> Comparison:
        whole = Comparison.of([self.whole_truth], self.whole_graph, **index.options)
        weights = None if whole.node_weights is None else whole.node_weights[self.whole_truth.labels >= 0]
        return replace(whole, graph=self.call.graph, node_weights=weights)


def read_cases(
    datasets: Any, centroid: NameOrFunction = "medoid", **options: Unpack[Options]
) -> tuple[list[Case], Workers]:
    """Read one data set or many: each a name for `load`, a `Dataset`, or a pair of a graph and its truth."""
    if isinstance(datasets, Mapping):
        listed, names = list(datasets.values()), list(datasets)
    else:
        listed = [datasets] if _is_one(datasets) or not isinstance(datasets, Iterable) else list(datasets)
        names = _numbered(
            [each if isinstance(each, str) else getattr(each, "name", "graph") for each in listed]
        )
    if not listed:
        raise InputError("there are no data sets")
    cases = []
    for name, each in zip(names, listed, strict=True):
        if not _is_one(each):
            raise InputError(
                f"cannot read a {type(each).__name__} as a data set; pass a pair (graph, truth), a Dataset, "
                "the name of one, or a list or dict of these"
            )
        data: Any = load(each) if isinstance(each, str) else each
        graph, truth = (data.graph, data.truth) if hasattr(data, "truth") else data
        call = Call.of(graph, centroid, **options)
        cases.append(Case.of(name, call, truth))
    return cases, call.workers


def _is_one(dataset: Any) -> bool:
    if isinstance(dataset, tuple) and len(dataset) == 2 and not _is_one(dataset[0]):
        return True
    return isinstance(dataset, str) or hasattr(dataset, "truth")


def _numbered(names: list[Any]) -> list[Hashable]:
    """Tell apart the names that are repeated."""
    totals, seen = Counter(names), Counter[Any]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if totals[name] == 1 else f"{name} #{seen[name]}")
    return numbered
