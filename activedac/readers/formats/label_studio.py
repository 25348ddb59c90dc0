"""Label Studio's JSON export, which keeps a task's labels apart from its text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from activedac.readers.cells import cell_text, combined_act
from activedac.readers.column_names import role_of
from activedac.readers.formats.source import Source
from activedac.readers.options import INPUTS


def copy_labels(task: Any, source: Source) -> None:
    """Put a task's labels beside its text, or on the turns of its dialogue, as plain fields.

    A field has its question's name. The only question of a task is the act.
    """
    match task:
        case {"data": dict(data), "annotations": [*annotations]}:
            turns = next((value for value in data.values() if type(value) is list), [])
        case _:
            return
    answers = defaultdict[tuple[str, int | None], set[str]](set)
    for annotation in annotations:
        for name, place, labels in _answers(annotation, source):
            answers[name, place].add(combined_act(map(cell_text, labels)))
    is_the_act = len({name for name, _ in answers}) == 1 and set(source.finder.chosen) <= {*INPUTS}
    for (name, place), acts in answers.items():
        records = [task] if place is None else turns[place : place + 1]
        if len(acts) > 1:
            source.account.skip([""], "label", "on which annotators differ")
        elif records and type(records[0]) is dict:
            records[0]["label" if is_the_act and role_of(name) != "act" else name] = acts.pop()


def _answers(annotation: Any, source: Source) -> Iterator[tuple[str, int | None, list[Any]]]:
    """Each question's name, the turn that it is about if any, and the labels that were chosen."""
    match annotation:
        case {"result": [*results]} if not annotation.get("was_cancelled"):
            pass
        case _:
            return
    for result in results:
        match result:
            case {"from_name": str(name), "value": {"choices": [*labels]}}:
                yield name, None, labels
            case {"from_name": str(name), "value": {"taxonomy": [*paths]}}:
                yield name, None, [path[-1] for path in paths if path and type(path) is list]
            case {
                "from_name": str(name),
                "value": {"paragraphlabels": [*labels], "start": first, "end": last},
            } if str(first).isdecimal() and first == last:
                yield name, int(first), labels
            case _:
                source.account.skip([""], "annotation", "of other kinds than choices")
