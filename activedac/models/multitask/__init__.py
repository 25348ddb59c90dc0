"""One representation for text and audio, trained on the acts and on auxiliary tasks in turn."""

from activedac.models.multitask.inputs import Inputs
from activedac.models.multitask.tasks import Task, auxiliary_tasks, dimension_tasks
from activedac.models.multitask.training import Trained, Training, retrain, train

__all__ = [
    "Inputs",
    "Task",
    "Trained",
    "Training",
    "dimension_tasks",
    "auxiliary_tasks",
    "retrain",
    "train",
]
