"""Text and options that many public functions share, written once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import Parameter, cleandoc, signature
from typing import Any


@dataclass(frozen=True)
class Documenter:
    """A decorator that expands the ``{name}`` lines of a docstring, and shows `help` the shared options.

    An editor reads them from the annotation of ``**options``.
    """

    texts: Mapping[str, str]
    defaults: Mapping[str, Any]

    def __call__[F: Callable[..., Any]](self, function: F) -> F:
        text = cleandoc(function.__doc__ or "")
        for name, expanded in self.texts.items():
            text = text.replace(f"\n{{{name}}}", f"\n{expanded}")
        function.__doc__ = text
        own = dict(signature(function).parameters)
        if rest := own.pop("options", None):
            shared = [
                Parameter(name, Parameter.KEYWORD_ONLY, default=each) for name, each in self.defaults.items()
            ]
            # Options of any type are more than the shared ones.
            shown = [*own.values(), *shared, *([rest] if rest.annotation is Any else [])]
            function.__signature__ = signature(function).replace(parameters=shown)  # type: ignore[attr-defined]
        return function
