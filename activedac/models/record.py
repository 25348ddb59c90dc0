"""What a model says about itself."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class TrainingRecord:
    """When and on what a model was trained, and how it did on labels that it had not seen.

    Attributes
    ----------
    date : str
        The day of training, as YYYY-MM-DD.
    release : str
        The version of activedac that trained it.
    utterances, labels : int
        The size of the training data, and how much of it was labelled.
    held_out_accuracy : float or None
        From 0 to 1, over `held_out_labels` labels. None if too few labels could be held out.
    hard_labels : bool
        Whether those labels were harder than the unlabelled rows, as a strategy's choices are.
        The accuracy on other utterances is then higher.
    sequence_gain : float or None
        The accuracy that the second stage added on those labels. None if the model has none.
    block_shares : dict of str to float
        How much each block of features counted. The shares add up to 1.
    """

    date: str
    release: str
    utterances: int
    labels: int
    held_out_accuracy: float | None = None
    held_out_labels: int = 0
    hard_labels: bool = False
    sequence_gain: float | None = None
    block_shares: dict[str, float] = field(default_factory=dict)
