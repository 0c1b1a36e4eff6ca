-- Version 4 of the gradebook. A time is ISO text, and is '' where there is none.

-- What is stored once under its SHA-256, and never changed.

CREATE TABLE blobs (
    digest TEXT PRIMARY KEY,
    whole INTEGER NOT NULL -- 0 until its last chunk is stored
);
CREATE TABLE chunks (
    blob TEXT NOT NULL REFERENCES blobs,
    position INTEGER NOT NULL,
    content BLOB NOT NULL, -- compressed by zlib
    PRIMARY KEY (blob, position)
);
CREATE TABLE works (
    digest TEXT PRIMARY KEY,
    manifest TEXT NOT NULL, -- the JSON that was hashed, with the digest of each file
    listing TEXT REFERENCES blobs, -- the code as markers read it, once one has
    named_variant INTEGER NOT NULL DEFAULT 0 -- that of the handout which it says it began as
);
CREATE TABLE bundles (
    digest TEXT PRIMARY KEY,
    manifest TEXT NOT NULL
);
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    work TEXT NOT NULL REFERENCES works,
    bundle TEXT NOT NULL REFERENCES bundles,
    round INTEGER NOT NULL, -- as in attempts
    variant INTEGER NOT NULL DEFAULT 0, -- counted from 1, in a bundle that has any
    graded_at TEXT NOT NULL,
    grader TEXT NOT NULL,
    isolation TEXT NOT NULL,
    libraries TEXT NOT NULL,
    status TEXT NOT NULL,
    score REAL,
    max_score REAL NOT NULL,
    explained INTEGER NOT NULL, -- 1 if this only repeats a result with its faulty lines
    result BLOB NOT NULL
);
CREATE INDEX results_by_work ON results (work, bundle, round, variant);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    bundle TEXT NOT NULL REFERENCES bundles,
    spec TEXT NOT NULL,
    questions TEXT NOT NULL,
    variants TEXT NOT NULL DEFAULT '[]', -- the values of each, as its bundle has them
    course_names TEXT NOT NULL,
    former_names TEXT NOT NULL,
    notices TEXT NOT NULL,
    policy TEXT NOT NULL,
    pages INTEGER NOT NULL,
    show_hidden INTEGER NOT NULL,
    good_policy TEXT, -- the text of the policy when it could last be read
    revision INTEGER NOT NULL DEFAULT 0, -- rises when any row may have changed
    basis TEXT NOT NULL DEFAULT '', -- a digest of what the standings were worked out from
    touch_seen INTEGER NOT NULL DEFAULT 0, -- the last of the touches that they allow for
    edition INTEGER NOT NULL DEFAULT 0, -- rises when a standing changes
    written TEXT NOT NULL DEFAULT '', -- tells whether grades.csv is as it should be
    report TEXT NOT NULL DEFAULT '' -- the same for the class page
);

-- People. An identity is what one source calls somebody, and joins make identities one person.

CREATE TABLE people (
    id INTEGER PRIMARY KEY,
    role TEXT NOT NULL CHECK (role IN ('student', 'marker', 'instructor', 'owner')),
    first_identity INTEGER NOT NULL REFERENCES identities,
    identity INTEGER NOT NULL REFERENCES identities, -- the one that names them now
    section TEXT NOT NULL DEFAULT '',
    enrolled INTEGER -- NULL while the course has no roster
);
CREATE TABLE identities (
    id INTEGER PRIMARY KEY,
    person INTEGER REFERENCES people, -- NULL for a team's, and for one that no longer counts
    name TEXT NOT NULL,
    listed INTEGER NOT NULL, -- 1 for a roster's row
    scope INTEGER REFERENCES assignments, -- set where the first id holds in one assignment alone
    moodle_group TEXT NOT NULL
);
CREATE INDEX identities_by_person ON identities (person);
CREATE TABLE ids (
    identity INTEGER NOT NULL REFERENCES identities,
    position INTEGER NOT NULL,
    system TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (identity, position)
);
CREATE TABLE aliases ( -- each way in which staff may type an identity's ids
    alias TEXT NOT NULL,
    identity INTEGER NOT NULL REFERENCES identities,
    PRIMARY KEY (alias, identity)
);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('link', 'separate')),
    first INTEGER NOT NULL REFERENCES identities,
    second INTEGER NOT NULL REFERENCES identities,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    undone TEXT NOT NULL DEFAULT '' -- when and by whom
);
CREATE TABLE joins (
    id INTEGER PRIMARY KEY,
    first INTEGER NOT NULL REFERENCES identities,
    second INTEGER NOT NULL REFERENCES identities,
    how TEXT NOT NULL CHECK (how IN ('id', 'likely id', 'name', 'staff')),
    made_by INTEGER REFERENCES decisions,
    ended INTEGER NOT NULL DEFAULT 0,
    ended_by INTEGER REFERENCES decisions
);
CREATE TABLE questions (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('same id', 'same name', 'namesake')),
    first INTEGER NOT NULL REFERENCES identities,
    second INTEGER NOT NULL REFERENCES identities,
    open INTEGER NOT NULL DEFAULT 1,
    UNIQUE (kind, first, second)
);
CREATE TABLE rosters (
    id INTEGER PRIMARY KEY,
    download INTEGER REFERENCES downloads, -- NULL for a roster of the whole course
    place TEXT NOT NULL,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('proposed', 'applied', 'discarded'))
);
CREATE TABLE listings (
    roster INTEGER NOT NULL REFERENCES rosters,
    identity INTEGER NOT NULL REFERENCES identities,
    section TEXT NOT NULL,
    time TEXT NOT NULL, -- of the student's submission
    added TEXT NOT NULL DEFAULT '', -- when a launch from an LMS put them on it
    PRIMARY KEY (roster, identity)
);
CREATE INDEX times_by_identity ON listings (identity) WHERE time != '';
CREATE TABLE teams (
    identity INTEGER PRIMARY KEY REFERENCES identities, -- it sends the work and has the marks
    assignment INTEGER NOT NULL REFERENCES assignments
);
CREATE TABLE team_members (
    team INTEGER NOT NULL REFERENCES teams,
    identity INTEGER NOT NULL REFERENCES identities,
    PRIMARY KEY (team, identity)
);
CREATE TABLE formed_teams ( -- by students or staff, and not by a download
    team INTEGER PRIMARY KEY REFERENCES teams,
    name TEXT NOT NULL,
    code TEXT NOT NULL -- lets a student join; '' where staff made the team
);
CREATE TABLE section_moves ( -- each holds while the roster says what it said then
    id INTEGER PRIMARY KEY,
    identity INTEGER NOT NULL REFERENCES identities,
    section TEXT NOT NULL,
    listed TEXT NOT NULL, -- the section that the roster gave
    at TEXT NOT NULL,
    author TEXT NOT NULL
);
CREATE TABLE marker_sections (
    person INTEGER NOT NULL REFERENCES people,
    section TEXT NOT NULL,
    PRIMARY KEY (person, section)
);
CREATE TABLE links (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    identity INTEGER NOT NULL REFERENCES identities, -- it signs in whoever has this one
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    asked INTEGER NOT NULL DEFAULT 0, -- 1 if it was asked for on the signed-out page
    opened TEXT NOT NULL DEFAULT '', -- when such a one was last opened
    lms_course INTEGER REFERENCES lms_courses, -- set if it is only the session of a launch
    revoked TEXT NOT NULL DEFAULT '' -- when and by whom
);

-- Variants. Their values are stored when they are first given out, and never changed.

CREATE TABLE draws (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL, -- of an assignment, which the gradebook may not have yet
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    offered INTEGER NOT NULL DEFAULT 1, -- whoever joins gets one of this many, the first ones
    for_all INTEGER NOT NULL DEFAULT 0, -- 1 once everybody has had the first variant's handout
    discarded TEXT NOT NULL DEFAULT '' -- when and by whom
);
CREATE UNIQUE INDEX draws_in_force ON draws (name) WHERE discarded = '';
CREATE TABLE variants (
    draw INTEGER NOT NULL REFERENCES draws,
    number INTEGER NOT NULL CHECK (number >= 1),
    parameters TEXT NOT NULL, -- JSON
    PRIMARY KEY (draw, number)
);
CREATE TABLE variant_holders (
    draw INTEGER NOT NULL,
    identity INTEGER NOT NULL REFERENCES identities,
    number INTEGER NOT NULL,
    at TEXT NOT NULL,
    FOREIGN KEY (draw, number) REFERENCES variants
);
CREATE INDEX variant_holders_by_identity ON variant_holders (identity, draw);
CREATE INDEX variant_holders_by_variant ON variant_holders (draw, number);

-- Work.

CREATE TABLE downloads (
    id INTEGER PRIMARY KEY,
    assignment INTEGER NOT NULL REFERENCES assignments,
    place TEXT NOT NULL,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    taken_back TEXT NOT NULL DEFAULT '' -- when and by whom
);
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    assignment INTEGER NOT NULL REFERENCES assignments,
    sender INTEGER NOT NULL REFERENCES identities,
    source TEXT NOT NULL, -- the sender's id in the download
    origin TEXT NOT NULL,
    sent_work TEXT NOT NULL REFERENCES works, -- the code that came, which may be none
    work TEXT NOT NULL REFERENCES works, -- that, or the code that was kept from before
    round INTEGER NOT NULL, -- the last publication before the code came, which sets its seeds
    submitted_at TEXT NOT NULL,
    late INTEGER, -- the LMS's own word
    downloaded_at TEXT NOT NULL,
    status TEXT NOT NULL, -- '' for code that can be graded
    reason TEXT NOT NULL,
    checksum TEXT NOT NULL,
    notes TEXT NOT NULL,
    flags TEXT NOT NULL,
    shown INTEGER NOT NULL -- whether its student sees it on the site
);
CREATE INDEX attempts_by_source ON attempts (assignment, source);
CREATE INDEX attempts_by_sender ON attempts (assignment, sender);
CREATE INDEX attempts_by_work ON attempts (work);
CREATE TABLE sightings (
    download INTEGER NOT NULL REFERENCES downloads,
    attempt INTEGER NOT NULL REFERENCES attempts,
    arrival INTEGER NOT NULL, -- orders attempts that have no time
    PRIMARY KEY (download, attempt)
);
CREATE INDEX sightings_by_attempt ON sightings (attempt);
CREATE INDEX sightings_by_arrival ON sightings (arrival);
CREATE TABLE uploads (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    arrival INTEGER NOT NULL UNIQUE,
    next_download INTEGER NOT NULL, -- downloads from this number on came after it
    state TEXT NOT NULL CHECK (state IN ('counts', 'offered', 'taken back')),
    overran INTEGER NOT NULL DEFAULT 0, -- whether its code needed the slow lane
    variant INTEGER NOT NULL DEFAULT 0, -- the one that its public tests have
    automatic INTEGER NOT NULL DEFAULT 0, -- 1 for a draft that was handed in at the deadline
    is_removal INTEGER NOT NULL DEFAULT 0, -- 1 if it only takes a part away
    last_edit INTEGER NOT NULL DEFAULT 0, -- the drafts' edits up to this one are older than it
    public_result BLOB
);
CREATE TABLE attempt_files ( -- the files beside the code
    attempt INTEGER NOT NULL REFERENCES attempts,
    path TEXT NOT NULL,
    blob TEXT NOT NULL REFERENCES blobs,
    replaced INTEGER NOT NULL DEFAULT 0, -- 1 if a later download had another version
    PRIMARY KEY (attempt, path, blob)
);
CREATE TABLE answers (
    attempt INTEGER NOT NULL REFERENCES attempts,
    question TEXT NOT NULL,
    sought TEXT NOT NULL, -- a digest of how it was looked for
    digest TEXT NOT NULL, -- of its parts, and '' if it has none
    PRIMARY KEY (attempt, question)
);
CREATE TABLE answer_parts (
    attempt INTEGER NOT NULL,
    question TEXT NOT NULL,
    position INTEGER NOT NULL,
    file TEXT NOT NULL,
    kind TEXT NOT NULL,
    content TEXT NOT NULL REFERENCES blobs,
    size INTEGER NOT NULL,
    html TEXT REFERENCES blobs,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (attempt, question, position),
    FOREIGN KEY (attempt, question) REFERENCES answers
);
CREATE TABLE previews ( -- each picture as pages show it: upright, small and without its EXIF
    original TEXT PRIMARY KEY REFERENCES blobs,
    preview TEXT NOT NULL REFERENCES blobs,
    kind TEXT NOT NULL -- the media type of the preview
);

-- Drafts in the workspace.

CREATE TABLE draft_edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL, -- of an assignment, which the gradebook may not have yet
    owner INTEGER NOT NULL REFERENCES identities, -- a person's or a team's
    author INTEGER NOT NULL REFERENCES identities,
    at TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('typed', 'cut', 'replaced', 'refused')),
    key TEXT NOT NULL,
    text TEXT -- NULL where the cell is as in the handout again
);
CREATE INDEX draft_edits_by_cell ON draft_edits (name, owner, key, origin);
CREATE TABLE ended_drafts ( -- how far each draft of a quiz has been dealt with, at its end
    assignment INTEGER NOT NULL REFERENCES assignments,
    owner INTEGER NOT NULL REFERENCES identities,
    last_edit INTEGER NOT NULL,
    PRIMARY KEY (assignment, owner)
);
CREATE TABLE attempt_drafts ( -- an attempt as the workspace would have it
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    draft TEXT NOT NULL REFERENCES blobs, -- JSON
    digest TEXT NOT NULL, -- of its code and answers
    is_upload INTEGER NOT NULL, -- 0 if it was handed in from the draft
    left_out TEXT NOT NULL -- a line for each thing in it that a draft cannot hold
);

-- What people enter. These tables are only added to, and so are their own audit trail.

CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    assignment INTEGER NOT NULL REFERENCES assignments,
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    origin TEXT NOT NULL,
    undoes INTEGER UNIQUE REFERENCES changes
);
CREATE TABLE marks (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    item TEXT NOT NULL,
    attempt INTEGER REFERENCES attempts,
    points REAL CHECK (points >= 0),
    ticks TEXT,
    excused INTEGER NOT NULL,
    comment TEXT NOT NULL,
    out_of REAL,
    tests_gave REAL,
    before_regrade REAL,
    alone INTEGER NOT NULL
);
CREATE INDEX marks_by_identity ON marks (identity);
CREATE INDEX marks_by_attempt ON marks (attempt);
CREATE INDEX marks_by_change ON marks (change);
CREATE TABLE extensions (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    until TEXT NOT NULL,
    comment TEXT NOT NULL,
    alone INTEGER NOT NULL
);
CREATE INDEX extensions_by_identity ON extensions (identity);
CREATE TABLE quiz_starts (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    time TEXT NOT NULL
);
CREATE INDEX quiz_starts_by_identity ON quiz_starts (identity);
CREATE TABLE extra_minutes (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    minutes REAL NOT NULL CHECK (minutes > 0),
    given_at TEXT NOT NULL
);
CREATE INDEX extra_minutes_by_identity ON extra_minutes (identity);
CREATE TABLE accommodations ( -- for the whole term; an identity's last row holds
    id INTEGER PRIMARY KEY,
    identity INTEGER NOT NULL REFERENCES identities,
    days INTEGER NOT NULL CHECK (days >= 0),
    factor REAL NOT NULL CHECK (factor >= 1),
    reason TEXT NOT NULL, -- for instructors alone
    at TEXT NOT NULL,
    author TEXT NOT NULL
);
CREATE TABLE received_times (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    attempt INTEGER REFERENCES attempts,
    time TEXT NOT NULL,
    comment TEXT NOT NULL
);
CREATE INDEX received_times_by_identity ON received_times (identity);
CREATE INDEX received_times_by_attempt ON received_times (attempt);
CREATE TABLE choices (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    attempt INTEGER NOT NULL REFERENCES attempts,
    newest INTEGER NOT NULL REFERENCES attempts
);
CREATE INDEX choices_by_identity ON choices (identity);
CREATE INDEX choices_by_attempt ON choices (attempt);
CREATE TABLE variant_choices (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    variant INTEGER NOT NULL CHECK (variant >= 1)
);
CREATE INDEX variant_choices_by_identity ON variant_choices (identity);
CREATE TABLE seats (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    team INTEGER REFERENCES formed_teams, -- NULL for none
    by_staff INTEGER NOT NULL
);
CREATE INDEX seats_by_identity ON seats (identity);
CREATE INDEX seats_by_team ON seats (team);
CREATE TABLE drops (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    newest INTEGER REFERENCES attempts,
    comment TEXT NOT NULL
);
CREATE INDEX drops_by_identity ON drops (identity);
CREATE TABLE line_comments (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    attempt INTEGER NOT NULL REFERENCES attempts,
    file TEXT NOT NULL,
    cell INTEGER,
    line INTEGER NOT NULL,
    code TEXT NOT NULL,
    comment TEXT NOT NULL
);
CREATE INDEX line_comments_by_identity ON line_comments (identity);
CREATE INDEX line_comments_by_attempt ON line_comments (attempt);
CREATE TABLE regrade_messages (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    identity INTEGER NOT NULL REFERENCES identities,
    item TEXT NOT NULL,
    is_answer INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX regrade_messages_by_identity ON regrade_messages (identity);
CREATE TABLE rubric_edits (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    question TEXT NOT NULL,
    item TEXT NOT NULL,
    points REAL,
    text TEXT,
    removed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE states (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    state TEXT NOT NULL CHECK (state IN ('ready', 'open', 'closed', 'published', 'withdrawn')),
    despite TEXT NOT NULL DEFAULT '' -- the closing time that an opening overrides
);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    text TEXT NOT NULL
);
CREATE TABLE published_grades (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes,
    person INTEGER NOT NULL REFERENCES people,
    identity INTEGER NOT NULL REFERENCES identities,
    attempt INTEGER REFERENCES attempts,
    final REAL,
    slip_days INTEGER NOT NULL,
    digest TEXT NOT NULL, -- of the feedback
    feedback BLOB -- all that the student reads; NULL if their grade was taken away
);
CREATE INDEX published_grades_by_identity ON published_grades (identity);

-- The site's queues.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    attempt INTEGER NOT NULL REFERENCES attempts,
    person INTEGER NOT NULL REFERENCES people,
    hidden INTEGER NOT NULL,
    variant INTEGER NOT NULL DEFAULT 0, -- as in results
    slow INTEGER NOT NULL DEFAULT 0,
    rank INTEGER NOT NULL DEFAULT 0, -- the lower goes first
    faults INTEGER NOT NULL DEFAULT 0,
    not_before TEXT NOT NULL DEFAULT '',
    problem TEXT NOT NULL DEFAULT '',
    UNIQUE (attempt, hidden)
);
CREATE INDEX runs_by_person ON runs (person);
CREATE INDEX runs_in_order ON runs (slow, hidden, rank);
CREATE TABLE checks ( -- each person's last few in the workspace, and the cells that they ran
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL, -- of an assignment, which the gradebook may not have yet
    person INTEGER NOT NULL REFERENCES people,
    bundle TEXT NOT NULL REFERENCES bundles,
    is_full INTEGER NOT NULL, -- whether the hidden tests run too, on practice inputs
    variant INTEGER NOT NULL,
    exercises TEXT NOT NULL, -- JSON
    cell TEXT NOT NULL, -- the key of the one to run, if no exercise is checked
    state TEXT NOT NULL CHECK (state IN ('waiting', 'slow', 'explaining', 'done', 'replaced')),
    started INTEGER NOT NULL DEFAULT 0, -- whether a worker has taken it, in this state
    suspect INTEGER NOT NULL, -- whether its person's last check needed the slow lane
    until TEXT NOT NULL, -- when it is given up, if it is still in this state
    problem TEXT NOT NULL DEFAULT '',
    editors TEXT NOT NULL, -- JSON, with the key of each of its notebook's cells
    result BLOB, -- all but the exercises
    code BLOB -- NULL once it has ended
);
CREATE INDEX checks_by_person ON checks (person);
CREATE INDEX checks_unfinished ON checks (id) WHERE state IN ('waiting', 'slow', 'explaining');
CREATE TABLE verdicts ( -- what each person's last check made of each exercise
    person INTEGER NOT NULL REFERENCES people,
    name TEXT NOT NULL, -- this and the next three are as in checks
    bundle TEXT NOT NULL REFERENCES bundles,
    is_full INTEGER NOT NULL,
    variant INTEGER NOT NULL,
    exercise TEXT NOT NULL,
    from_check INTEGER NOT NULL, -- which may have been deleted
    at TEXT NOT NULL,
    kind TEXT NOT NULL, -- these three are what the class page counts
    cause TEXT NOT NULL,
    sentence TEXT NOT NULL,
    editors TEXT NOT NULL,
    source TEXT NOT NULL, -- the text of the exercise's cell, as JSON
    result BLOB NOT NULL,
    PRIMARY KEY (person, name, exercise)
);
CREATE INDEX verdicts_by_time ON verdicts (name, bundle, at, person, exercise, kind, cause, sentence);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL, -- of an assignment, which the gradebook may not have yet
    kind TEXT NOT NULL CHECK (kind IN ('release', 'open', 'grade', 'similar', 'pack')),
    folder TEXT NOT NULL DEFAULT '', -- where a grading's files wait
    explains INTEGER NOT NULL DEFAULT 0,
    redraws INTEGER NOT NULL DEFAULT 0, -- whether a release draws the variants afresh
    after_change INTEGER NOT NULL DEFAULT 0, -- the state that an opening was asked for in
    at TEXT NOT NULL,
    author TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'running', 'done', 'failed')),
    starts INTEGER NOT NULL DEFAULT 0,
    not_before TEXT NOT NULL DEFAULT '',
    done INTEGER NOT NULL DEFAULT 0,
    total INTEGER NOT NULL DEFAULT 0,
    said TEXT NOT NULL DEFAULT ''
);

-- Mail. Its text and its address are worked out when it is sent, and so is any link in it.

CREATE TABLE mail (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL
        CHECK (kind IN ('link', 'asked link', 'receipt', 'grade', 'changed grade', 'regrade')),
    identity INTEGER NOT NULL REFERENCES identities, -- it goes to whoever has this one
    attempt INTEGER REFERENCES attempts,
    change INTEGER REFERENCES changes,
    at TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('waiting', 'sent', 'failed')),
    tries INTEGER NOT NULL DEFAULT 0,
    not_before TEXT NOT NULL DEFAULT '',
    problem TEXT NOT NULL DEFAULT '', -- the server's reply, less any address or link
    sent_at TEXT NOT NULL DEFAULT ''
);
CREATE INDEX mail_by_identity ON mail (identity);
CREATE INDEX mail_by_state ON mail (state, sent_at);
CREATE TABLE link_requests ( -- what the signed-out page was asked, until the mailer looks
    slot INTEGER PRIMARY KEY, -- the identity, or 0 for any address that is not in the course
    identity INTEGER REFERENCES identities
);
CREATE TABLE barred ( -- students whose links staff revoked, and who cannot ask for another
    identity INTEGER NOT NULL REFERENCES identities
);
CREATE TABLE staff_addresses (
    identity INTEGER PRIMARY KEY REFERENCES identities,
    address TEXT NOT NULL,
    alias TEXT NOT NULL -- as in aliases
);

-- The LMSs that the site is a tool of, by LTI. What waits to be sent is not stored: it is
-- whatever is published, and is not in lms_scores as accepted.

CREATE TABLE lms_platforms (
    id INTEGER PRIMARY KEY,
    issuer TEXT NOT NULL,
    client_id TEXT NOT NULL,
    auth_url TEXT NOT NULL,
    token_url TEXT NOT NULL,
    keys_url TEXT NOT NULL,
    audience TEXT NOT NULL,
    deployments TEXT NOT NULL, -- JSON
    removed TEXT NOT NULL DEFAULT '', -- when and by whom
    UNIQUE (issuer, client_id)
);
CREATE TABLE lms_hosts ( -- those that a platform's launches have named, beside its own
    platform INTEGER NOT NULL REFERENCES lms_platforms,
    origin TEXT NOT NULL,
    allowed INTEGER, -- NULL until staff have said
    PRIMARY KEY (platform, origin)
);
CREATE TABLE lms_invitations (
    digest TEXT PRIMARY KEY,
    until TEXT NOT NULL
);
CREATE TABLE lms_nonces ( -- of the launches that have come, and could still be sent again
    nonce TEXT PRIMARY KEY,
    until TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE lms_courses (
    id INTEGER PRIMARY KEY,
    platform INTEGER NOT NULL REFERENCES lms_platforms,
    deployment TEXT NOT NULL,
    context TEXT NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    roster_url TEXT NOT NULL DEFAULT '',
    columns_url TEXT NOT NULL DEFAULT '',
    linked TEXT NOT NULL, -- when and by whom, and '' once it is unlinked
    columns_due TEXT NOT NULL DEFAULT '', -- when its columns may next be listed
    columns_problem TEXT NOT NULL DEFAULT '',
    tries INTEGER NOT NULL DEFAULT 0, -- these three say why it takes no grade for now
    not_before TEXT NOT NULL DEFAULT '',
    problem TEXT NOT NULL DEFAULT '',
    UNIQUE (platform, deployment, context)
);
CREATE TABLE lms_accounts (
    identity INTEGER PRIMARY KEY REFERENCES identities, -- the first that the LMS gave them
    latest INTEGER NOT NULL REFERENCES identities,
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    is_staff INTEGER NOT NULL,
    counts INTEGER NOT NULL, -- 0 while they are only on a roster that has not been applied
    UNIQUE (issuer, subject, is_staff)
);
CREATE TABLE lms_members (
    course INTEGER NOT NULL REFERENCES lms_courses,
    account INTEGER NOT NULL REFERENCES lms_accounts,
    is_listed INTEGER NOT NULL, -- 0 if its last roster lacked them
    PRIMARY KEY (course, account)
);
CREATE TABLE lms_assignments ( -- what staff have decided of each
    name TEXT PRIMARY KEY, -- of an assignment, which the gradebook may not have yet
    is_sent INTEGER NOT NULL -- 1 has any missing column made, and 0 keeps its grades here
);
CREATE TABLE lms_columns (
    id INTEGER PRIMARY KEY,
    course INTEGER NOT NULL REFERENCES lms_courses,
    url TEXT NOT NULL,
    known_as TEXT NOT NULL, -- the assignment's name in the LMS
    name TEXT NOT NULL, -- and here, where it may have been renamed
    is_gone INTEGER NOT NULL DEFAULT 0,
    UNIQUE (course, url)
);
CREATE TABLE lms_scores ( -- the last try for each cell of a column
    column_id INTEGER NOT NULL REFERENCES lms_columns,
    account INTEGER NOT NULL REFERENCES lms_accounts,
    published INTEGER NOT NULL, -- the row of published_grades that was tried, or 0 to empty it
    state TEXT NOT NULL CHECK (state IN ('accepted', 'refused', 'unanswered')),
    stamp TEXT NOT NULL, -- the time that the try bore
    accepted TEXT NOT NULL, -- JSON, of the last that the LMS took
    accepted_at TEXT NOT NULL,
    is_in_doubt INTEGER NOT NULL, -- 1 if a later one may have reached it
    tries INTEGER NOT NULL,
    not_before TEXT NOT NULL,
    problem TEXT NOT NULL,
    PRIMARY KEY (column_id, account)
);

-- What follows from the rest, kept so that one student can be read without the class.

CREATE TABLE students (
    assignment INTEGER NOT NULL REFERENCES assignments,
    person INTEGER NOT NULL REFERENCES people,
    identity INTEGER NOT NULL REFERENCES identities,
    label TEXT NOT NULL, -- their id in grades.csv
    name TEXT NOT NULL,
    enrolled INTEGER, -- NULL while the assignment has no roster
    has_left INTEGER NOT NULL, -- whether they are on neither that nor the course's
    page TEXT NOT NULL,
    key TEXT NOT NULL, -- stands for them in a marker's addresses
    team INTEGER REFERENCES teams,
    questions TEXT NOT NULL, -- a line for each doubt about who they are
    PRIMARY KEY (assignment, person)
);
CREATE INDEX students_by_label ON students (assignment, label);
CREATE INDEX students_by_key ON students (assignment, key);
CREATE INDEX students_by_team ON students (team) WHERE team IS NOT NULL;
CREATE TABLE owners (
    assignment INTEGER NOT NULL REFERENCES assignments,
    person INTEGER NOT NULL REFERENCES people,
    identity INTEGER NOT NULL REFERENCES identities,
    PRIMARY KEY (assignment, person, identity)
);
CREATE INDEX owners_by_identity ON owners (identity, assignment);
CREATE TABLE touches ( -- the one record of whose standing may be out of date
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment INTEGER NOT NULL REFERENCES assignments,
    person INTEGER NOT NULL REFERENCES people,
    UNIQUE (assignment, person)
);
CREATE TABLE standings (
    assignment INTEGER NOT NULL REFERENCES assignments,
    person INTEGER NOT NULL REFERENCES people,
    label TEXT NOT NULL,
    name TEXT NOT NULL DEFAULT '',
    page TEXT NOT NULL,
    score REAL,
    final REAL,
    pending INTEGER NOT NULL DEFAULT 0,
    told_score REAL, -- these two are the grade as staff last heard of it
    told_final REAL,
    told INTEGER NOT NULL DEFAULT 0, -- 0 until they have
    digest TEXT NOT NULL, -- of the feedback, and '' once they have lost their row
    unwritten INTEGER NOT NULL DEFAULT 1, -- whether their page's file is out of date
    file TEXT NOT NULL DEFAULT '', -- the name under which it was written
    stamp TEXT NOT NULL DEFAULT '', -- tells whether that file is as it was left
    csv TEXT NOT NULL,
    line TEXT NOT NULL,
    PRIMARY KEY (assignment, person)
);
CREATE INDEX standings_in_order ON standings (assignment, label, csv);
CREATE INDEX standings_unwritten ON standings (assignment) WHERE unwritten;
CREATE INDEX standings_untold ON standings (assignment)
    WHERE NOT told OR score IS NOT told_score OR final IS NOT told_final;
CREATE TABLE marking (
    assignment INTEGER NOT NULL REFERENCES assignments,
    question TEXT NOT NULL,
    key TEXT NOT NULL,
    person INTEGER NOT NULL REFERENCES people,
    attempt INTEGER NOT NULL REFERENCES attempts,
    state TEXT NOT NULL CHECK (state IN ('marked', 'unmarked', 'outdated')),
    PRIMARY KEY (assignment, question, key)
) WITHOUT ROWID;
CREATE INDEX marking_by_person ON marking (assignment, person);
CREATE INDEX marking_to_do ON marking (assignment, question, key) WHERE state != 'marked';

CREATE VIEW standing_changes AS
    SELECT * FROM changes c WHERE NOT EXISTS (SELECT 1 FROM changes WHERE undoes = c.id);
CREATE VIEW standing_sightings AS
    SELECT s.*, d.assignment FROM sightings s JOIN downloads d ON d.id = s.download
    WHERE taken_back = '';
CREATE VIEW standing_rosters AS
    SELECT r.*, d.assignment FROM rosters r LEFT JOIN downloads d ON d.id = r.download
    WHERE state = 'applied' AND coalesce(taken_back, '') = '';
CREATE VIEW standing_joins AS
    SELECT * FROM joins j
    WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE id = j.made_by AND undone != '')
    AND (NOT ended OR EXISTS (SELECT 1 FROM decisions WHERE id = j.ended_by AND undone != ''));
