"""Users' own parts, given as objects or named as `module:name`."""

import hashlib
import inspect
import io
import sys
import sysconfig
from annotationlib import Format, get_annotations
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import cloudpickle

from activedac.active.naming import without_name
from activedac.errors import UserError


def load_plugin(part: Any) -> Any:
    """Import `module:name`, looking in the current folder too. Anything else is already loaded."""
    if not isinstance(part, str):
        return part
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return resolve_name(part)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(
            f"Can't load {part!r}: {error}. Give it as module:name, with the module installed "
            "or in the current folder."
        ) from error


def load_instance(part: Any, kind: str) -> Any:
    """An object, from itself, from a class or function that makes it, or from the name of one."""
    loaded = load_plugin(part)
    if not (inspect.isclass(loaded) or inspect.isfunction(loaded)):
        return loaded
    try:
        return loaded()
    except TypeError as error:
        raise UserError(f"Can't make a {kind} from {part!r}: {error}.") from error


def load_classifier(part: Any) -> Any:
    """A scikit-learn classifier, given in any way that `load_instance` takes."""
    classifier = load_instance(part, "classifier")
    if not all(hasattr(classifier, method) for method in ("fit", "predict", "get_params")):
        raise UserError(f"{part!r} is not a scikit-learn classifier. It needs fit and predict.")
    return classifier


def _own_module(part: Any) -> ModuleType | None:
    """The module that `part` is from, if it is a file of the user's and not an installed one."""
    while hasattr(part, "func"):  # a partial, or a strategy under another name
        part = part.func
    name = part.partition(":")[0] if isinstance(part, str) else getattr(part, "__module__", "")
    module = sys.modules.get(name)
    path = getattr(module, "__file__", None)
    if path is None or name == "__main__" or name.partition(".")[0] == "activedac":
        return None
    installed = "site-packages" in path or path.startswith(sysconfig.get_path("stdlib"))
    return None if installed else module


class _Pickler(cloudpickle.Pickler):
    """cloudpickle's pickler, for two things in users' code that it fails on in Python 3.15."""

    def reducer_override(self, obj: Any) -> Any:
        if inspect.isgetsetdescriptor(obj) and obj.__name__ == "__weakref__":
            return type(None), ()  # The worker can't look it up, and its class works without it.
        if inspect.isfunction(obj):
            try:
                get_annotations(obj)
            except NameError:  # a name that is imported only for type checkers
                obj.__annotations__ = get_annotations(obj, format=Format.STRING)
        return super().reducer_override(obj)


def _pickled(content: Any) -> bytes:
    _Pickler(file := io.BytesIO()).dump(content)
    return file.getvalue()


def fingerprint(part: Any) -> str:
    """A hash that changes when the user edits the part."""
    hashed = hashlib.sha256(_pickled(load_plugin(without_name(part))))
    if module := _own_module(part):
        hashed.update(Path(str(module.__file__)).read_bytes())
    return hashed.hexdigest()[:16]


def pack(content: Any, parts: list[Any]) -> bytes:
    """Pickle `content` for our own workers, with the code of `parts`, which they may not have."""
    modules = {module for part in parts if (module := _own_module(part))}
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return _pickled(content)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
