-- Settings, facts about the data, and the model's latest assessment. Every value is JSON.
CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- `row` counts from 0, with each dialogue's turns together. `number` counts from 1 in the source's
-- order, and ends the id. Neither ever changes. A part of a split turn begins at the character
-- `start` of its `parent`. `folded` is the text for searching, where lower() would not give it.
CREATE TABLE utterances (
    row INTEGER PRIMARY KEY,
    number INTEGER NOT NULL,
    dialogue TEXT NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL,
    folded TEXT,
    parent INTEGER,
    start INTEGER NOT NULL DEFAULT 0,
    retired INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX parts ON utterances (parent) WHERE parent IS NOT NULL;
CREATE TABLE source (row INTEGER PRIMARY KEY, cells TEXT NOT NULL, dense BLOB);

-- The turns that came without an act, shuffled. The audit sample is the start of this list.
CREATE TABLE audit_order (place INTEGER PRIMARY KEY, row INTEGER NOT NULL);

-- `counts_as` is the act's own id, that of the act it was merged into, or NULL once it is removed.
CREATE TABLE acts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    examples TEXT NOT NULL DEFAULT '[]',
    counts_as INTEGER,
    count INTEGER NOT NULL DEFAULT 0
);
-- `before` is the table of acts as it was, in JSON.
CREATE TABLE act_changes (
    id INTEGER PRIMARY KEY,
    summary TEXT NOT NULL,
    before TEXT NOT NULL,
    annotator TEXT NOT NULL,
    time TEXT NOT NULL,
    undoes INTEGER
);

-- `rows` and `guesses`, the ids of the acts that the model predicted, are JSON lists.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    rows TEXT NOT NULL,
    strategy TEXT NOT NULL,
    guesses TEXT NOT NULL,
    validation_score REAL
);

-- A `pending` entry withdraws an answer, or `undoes` one entry. `after_batch` orders the two logs.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('labelled', 'skipped', 'pending')),
    act INTEGER CHECK ((act IS NOT NULL) = (status = 'labelled')),
    annotator TEXT NOT NULL,
    time TEXT NOT NULL,
    via TEXT NOT NULL,
    after_batch INTEGER NOT NULL,
    is_decision INTEGER NOT NULL DEFAULT 0,
    undoes INTEGER
);
CREATE INDEX answers_by_row ON answers (row);
CREATE INDEX answers_by_annotator ON answers (annotator);
CREATE TRIGGER answers_never_change BEFORE UPDATE ON answers
BEGIN SELECT RAISE(ABORT, 'answers are append-only'); END;
CREATE TRIGGER answers_never_go BEFORE DELETE ON answers
BEGIN SELECT RAISE(ABORT, 'answers are append-only'); END;

-- The entries of the log that have not been corrected, withdrawn or undone.
CREATE TABLE current_ids (id INTEGER PRIMARY KEY);
CREATE VIEW current_answers AS
SELECT answers.id, row, status, acts.id AS act, acts.name, annotator, time, via, is_decision
FROM answers JOIN current_ids USING (id)
LEFT JOIN acts ON acts.id = (SELECT counts_as FROM acts WHERE id = answers.act);

-- Where each asked row stands, in queue order. `needed` is how many more people should answer it.
-- `tab` has it on screen until `held_until`. `ranking` lists act ids, the likeliest first.
CREATE TABLE items (
    position INTEGER PRIMARY KEY,
    row INTEGER NOT NULL UNIQUE,
    status TEXT NOT NULL DEFAULT 'pending',
    act INTEGER,
    answer INTEGER NOT NULL DEFAULT 0,
    annotator TEXT,
    disputed INTEGER NOT NULL DEFAULT 0,
    needed INTEGER NOT NULL DEFAULT 1,
    ranking TEXT NOT NULL DEFAULT '[]',
    because TEXT NOT NULL DEFAULT '[]',
    tab TEXT,
    held_until REAL NOT NULL DEFAULT 0
);
CREATE INDEX items_by_status ON items (status);
CREATE INDEX items_needed ON items (position) WHERE needed > 0;
CREATE INDEX items_disputed ON items (position) WHERE disputed;
CREATE INDEX items_by_tab ON items (tab) WHERE tab IS NOT NULL;
CREATE TRIGGER count_acts AFTER UPDATE OF act ON items WHEN old.act IS NOT new.act
BEGIN
    UPDATE acts SET count = count - 1 WHERE id = old.act;
    UPDATE acts SET count = count + 1 WHERE id = new.act;
END;

-- The rows on each person's sheets. `acts_version` is the last act change at the time of writing.
-- `hints` lists, in JSON, the suggestions and other changeable cells that were written beside it.
CREATE TABLE assignments (
    row INTEGER NOT NULL,
    annotator TEXT NOT NULL,
    is_review INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    acts_version INTEGER NOT NULL,
    hints TEXT,
    PRIMARY KEY (row, annotator, is_review)
) WITHOUT ROWID;
