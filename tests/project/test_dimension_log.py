"""People answer in two dimensions, one with several acts, while the scheme changes under them."""

import copy
import shutil
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from activedac.project import Project
from activedac.project.sheets.export_table import labelled_table
from activedac.project.store import sheets
from activedac.project.store.corpus import read_pool
from activedac.readers import write_table

from .test_log import TALK, people, pick, picks, run_machine

CODEBOOK = "dimension,act,speaker,several\n" + "".join(
    f"move,{act},A,no\ntopic,{act},,yes\n" for act in "wxyz"
)
MOVE, TOPIC = 0, 1
dimensions = st.sampled_from([MOVE, TOPIC])


class Coders(RuleBasedStateMachine):
    """The reference is rewritten by every change. `said` has each person's acts, oldest first."""

    def __init__(self, template):
        super().__init__()
        self.folder = Path(mkdtemp(dir=template.parent))
        self.project = Project.open(shutil.copy(template, self.folder), "rev", verify=False)
        self.project._db.run_script("PRAGMA synchronous = OFF;\nPRAGMA journal_mode = MEMORY;\n")
        self.names, self.acts = {MOVE: "move", TOPIC: "topic"}, [list("wxyz"), list("wxyz")]
        self.said = {(row, TOPIC): {} for row in range(3)} | {(0, MOVE): {}, (2, MOVE): {}}
        self.past, self.files, self.serial = [], [], count()

    def teardown(self):
        self.project.close()

    def step(self, person="rev"):
        self.past.append((person, copy.deepcopy((self.names, self.acts, self.said))))

    def scheme(self, dimension):
        return self.project.acts.by("rev").of(self.names[dimension])

    @rule(person=people, row=st.integers(0, 2), move=picks, topics=st.sets(picks, max_size=3))
    def answer(self, person, row, move, topics):
        given = {
            MOVE: {pick(self.acts[MOVE], move)},
            TOPIC: {pick(self.acts[TOPIC], topic) for topic in topics},
        }
        given = {d: acts for d, acts in given.items() if d in self.names and (row, d) in self.said}
        # A repeated answer keeps its place in a tie, unless it differs in acts merged since.
        given = {d: acts for d, acts in given.items() if self.said[row, d].get(person) != acts}
        if not given:
            return
        self.step(person)
        method = self.project.decide if person == "rev" else self.project.answer
        method(row, {self.names[d]: acts for d, acts in given.items()}, person)
        for dimension, acts in given.items():
            self.said[row, dimension].pop(person, None)
            self.said[row, dimension][person] = acts

    @rule(dimension=dimensions, old=picks, new=picks, change=st.sampled_from(["merge", "remove"]))
    def merge_or_remove(self, dimension, old, new, change):
        if dimension not in self.names or len(self.acts[dimension]) < 2:
            return
        self.step()
        self.acts[dimension].remove(old := pick(self.acts[dimension], old))
        instead = {pick(self.acts[dimension], new)} if change == "merge" else set()
        scheme = self.scheme(dimension)
        scheme.rename(old, *instead) if instead else scheme.remove(old)
        for answers in (answers for key, answers in self.said.items() if key[1] == dimension):
            for person in [person for person in answers if old in answers[person]]:
                answers[person] = answers[person] - {old} | instead
                if dimension == MOVE and not instead:
                    del answers[person]

    @rule(dimension=dimensions, is_removed=st.booleans())
    def rename_or_remove_dimension(self, dimension, is_removed):
        if len(self.names) < 2:
            return
        self.step()
        if is_removed:
            self.scheme(dimension).remove_dimension(self.names.pop(dimension))
        else:
            name = f"d{next(self.serial)}"
            self.scheme(dimension).rename_dimension(self.names[dimension], name)
            self.names[dimension] = name

    @precondition(lambda self: self.past)
    @rule(is_redone=st.booleans())
    def undo(self, is_redone):
        assert self.project.undo(person := self.past[-1][0])
        if is_redone:
            assert self.project.redo(person)
        else:
            self.names, self.acts, self.said = self.past.pop()[1]

    @rule(of_answers=st.booleans())
    def export(self, of_answers):
        db, path = self.project._db, self.folder / f"{next(self.serial)}.csv"
        write_table(
            self.project.answers() if of_answers else labelled_table(db, read_pool(db)), path
        )
        sheets.record_export(db, 3, "")
        self.files.append(path)

    @precondition(lambda self: self.files)
    @rule(which=picks)
    def importing_an_earlier_file_changes_nothing(self, which):
        before = self.project.history(limit=1)
        self.project.import_sheet(pick(self.files, which))
        assert self.project.history(limit=1) == before

    def stands(self, row, dimension):
        answers = self.said[row, dimension]
        votes = [answers["rev"]] if "rev" in answers else list(answers.values())
        if not votes or dimension == MOVE:
            return votes[0] if votes else None
        support = {act: sum(act in acts for acts in votes) for act in "wxyz"}
        return {act for act, n in support.items() if 2 * n + (act in votes[0]) > len(votes)}

    @invariant()
    def matches_the_reference(self):
        for row in range(3):
            item = self.project.item(row)
            asked = {n: self.stands(row, d) for d, n in self.names.items() if (row, d) in self.said}
            assert [question.dimension for question in item.questions] == list(asked)
            assert item.labels == {
                name: "+".join(sorted(acts)) or "none"
                for name, acts in asked.items()
                if acts is not None
            }
            assert (item.status == "labelled") == (bool(asked) and None not in asked.values())


def test_answers_keep_their_meaning_in_every_dimension(tmp_path):
    (codebook := tmp_path / "codebook.csv").write_text(CODEBOOK)
    Project.create(template := tmp_path / "coders.project", TALK, codebook, "rev").close()
    run_machine(lambda: Coders(template), steps=25)
