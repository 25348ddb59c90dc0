"""Features from the user's own scikit-learn transformer."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
lazy from sklearn.base import clone
lazy from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

from activedac.active.naming import strategy_name
from activedac.active.plugins import load_instance
from activedac.dialogue import Utterances
from activedac.errors import UserError


def load_transformer(part: Any) -> Any:
    """A transformer from an instance, a class, a function or `module:name`. Our own names stay."""
    if isinstance(part, str) and ":" not in part:
        return part
    transformer = load_instance(part, "transformer")
    if not (hasattr(transformer, "fit") and hasattr(transformer, "transform")):
        raise UserError(f"`features` must name a set, or have fit and transform; {part!r} doesn't.")
    return transformer


def own_matrix(transformer: Any, utterances: Utterances, rows: np.ndarray) -> sparse.csr_array:
    """The features of all utterances, from a copy of `transformer` fitted to `rows` alone."""
    data = pd.DataFrame({n: getattr(utterances, n) for n in ("text", "dialogue", "speaker")})
    data = data["text"] if _takes_texts(transformer) else data
    fitted = clone(transformer, safe=False)
    fitted.fit(data.iloc[rows])
    matrix = sparse.csr_array(fitted.transform(data), dtype=np.float32)
    if matrix.shape[0] != len(data) or not np.isfinite(matrix.data).all():
        raise UserError(
            f"{strategy_name(transformer)} must give a row of finite numbers for each utterance.\n"
            "It gets a data frame with the columns text, dialogue and speaker."
        )
    matrix.sum_duplicates()
    return matrix


def _takes_texts(transformer: Any) -> bool:
    """Whether it is a text vectorizer, or a pipeline or union that starts with one."""
    steps = getattr(transformer, "steps", None) or getattr(transformer, "transformer_list", None)
    if steps:
        return _takes_texts(steps[0][1])
    return isinstance(transformer, CountVectorizer | HashingVectorizer)
