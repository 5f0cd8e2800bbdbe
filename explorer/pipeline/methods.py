"""The table of methods: the stages that each runs after the vocabulary, and its automatic values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorer.methods import glove, svd, word2vec
from explorer.pipeline import stages
from explorer.pipeline.stages import Stage


@dataclass(frozen=True)
class Method:
    stages: tuple[Stage, ...]
    automatic: Callable[[str, int, int], dict[str, Any]]
    """From the method's name, the number of tokens and the number of distinct words."""

    @property
    def reads(self) -> set[str]:
        return {name for stage in self.stages for name in stage.reads}


_WORD2VEC = Method((stages.WORD2VEC, stages.TRAINED_VECTORS), word2vec.automatic)

METHODS = {
    "svd": Method((stages.COUNT, stages.WEIGH, stages.COMPRESS, stages.SVD_VECTORS), svd.automatic),
    "skipgram": _WORD2VEC,
    "cbow": _WORD2VEC,
    "glove": Method((stages.COUNT, stages.GLOVE, stages.TRAINED_VECTORS), glove.automatic),
}
