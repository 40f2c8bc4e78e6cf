"""Rabbany et al.'s method: which criterion to trust on a kind of graph, and how agreement indices behave."""

from nx_commval.study.curves import chance_bias, knee
from nx_commval.study.ranking import index_correlation, rank_criteria
from nx_commval.study.reproduction import reproduce
from nx_commval.study.sampler import sample_partitions
from nx_commval.study.samples import score_samples
from nx_commval.study.summary import sample_statistics

__all__ = [
    "chance_bias",
    "index_correlation",
    "knee",
    "rank_criteria",
    "reproduce",
    "sample_partitions",
    "sample_statistics",
    "score_samples",
]
