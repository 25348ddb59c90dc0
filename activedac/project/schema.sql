-- Facts about the project, and the model's latest report. Every value is JSON.
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- `row` counts from 0 with each dialogue's rows together; `number` from 1 in the source's order.
CREATE TABLE utterances (
    row INTEGER PRIMARY KEY,
    number INTEGER NOT NULL,
    dialogue TEXT NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE TABLE source (row INTEGER PRIMARY KEY, cells TEXT NOT NULL, dense BLOB);

-- The rows that came without an act, shuffled once. The audit sample is the start of this list.
CREATE TABLE draw (place INTEGER PRIMARY KEY, row INTEGER NOT NULL);

CREATE TABLE acts (name TEXT PRIMARY KEY, count INTEGER NOT NULL DEFAULT 0);

CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    rows TEXT NOT NULL,
    strategy TEXT NOT NULL,
    guesses TEXT NOT NULL,
    validation_score REAL
);

-- `status` is what the row became, so an undo is `pending`. `after_batch` orders the two logs.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('labelled', 'skipped', 'pending')),
    act TEXT CHECK ((act IS NOT NULL) = (status = 'labelled')),
    annotator TEXT NOT NULL,
    time TEXT NOT NULL,
    via TEXT NOT NULL,
    after_batch INTEGER NOT NULL
);
CREATE INDEX answers_by_row ON answers (row);
CREATE INDEX answers_by_annotator ON answers (annotator);
CREATE TRIGGER answers_never_change BEFORE UPDATE ON answers
BEGIN SELECT RAISE(ABORT, 'answers are append-only'); END;
CREATE TRIGGER answers_never_go BEFORE DELETE ON answers
BEGIN SELECT RAISE(ABORT, 'answers are append-only'); END;

-- Where each asked row stands, in queue order. `answer` is its latest answer, or 0.
-- `tab` has it on screen until `held_until`; `sheet` names the annotator whose sheet it is on.
CREATE TABLE items (
    position INTEGER PRIMARY KEY,
    row INTEGER NOT NULL UNIQUE,
    status TEXT NOT NULL DEFAULT 'pending',
    act TEXT,
    answer INTEGER NOT NULL DEFAULT 0,
    ranking TEXT NOT NULL DEFAULT '[]',
    tab TEXT,
    held_until REAL NOT NULL DEFAULT 0,
    sheet TEXT
);
CREATE INDEX items_by_status ON items (status);
