from .active.strategies import Query as Query
from .api import compare as compare
from .api import load_corpus as load_corpus
from .api import load_results as load_results
from .errors import UserError as UserError
from .features.transformer import DialogueFeatures as DialogueFeatures
from .models.estimator import DialogueActClassifier as DialogueActClassifier
from .models.estimator import load_model as load_model
from .models.live import LiveTagger as LiveTagger
from .project import Project as Project
from .report.evaluation.api import evaluate as evaluate

__version__: str
