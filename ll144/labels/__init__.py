"""What the labels in a sex, race, Hispanic or outcome column mean.

A label is read only when every word of it is accounted for. Anything else is `Unclear`.
"""

from ll144.labels.lexicon import Unclear
from ll144.labels.text import fold
from ll144.labels.vocabulary import Vocabulary

__all__ = ["Unclear", "Vocabulary", "fold"]
