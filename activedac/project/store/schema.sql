-- Settings, how the data was read, and the model's latest assessment. Every value is JSON.
CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Each person's name as it was first spelled, by its form without letter case.
CREATE TABLE people (folded TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;

-- The log. An undo or a redo is an entry too, and its `change` is the entry that it is about.
-- An entry `is_open` while it can be reversed. `credited` is the person whose file was imported.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    step TEXT NOT NULL CHECK (step IN ('do', 'undo', 'redo')),
    kind TEXT NOT NULL,
    summary TEXT NOT NULL DEFAULT '',
    author TEXT NOT NULL,
    credited TEXT,
    tab TEXT,
    time TEXT NOT NULL,
    row INTEGER,
    change INTEGER,
    is_open INTEGER NOT NULL DEFAULT 1,
    is_undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX open_by_author ON entries (author, step = 'undo') WHERE is_open;
CREATE INDEX open_by_tab ON entries (tab, author, step = 'undo') WHERE is_open;
CREATE INDEX open_by_kind ON entries (kind, step = 'undo') WHERE is_open;

-- What an entry changed in another table: one `field` of the record with this `key`.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL,
    target TEXT NOT NULL,
    key INTEGER NOT NULL,
    field TEXT NOT NULL,
    before,
    after
);
CREATE INDEX edits_by_entry ON edits (entry);
CREATE INDEX edits_by_field ON edits (target, field);

-- `row` counts from 0 and `number`, which ends the id, from 1. Neither ever changes. The spoken
-- order is by `place`, then by `start`, which orders the parts of a split turn, their `parent`.
-- An export is sorted by `source_order`. `folded` is the text for searching, where lower() would
-- not give it. The originals are set once a correction is made. `is_context` is derived: no
-- dimension applies to the row.
CREATE TABLE utterances (
    row INTEGER PRIMARY KEY,
    number INTEGER NOT NULL,
    place INTEGER NOT NULL,
    source_order INTEGER NOT NULL,
    dialogue TEXT NOT NULL,
    speaker TEXT NOT NULL,
    text TEXT NOT NULL,
    folded TEXT,
    original_speaker TEXT,
    original_text TEXT,
    parent INTEGER,
    start NUMERIC NOT NULL DEFAULT 0,
    is_context INTEGER NOT NULL DEFAULT 0,
    retired INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX spoken_order ON utterances (place, start);
CREATE INDEX parts ON utterances (parent) WHERE parent IS NOT NULL;
CREATE INDEX retired_rows ON utterances (row) WHERE retired;
CREATE INDEX idle_rows ON utterances (row) WHERE retired OR is_context;
CREATE INDEX corrected_rows ON utterances (row) WHERE original_text IS NOT NULL;
CREATE TABLE source (row INTEGER PRIMARY KEY, cells TEXT NOT NULL, dense BLOB);
-- Who a diariser's SPEAKER_00 is in each dialogue. It is decided once, when the dialogue arrives.
CREATE TABLE roles (
    dialogue TEXT NOT NULL,
    speaker TEXT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (dialogue, speaker)
) WITHOUT ROWID;

-- The turns that came without an act, shuffled. The audit sample is the start of this list.
-- The turns of one `stratum` have the same chance of being in it. audit.py explains the rest.
CREATE TABLE audit_order (
    place INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    lot REAL,
    level REAL,
    stratum INTEGER NOT NULL DEFAULT 0
);

-- `speakers` is a JSON list of those whom it applies to, or NULL for everyone. With `several`, an
-- answer may hold any number of acts. If it `is_fixed`, a sheet can't add an act to it.
CREATE TABLE dimensions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    speakers TEXT,
    several INTEGER NOT NULL DEFAULT 0,
    is_fixed INTEGER NOT NULL DEFAULT 0,
    retired INTEGER NOT NULL DEFAULT 0
);
-- `counts_as` is the act's own id or that of the act it was merged into. With NULL, the answers that
-- name it no longer count. With 0, they count as their other acts.
CREATE TABLE acts (
    id INTEGER PRIMARY KEY,
    dimension INTEGER NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    examples TEXT NOT NULL DEFAULT '[]',
    counts_as INTEGER,
    count INTEGER NOT NULL DEFAULT 0
);

-- Guesses are never labels. `recipe` and `probabilities`, by act id, are JSON objects.
CREATE TABLE guess_sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    recipe TEXT NOT NULL DEFAULT '{}',
    retired INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE guesses (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL,
    source INTEGER NOT NULL,
    row INTEGER NOT NULL,
    dimension INTEGER NOT NULL,
    probabilities TEXT NOT NULL
);
CREATE INDEX guesses_by_entry ON guesses (entry);

-- `rows` and `guesses` are JSON lists. A guess has the predicted acts' ids by dimension id.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    rows TEXT NOT NULL,
    strategy TEXT NOT NULL,
    guesses TEXT NOT NULL,
    validation_score REAL
);

-- An answer counts unless its entry is undone. `acts` is a JSON list of the ids that were given,
-- whatever they were merged into. The status `pending` withdraws an answer.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL,
    row INTEGER NOT NULL,
    dimension INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('labelled', 'skipped', 'pending')),
    acts TEXT CHECK ((acts IS NOT NULL) = (status = 'labelled')),
    annotator TEXT NOT NULL,
    is_decision INTEGER NOT NULL,
    sheet INTEGER,
    time TEXT NOT NULL,
    via TEXT NOT NULL,
    after_batch INTEGER NOT NULL
);
CREATE INDEX answers_by_row ON answers (row);
CREATE INDEX answers_by_entry ON answers (entry);
CREATE TRIGGER answers_never_change BEFORE UPDATE ON answers
BEGIN SELECT RAISE(ABORT, 'answers are append-only'); END;
CREATE TRIGGER answers_never_go BEFORE DELETE ON answers
BEGIN SELECT RAISE(ABORT, 'answers are append-only'); END;

-- Derived from the log: the answers that count now, with the acts that they count as. In each
-- dimension of a row, one of them has what `stands`: the acts that won the vote, or null for a skip.
CREATE TABLE counted (
    id INTEGER PRIMARY KEY,
    row INTEGER NOT NULL,
    dimension INTEGER NOT NULL,
    annotator TEXT NOT NULL,
    acts TEXT,
    stands TEXT
);
CREATE INDEX counted_by_row ON counted (row);
CREATE INDEX counted_by_annotator ON counted (annotator);
CREATE TRIGGER count_acts AFTER INSERT ON counted WHEN new.stands IS NOT NULL
BEGIN UPDATE acts SET count = count + 1 WHERE id IN (SELECT value FROM json_each(new.stands)); END;
CREATE TRIGGER uncount_acts AFTER DELETE ON counted WHEN old.stands IS NOT NULL
BEGIN UPDATE acts SET count = count - 1 WHERE id IN (SELECT value FROM json_each(old.stands)); END;
CREATE VIEW current_answers AS
SELECT counted.*, entry, status, time, via, is_decision FROM counted CROSS JOIN answers USING (id);

-- The queue: each row that was asked, and how it came to be. The next six columns are derived
-- from the log. `needed` is how many more people should answer it, and while it `is_blind`, only
-- `annotator` sees its answers. `tab` has it on screen until `held_until`. `ranking` has, by
-- dimension id, the likeliest acts' ids, what speaks for the first, and the predicted ids.
CREATE TABLE items (
    position INTEGER PRIMARY KEY,
    row INTEGER NOT NULL UNIQUE,
    asked_by TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    answer INTEGER NOT NULL DEFAULT 0,
    annotator TEXT,
    disputed INTEGER NOT NULL DEFAULT 0,
    needed INTEGER NOT NULL DEFAULT 1,
    is_blind INTEGER NOT NULL DEFAULT 0,
    ranking TEXT NOT NULL DEFAULT '{}',
    tab TEXT,
    held_until REAL NOT NULL DEFAULT 0
);
CREATE INDEX items_by_status ON items (status);
CREATE INDEX items_needed ON items (position) WHERE needed > 0;
CREATE INDEX items_disputed ON items (position) WHERE disputed;
CREATE INDEX items_by_tab ON items (tab) WHERE tab IS NOT NULL;

-- Each file that `suggest`, `review` or `export` wrote. `acts` has, by dimension id, the acts' ids
-- by their names at that moment, and `columns` the dimension id of each column of answers. If it
-- `is_marked`, its ids end in its number. `digest` is a hash of an export's predictions.
CREATE TABLE sheets (
    id INTEGER PRIMARY KEY,
    command TEXT NOT NULL,
    annotator TEXT NOT NULL,
    acts TEXT NOT NULL,
    columns TEXT NOT NULL,
    size INTEGER NOT NULL,
    is_marked INTEGER NOT NULL DEFAULT 0,
    digest TEXT
);
-- The rows of each sheet. One `is_open` until it comes back. `after_answer` is the newest answer
-- when it went out. `hints` lists, in JSON, the suggestions and other cells that can change.
CREATE TABLE sheet_rows (
    row INTEGER NOT NULL,
    sheet INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    after_answer INTEGER NOT NULL,
    hints TEXT,
    PRIMARY KEY (row, sheet)
) WITHOUT ROWID;
CREATE VIEW assignments AS
SELECT sheet_rows.*, annotator, command = 'review' AS is_review
FROM sheet_rows CROSS JOIN sheets ON sheets.id = sheet;
-- A hash of each imported file, with the name that it was imported under, if any.
CREATE TABLE imports (digest TEXT NOT NULL, annotator TEXT NOT NULL, UNIQUE (digest, annotator));
