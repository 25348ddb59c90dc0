"""The one class through which commands, the page and Python reach a project."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, Self

lazy import numpy as np
lazy import pandas as pd

from activedac.errors import UserError
from activedac.files import as_private_as
from activedac.project import audio as recordings
from activedac.project import opening
from activedac.project.dimension_editing import Speakers, label_only
from activedac.project.editing import TurnEditing
from activedac.project.history import ProjectHistory
from activedac.project.ids import annotator_name, file_stamp, login_name
from activedac.project.labelling import Labelling
from activedac.project.records import Added, Hits, Imported, Item, Written
from activedac.project.settings import Settings
from activedac.project.store import answers, dimensions, log, queue, sheets
from activedac.project.store.database import Database
from activedac.project.store.search import hits_at
from activedac.readers import ReadOptions
lazy from activedac.active.strategies import check_scheme
lazy from activedac.dialogue import Corpus
lazy from activedac.models.estimator import DialogueActClassifier
lazy from activedac.project import adding, analysis, creating, guess_input
lazy from activedac.project.engine import Engine
lazy from activedac.project.llm.endpoint import Endpoint
lazy from activedac.project.llm.guessing import Guesser
lazy from activedac.project.llm.outcome import GuessRun
lazy from activedac.project.llm.settings import RequestSettings
lazy from activedac.project.measures.grouping import Grouping
lazy from activedac.project.measures.results import Measures
lazy from activedac.project.quality.snapshot import Snapshot
lazy from activedac.project.quality.status import Status
lazy from activedac.project.sheets import export_table, exporting
lazy from activedac.project.sheets.importing import Importer
lazy from activedac.project.sheets.layout import PREDICTED, named
lazy from activedac.project.sheets.reading import read_sheet
lazy from activedac.project.sheets.writing import SheetWriter
lazy from activedac.project.store import audit, corpus, groups

_DEFAULT_OPTIONS = ReadOptions()


class Project(Labelling, TurnEditing, ProjectHistory):
    """A labelling project: one file with utterances, a tag set and everyone's answers.

    Get one from `create` or `open`. Every change is on disk when its method returns, and other
    processes, such as the page, may have the project open meanwhile.

    Attributes
    ----------
    path : Path
    annotator : str
        The name under which answers are stored.
    acts : TagSet

    Examples
    --------
    >>> acts = ["question", "statement"]
    >>> with Project.create("calls.project", "calls.csv", acts, annotator="rules") as project:
    ...     for item in project.next_items(50):
    ...         project.answer(item, "question" if "?" in item.text else "statement")
    ...     table = project.export()
    """

    def __init__(self, db: Database, annotator: str | None = None) -> None:
        super().__init__(db, annotator)
        self._tab: str | None = None  # the name under which `next_items` holds its items
        self._engine: Engine | None = None
        self._engine_lock = threading.RLock()

    @classmethod
    def create(
        cls,
        path: str | Path,
        data: Any,
        acts: Any = None,
        annotator: str | None = None,
        options: ReadOptions = _DEFAULT_OPTIONS,
        report: Callable[[Corpus], object] | None = None,
        audio: str | Path | None = None,
        only_speaker: Speakers = None,
        **settings: Any,
    ) -> Self:
        """Make a new project, and open it.

        Parameters
        ----------
        path : str or Path
            A file that does not exist yet.
        data : str, Path, data frame or Corpus
            The utterances. Acts that they have already count as answers.
        acts : sequence of str or of int, or the path of a codebook, optional
            The tag set. Sheets may then use no other acts.
        annotator : str, optional
            Your name, if not your login name.
        options : ReadOptions
            How to read the data.
        report : callable, optional
            Is given the corpus as soon as it has been read.
        audio : str or Path, optional
            A recording, or a folder with one for each dialogue, for the page to play.
        only_speaker : str or list of str, optional
            Whose utterances are labelled. The others' are context.
        **settings
            Any of `Settings`, such as ``strategy="rare"`` or ``overlap=0.1``, and any of
            `ReadOptions`, such as ``multi_label=True`` or ``guess_column="llm"``.
        """
        audio = audio and recordings.checked(audio)
        author = annotator_name(annotator) or login_name()
        reading = {field.name for field in fields(ReadOptions)} & settings.keys()
        options = replace(options, **{name: settings.pop(name) for name in reading})
        path = Path(path).expanduser()
        creating.create(path, data, acts, only_speaker, options, settings, report, author)
        project = cls.open(path, annotator, verify=False)
        project.configure(audio=audio)
        return project

    @classmethod
    def open(cls, path: str | Path, annotator: str | None = None, verify: bool = True) -> Self:
        """Open a project. One in an older format is migrated, after a copy is put beside it.

        Parameters
        ----------
        path : str or Path
        annotator : str, optional
            Your name, if not your login name.
        verify : bool
            Whether to check the whole file for damage first.
        """
        return cls(opening.open_database(Path(path).expanduser(), verify), annotator)

    def close(self) -> None:
        """Close the file. Unanswered items from `next_items` go back in the queue."""
        if self._tab:
            self.release(self._tab)
            self._tab = None
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r}, annotator={self.annotator!r})"

    @property
    def identity(self) -> str:
        """A random name that tells this project from others on the same data."""
        return self._db.get("identity")

    @property
    def settings(self) -> Settings:
        return self._db.settings()

    @property
    def audio(self) -> Path | None:
        """The recording, or the folder of recordings, that you gave for this project."""
        return recordings.recall(self.identity)

    def configure(
        self, audio: str | Path | None = None, only_speaker: Speakers = None, **settings: Any
    ) -> None:
        """Change settings, `audio` or `only_speaker`, which "all" lifts.

        A new `overlap` applies to earlier answers too.
        """
        if only_speaker:
            with self._db.transaction():
                label_only(self._db, only_speaker)
        if audio:
            recordings.remember(self.identity, recordings.checked(audio))
        before = self.settings
        if (changed := before.changed(**settings)) != before:
            check_scheme([changed.strategy], self.dimensions)
            with self._db.transaction():
                self._db.set(settings=asdict(changed))
                if changed.overlap != before.overlap:
                    answers.update_items(self._db)
                if changed.audit_by != before.audit_by:
                    audit.shuffle_in(self._db, [], changed.seed)

    @contextmanager
    def _using_engine(self) -> Iterator[Engine]:

        with self._engine_lock:
            if self._engine is None or self._engine.is_stale:
                self._engine = Engine(self._db)
            yield self._engine

    def was_made_from(self, data: str | Path) -> bool:
        """Whether this is the file or folder that the project was created from, unchanged."""
        return file_stamp(data) == self._db.get("origin")

    def read(self, data: Any, options: ReadOptions = _DEFAULT_OPTIONS) -> Corpus:
        """Read data as `add` would: with the project's columns, acts and sentence splitting."""
        return adding.read_alike(self._db, data, options)

    def has(self, corpus: Corpus) -> bool:
        """Whether the project has every row of a corpus."""
        return adding.has(self._db, corpus)

    def add(
        self,
        data: Any,
        options: ReadOptions = _DEFAULT_OPTIONS,
        annotator: str | None = None,
        tab: str | None = None,
        **reading: Any,
    ) -> Added:
        """Take in new turns, corrections and labels. Every id and answer stays as it is.

        Parameters
        ----------
        data : str, Path, data frame or Corpus
        options : ReadOptions
            Only needed where the data differs from the project's first.
        **reading
            Any of its fields, such as ``guess_column="llm"``.

        Examples
        --------
        >>> project.add("next_week.csv").dialogues
        """
        return adding.add(
            self._db, self.read(data, replace(options, **reading)), self.person(annotator), tab
        )

    def use_guesses(
        self, guess_column: str | Sequence[str] | None = None, rules: Any = None
    ) -> str:
        """Take guesses from columns of the project's data, or replace its rules with a file's.

        Returns a sentence that says what was done. One `undo` takes it back.
        """
        with log.change(self._db, log.GUESSES, self.person()) as entry:
            options = ReadOptions(guess_column=guess_column, rules=rules)
            guessed = guess_input.take_options(self._db, options)
            said = [guessed.summary()] * bool(guess_column) + ["Set the rules."] * bool(rules)
            entry.summary = " ".join(said)
        return entry.summary

    def next_items(self, n: int = 10) -> list[Item]:
        """The next `n` utterances to label. The list is shorter, or empty, once nothing is left.

        They are kept from other people for a few minutes. Unanswered ones come again next time.
        """
        db, name = self._db, self.person()
        tab = f"Python: {name}"
        self.release(tab)
        self._tab = tab
        with self._using_engine() as engine:
            engine.fill_queue(name, _checked_count(n))
            engine.rerank(queue.free_rows(db, name, n))
            engine.assess()
        with db.transaction():
            rows = queue.free_rows(db, name, n)
            return [self.item(row) for row in rows if self.hold(tab, row, name)]

    def like(
        self,
        act: str | int,
        n: int = 20,
        annotator: str | None = None,
        dimension: str | None = None,
    ) -> Hits:
        """The `n` unanswered utterances that the model finds most like an act."""
        with self._using_engine() as engine:
            rows = analysis.rows_like(self._db, engine, act, dimension, _checked_count(n))
        hits = hits_at(self._db, rows, self.person(annotator))
        return self._as_given(Hits(len(hits), hits))

    def review(self, n: int = 50, annotator: str | None = None) -> list[Item]:
        """Disputed utterances, then the labels that the model most doubts. Settle with `decide`.

        Those that wait for this person's second opinion are left out.
        """
        return list(map(self._as_given, self._to_review(n, annotator)))

    def _to_review(self, n: int, annotator: str | None = None) -> list[Item]:
        with self._using_engine() as engine:
            return analysis.review_items(
                self._db, engine, _checked_count(n), self.person(annotator)
            )

    def suggest(
        self,
        path: str | Path,
        n: int = 50,
        force: bool = False,
        search: str = "",
        like: str | int | None = None,
    ) -> Written:
        """Write a sheet of `n` items for this project's annotator.

        Parameters
        ----------
        path : str or Path
            A .csv, .tsv, .xlsx or .jsonl file.
        n : int
        force : bool
            Replace the file even if it holds work that the project lacks.
        search, like : str, optional
            Instead of the next items, list those that contain a text, or are most like an act.
        """
        writer = SheetWriter(self._db, Path(path).expanduser(), self.person(), force)
        like = "" if like is None else str(like)
        if search and like:
            raise UserError("Give either `search` or `like`, not both.")
        with self._using_engine() as engine:
            if not search and not like:
                return writer.write_next(engine, _checked_count(n))
            found = (
                self.like(like, n) if like else self.search(search, status="unanswered", limit=n)
            )
            return writer.write_picked(engine, found)

    def review_sheet(
        self, path: str | Path, n: int = 50, force: bool = False, **filters: Any
    ) -> Written:
        """Write what `review` brings as a sheet, or the answers that `search` finds for `filters`.

        The acts that are filled in count as decisions when the sheet is imported.
        """
        writer = SheetWriter(self._db, Path(path).expanduser(), self.person(), force, True)
        if all(value in (None, "") for value in filters.values()):
            return writer.write(self._to_review(n))
        found = self.search(**{"status": "answered", **filters}, limit=n)
        return writer.write(writer.items([hit.row for hit in found.hits]), found.total)

    def import_sheet(
        self,
        path: str | Path,
        annotator: str | None = None,
        add_acts: bool = False,
        overwrite: bool = False,
        encoding: str | None = None,
        guesses: str | None = None,
    ) -> Imported:
        """Take in the answers in a sheet or an export: all of them, or none.

        Parameters
        ----------
        path : str or Path
        annotator : str, optional
            Who answered, if not the person whom the sheet was for.
        add_acts : bool
            Add acts that the tag set lacks.
        overwrite : bool
            Make the file's acts stand, also over later corrections and other people's answers.
        encoding : str, optional
        guesses : str, optional
            The name of a source, such as a language model. The acts are its guesses, not answers.
        """
        if guesses is not None and (annotator or add_acts or overwrite):
            raise UserError("`guesses` goes with none of `annotator`, `add_acts` and `overwrite`.")
        sheet = read_sheet(self._db, Path(path).expanduser(), encoding)
        if guesses is not None:
            with log.change(self._db, log.GUESSES, self.person()) as entry:
                found = guess_input.take_sheet(self._db, sheet, source := annotator_name(guesses))
                entry.summary = f"Imported the guesses of {source!r} from {sheet.path.name}."
            unknown = [
                f"{act!r} is no act: {n:,} guessed" for act, n in found.unknown.most_common()
            ]
            return Imported(guessed=found.rows, new_acts=found.new_acts, ignored=unknown)
        importer = Importer(self._db, self.acts, add_acts, overwrite)
        return importer.take_in(sheet, annotator_name(annotator), self.person())

    def guess(
        self,
        llm: str,
        llm_model: str,
        n: int | None = None,
        report: Callable[[GuessRun], object] | None = None,
        progress: Callable[[int, int], object] | None = None,
        **settings: Any,
    ) -> GuessRun:
        """Get a language model's guesses for rows that lack them. This sends your texts to `llm`.

        Parameters
        ----------
        llm : str
            The address of an OpenAI-compatible server. A key is taken from $ACTIVEDAC_LLM_KEY.
        llm_model : str
            The model's name there, under which its guesses are stored.
        n : int, optional
            Ask only about this many unlabelled rows, where a guess is worth most.
        report : callable, optional
            Is given the run before anything is sent.
        progress : callable, optional
            Is given the number of rows done, and their total.
        **settings
            `request_rows`, `parallel` and `timeout`.
        """
        limits, n = RequestSettings(**settings), None if n is None else _checked_count(n)
        endpoint = Endpoint(llm, llm_model, limits.timeout)
        guesser = Guesser(self._db, self._using_engine, endpoint, limits, n, self.person())
        if report:
            report(guesser.run)
        return guesser.ask(progress)

    def corpus(self) -> Corpus:
        """Every utterance in spoken order, with its standing acts and its guesses."""
        return analysis.whole_corpus(self._db)

    def random_rows(self) -> np.ndarray:
        """The positions in `corpus` of the answered rows that were drawn at random."""
        return corpus.read_pool(self._db).present(audit.sample(self._db)[1])

    def answers(self) -> pd.DataFrame:
        """Each person's current answer to each utterance, and the decisions, oldest first."""
        return self._with_acts_as_given(export_table.answer_table(self._db))

    def export(self) -> pd.DataFrame:
        """Every utterance in the data's order, with its act, who gave it, and predictions.

        If the project was made from a data frame, its rows have that frame's index.
        """
        return self._with_acts_as_given(self._full_table(with_index=True))

    def _full_table(self, with_index: bool = False) -> pd.DataFrame:
        with self._using_engine() as engine:
            return export_table.full_table(self._db, engine, with_index)

    def _with_acts_as_given(self, table: pd.DataFrame) -> pd.DataFrame:
        if self.acts.are_integers:
            columns = sheets.answer_columns(self._db)
            for name in table.columns.intersection([*columns, *named(PREDICTED, columns)]):
                table[name] = pd.array([self.acts.as_given(act or None) for act in table[name]])
        return table

    def export_to(self, path: str | Path, force: bool = False, answers: bool = False) -> Written:
        """Write `export`, or `answers`, as a table. A name in .project gets a sound copy."""
        with as_private_as(self.path):
            path = Path(path).expanduser()
            return exporting.write(self._db, path, self._full_table, force, answers)

    def train(self) -> DialogueActClassifier:
        """A classifier trained on the standing acts, with the project's settings."""
        with self._using_engine() as engine:
            model = analysis.trained_model(self._db, engine, self.acts.as_given)
        return DialogueActClassifier.from_model(model, private_as=self.path)

    def snapshot(self, dimension: str | None = None) -> Snapshot:
        """The data behind `status`, with the accuracy estimate brought up to date."""
        return self.status(dimension).snapshot

    def status(self, dimension: str | None = None) -> Status:
        """Agreement, annotators, guesses and each act's share in a dimension, by default the first.

        The result's `dimensions` has the status of each.
        """
        name = dimensions.find(self._db, dimension).name
        with self._using_engine() as engine:
            return Status.of_scheme(analysis.assessed_snapshots(self._db, engine))[name]

    def measure(
        self,
        by: str | Sequence[str] | None = None,
        compare: str | None = None,
        ratio: str | Sequence[str] | None = None,
    ) -> Measures:
        """Each act's share by group, with differences and ratios, and intervals for them all.

        Parameters
        ----------
        by : str or list of str, optional
            "speaker", "dialogue" or any column of the data.
        compare : str, optional
            Another such column, whose groups are compared within those of `by`.
        ratio : str or list of str, optional
            Such as "reflection+summary/question".
        """
        with self._using_engine() as engine:
            grouping = Grouping.read(self._db, engine.pool, _as_list(by), _as_list(compare))
            snapshots = analysis.assessed_snapshots(self._db, engine)
            return Measures(snapshots, grouping, bool(compare), _as_list(ratio))

    def group_columns(self) -> list[str]:
        """The columns whose groups `measure` can compare."""
        return groups.comparable_columns(self._db)


def _as_list(names: str | Sequence[str] | None) -> list[str]:
    return [name for name in ([names] if isinstance(names, str) else names or ()) if name]


def _checked_count(n: int) -> int:
    if n < 1:
        raise UserError("`n` must be at least 1.")
    return min(n, 2**31)
