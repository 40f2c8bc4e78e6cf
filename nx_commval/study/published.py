"""The figures that Rabbany et al. (2013) report, by the table, row and column of ours that they match."""


def _column(table: str, group: str, column: str, figures: dict[str, float]) -> dict[tuple[str, ...], float]:
    return {(table, group, row, column): value for row, value in figures.items()}


PUBLISHED = {
    **_column(
        "ranking",
        "real",
        "mean",
        {
            "ZIndex' TO": 0.925,
            "ZIndex' PC^": 0.923,
            "ZIndex' IC2": 0.922,
            "ZIndex' M": 0.908,
            "CIndex SP": 0.900,
            "ZIndex SP": 0.895,
            "Q": 0.878,
        },
    ),
    **_column("ranking", "LFR 0.1", "mean", {"ZIndex' ICV2": 0.960, "ZIndex' TO": 0.948, "Q": 0.893}),
    **_column("ranking", "LFR 0.4", "mean", {"Q": 0.854, "ZIndex' M": 0.839, "ZIndex' A": 0.813}),
    **_column("ranking", "real", "near", {"ZIndex' TO": 0.834, "Q": 0.762}),
    **_column("ranking", "real", "medium", {"ZIndex' TO": 0.775, "Q": 0.690}),
    **_column("ranking", "real", "far", {"ZIndex' TO": 0.706, "Q": 0.643}),
    **_column(
        "indices",
        "real",
        "ari",
        {"rand": 0.73, "nmi": 0.67, "vi": -0.80, "jaccard": 0.85, "ami": 0.76, "f_measure(beta=2)": 0.64},
    ),
    **_column(
        "indices",
        "karate and strike",
        "ari",
        {"ari edges": 0.571, "ari degree": 0.956, "ari triangles": 0.819, "ari clustering": 0.838},
    ),
    **_column(
        "samples",
        "real",
        "communities mean",
        {"strike": 3.2, "polbooks": 4.4, "karate": 3.8, "football": 12.0},
    ),
    **_column(
        "samples", "real", "ari mean", {"strike": 0.45, "polbooks": 0.43, "karate": 0.29, "football": 0.55}
    ),
}
