"""Two annotators and a reviewer make every kind of change, and the project must match a reference.

Set ACTIVEDAC_TEST_SCALE=100 for a hundred times as many runs.
"""

import os
import shutil
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import pandas as pd
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from activedac.project import Conflict, Project
from activedac.project.sheets.export_table import labelled_table
from activedac.project.sheets.writing import SheetWriter
from activedac.project.store import answers
from activedac.project.store.corpus import read_pool
from activedac.project.store.replay import Replay
from activedac.readers import write_table

from .reference import DATA, SKIP, WITHDRAW, Reference, Said, Step

RUNS = 10 * int(os.environ.get("ACTIVEDAC_TEST_SCALE", "1"))
TALK = pd.DataFrame({"dialogue": "d", "speaker": list("ABA"), "text": ["a b c", "d e f", "g h i"]})
NAMES = ["w", "x", "y", "z"]
people = st.sampled_from(["ana", "ben", "rev"])
who = st.tuples(people, st.sampled_from([None, "left", "right"]))
picks = st.integers(0, 11)


def pick(options, number):
    return list(options)[number % len(options)]


def run_machine(machine, steps):
    chosen = settings(
        max_examples=RUNS,
        stateful_step_count=steps,
        suppress_health_check=list(HealthCheck),
        # At scale, shrinking a failure takes many minutes.
        phases=[Phase.generate] if "ACTIVEDAC_TEST_SCALE" in os.environ else list(Phase),
    )
    run_state_machine_as_test(machine, settings=chosen)


class Team(RuleBasedStateMachine):
    def __init__(self, template):
        super().__init__()
        self.folder = Path(mkdtemp(dir=template.parent))
        self.project = Project.open(shutil.copy(template, self.folder), "rev", verify=False)
        self.db = self.project._db
        self.db.run_script("PRAGMA synchronous = OFF;\nPRAGMA journal_mode = MEMORY;\n")
        rows = dict(enumerate(zip(TALK["speaker"], TALK["text"], strict=True)))
        self.model = Reference(dict(enumerate(NAMES[:3], 1)), rows)
        self.state, self.serial, self.parents = self.model.state(), count(1), {}
        self.sheets, self.files = [], []
        self.pool = read_pool(self.db)
        self.replay = Replay(self.db, self.pool)

    def teardown(self):
        self.project.close()
        shutil.rmtree(self.folder)

    def said(self, *fields):
        return Said(next(self.serial), *fields)

    @rule(who=who, row=picks, act=picks, kind=st.sampled_from(["answer", "answer", "decide", SKIP]))
    def answer(self, who, row, act, kind):
        row, act = pick(self.state.rows, row), pick(self.state.names, act)
        own, decision = self.state.current(row)
        typed = (who[0].upper() if act % 2 else who[0], who[1])
        if kind == SKIP:
            self.project.skip(row, *typed)
            act, decides = SKIP, False
        else:
            getattr(self.project, kind)(row, self.state.names[act], *typed)
            decides = kind == "decide" or (decision is not None and decision.person == who[0])
        earlier = decision if decides else own.get(who[0])
        is_same = earlier is not None and earlier.act == act
        self.model.do(Step(*who, [] if is_same else [self.said(row, who[0], act, decides)]))

    @rule(who=who, row=picks)
    def withdraw(self, who, row):
        own, decision = self.state.current(row := pick(self.state.rows, row))
        self.project.withdraw(row, *who)
        has_one = who[0] in own or (decision and decision.person == who[0])
        self.model.do(Step(*who, [self.said(row, who[0], WITHDRAW)] if has_one else []))

    @rule(who=who, act=picks, name=st.sampled_from(NAMES))
    def rename_or_merge(self, who, act, name):
        act, ids = pick(self.state.names, act), {n: i for i, n in self.state.names.items()}
        if ids.get(name) == act:
            return

        def apply(state):
            if name in ids:
                del state.names[act]
                state.merged[act] = ids[name]
            elif act in state.names:
                state.names[act] = name

        self.project.acts.by(*who).rename(self.state.names[act], name)
        self.model.do(Step(*who, apply=apply))

    @rule(who=who, act=picks, into=st.sets(st.sampled_from(NAMES), max_size=2))
    def split_or_remove_act(self, who, act, into):
        if not into and len(self.state.names) < 2:
            return
        act = pick(self.state.names, act)
        self.project.acts.by(*who).split(self.state.names[act], sorted(into))
        new = {a.id: a.name for a in self.project.acts if a.id not in self.state.names}

        def apply(state):
            del state.names[act]
            state.names |= new

        self.model.do(Step(*who, apply=apply))

    def exchange(self, who, old, new):
        def apply(state):
            for row in old:
                del state.rows[row]
            state.rows |= new

        self.model.do(Step(*who, apply=apply))

    @rule(who=who, row=picks)
    def split_or_join(self, who, row):
        speaker, text = self.state.rows[row := pick(self.state.rows, row)]
        if " " in text:
            parts = [part.row for part in self.project.split(row, text.index(" "), *who)]
            self.parents |= dict.fromkeys(parts, self.parents.get(row, row))
            texts = [(speaker, words) for words in text.split(" ", 1)]
            self.exchange(who, [row], dict(zip(parts, texts, strict=True)))
        elif row in self.parents:
            parts = [r for r in self.spoken_rows() if self.parents.get(r) == self.parents[row]]
            whole = self.project.join(row, *who)
            joined = " ".join(self.state.rows[part][1] for part in parts)
            self.exchange(who, parts, {self.parents[row]: (whole.speaker, joined)})

    @rule(who=who, row=picks, is_text=st.booleans())
    def correct(self, who, row, is_text):
        row, new = pick(self.state.rows, row), f"n{next(self.serial)}" + " o" * is_text

        def apply(state):
            speaker, text = state.rows[row]
            state.rows[row] = (speaker, new) if is_text else (new, text)

        self.project.correct(row, *((new, None) if is_text else (None, new)), *who)
        self.model.do(Step(*who, apply=apply))

    @precondition(lambda self: len(self.state.rows) < 7)
    @rule(who=who, act=picks)
    def add(self, who, act):
        act, name = pick(self.state.names, act), f"new{next(self.serial)}"
        columns = {"dialogue": name, "speaker": "A", "text": [f"{name} talks"]}
        data = pd.DataFrame(columns | {"act": self.state.names[act]})
        self.project.add(data, annotator=who[0], tab=who[1])
        row = self.spoken_rows()[-1]
        new = {row: ("A", f"{name} talks")}
        self.model.do(Step(*who, [self.said(row, DATA, act)], lambda s: s.rows.update(new)))

    @rule(
        person=people,
        lines=st.lists(st.tuples(picks, picks), min_size=1, max_size=3),
        is_trimmed=st.booleans(),
    )
    def write_and_fill_sheet(self, person, lines, is_trimmed):
        given = {pick(self.state.rows, row): pick(self.state.names, act) for row, act in lines}
        path = self.folder / f"{(number := next(self.serial))}.csv"
        writer = SheetWriter(self.db, path, self.project.person(person), False, person == "rev")
        writer.write(writer.items(list(given)))
        table = pd.read_csv(path).assign(act=[self.state.names[act] for act in given.values()])
        table[["id", "act"] if is_trimmed else slice(None)].to_csv(path, index=False)
        if "-s" not in table["id"][0]:  # It continues the person's open sheets, and replaces them.
            self.sheets = [s for s in self.sheets if s[0] != person or not s[1].keys() & given]
        self.sheets.append((person, given, number, path))

    @precondition(lambda self: self.sheets)
    @rule(which=picks)
    def import_sheet(self, which):
        person, given, number, path = self.sheets.pop(which % len(self.sheets))
        said = [self.said(row, person, act, person == "rev", number) for row, act in given.items()]
        self.project.annotator = person
        self.project.import_sheet(path)
        if said := list(filter(self.is_taken, said)):
            self.model.do(Step(person, None, said))
        self.files.append(path)

    def is_taken(self, new):
        """A sheet's answer is taken unless the log has it, or has one that is more recent."""
        own, decision = self.state.current(new.row)
        earlier = decision if new.is_decision else own.get(new.person)
        if any(
            (old.row, old.person, old.act) == (new.row, new.person, new.act)
            and old.order > new.sheet
            and old.is_decision >= new.is_decision
            for old in self.model.ever_said
        ):
            return False
        if new.row not in self.state.rows or self.state.today(new.act) is None:
            return not earlier and DATA not in own
        if earlier is None:
            return True
        is_from_sheet = earlier.sheet and earlier.person == new.person
        if not new.is_decision:
            return earlier.act != new.act and earlier.sheet < new.sheet
        differs = self.state.today(earlier.act) != self.state.today(new.act)
        return differs and (earlier.sheet if is_from_sheet else earlier.order) < new.sheet

    @rule(of_answers=st.booleans())
    def export(self, of_answers):
        table = (
            self.project.answers() if of_answers else labelled_table(self.db, read_pool(self.db))
        )
        write_table(table, path := self.folder / f"{next(self.serial)}.csv")
        self.files.append(path)

    @precondition(lambda self: self.files)
    @rule(which=picks, person=people)
    def importing_an_earlier_file_changes_nothing(self, which, person):
        before, self.project.annotator = self.project.history(limit=1), person
        self.project.import_sheet(pick(self.files, which))
        assert self.project.history(limit=1) == before

    def reverse(self, name, person, tab):
        """Undo or redo. A refusal needs a later step, and a success must lose no later answer."""
        step = getattr(self.model, f"next_{name}")(person, tab)
        try:
            assert (getattr(self.project, name)(person, tab) is None) == (step is None)
        except Conflict:
            is_newest = self.project.history(limit=1)[0] == getattr(self.project, f"next_{name}")(
                person, tab
            )
            assert step.said or not is_newest
            return False
        if step:
            getattr(self.model, name)(step, tab)
        return step is not None

    @precondition(lambda self: self.model.steps)
    @rule(which=picks, is_in_tab=st.booleans(), is_redone=st.booleans())
    def undo(self, which, is_in_tab, is_redone):
        step, before = pick(self.model.steps[::-1], which), self.observed()
        who = (step.person, step.tab if is_in_tab else None)
        later = self.model.steps[self.model.steps.index(self.model.next_undo(*who)) + 1 :]
        counting = self.counting(self.state) & {said for step in later for said in step.said}
        if self.reverse("undo", *who):
            assert counting <= self.counting(self.model.state())
            if is_redone:
                assert self.reverse("redo", *who) and self.observed() == before

    @precondition(lambda self: self.model.undone)
    @rule(which=picks, is_in_tab=st.booleans())
    def redo(self, which, is_in_tab):
        step, tab = pick(self.model.undone, which)
        self.reverse("redo", step.person, tab if is_in_tab else None)

    def counting(self, state):
        found = map(state.current, state.rows)
        return {said for own, decision in found for said in (*own.values(), decision) if said}

    def spoken_rows(self):
        return [hit.row for hit in self.project.search(limit=None).hits]

    def observed(self):
        items = [self.project.item(row) for row in self.spoken_rows()]
        return [vars(item) | {"conversation": None} for item in items], list(self.project.acts)

    @invariant()
    def matches_the_reference(self):
        state = self.state = self.model.state()
        items, acts = self.observed()
        assert {act.id: act.name for act in acts} == state.names
        assert {item["row"]: (item["speaker"], item["text"]) for item in items} == state.rows
        for item in items:
            own, decision = state.current(item["row"])
            assert [(a.annotator.lower(), a.act or SKIP) for a in item["answers"]] == [
                (said.person, state.today(said.act)) for said in (*own.values(), decision) if said
            ]
            assert (SKIP if item["status"] == "skipped" else item["act"]) == state.label(
                item["row"]
            )
        labels = [item["act"] for item in items]
        assert [act.count for act in acts] == [labels.count(act.name) for act in acts]
        counts, statuses = self.project.progress()["progress"], [item["status"] for item in items]
        assert counts == {status: statuses.count(status) for status in counts} | {
            "total": len(items)
        }

    @invariant()
    def the_engine_sees_the_same_labels(self):
        if self.db.get("data_version", 0) != self.pool.version:
            self.pool = read_pool(self.db)
            self.replay = Replay(self.db, self.pool)
        history, state = self.replay.catch_up(), self.model.state()
        expected = [state.label(row) for row in self.pool.rows]
        assert [history.act_of(at) for at in range(len(expected))] == [
            None if label == SKIP else label for label in expected
        ]

    @rule()
    def derived_state_follows_from_the_log(self):
        before = self.observed()
        answers.update_items(self.db)
        assert self.observed() == before


def test_a_team_never_loses_or_changes_what_someone_meant(tmp_path):
    Project.create(template := tmp_path / "team.project", TALK, NAMES[:3], "rev").close()
    run_machine(lambda: Team(template), steps=40)
