PRAGMA application_id = 1853125176;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE early (                     -- packets that came before their opening, unverified
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    frame BLOB NOT NULL
);
CREATE TABLE nodes (
    node INTEGER PRIMARY KEY,
    name TEXT,
    psk BLOB,                            -- NULL once revoked
    session INTEGER NOT NULL DEFAULT 0,
    keys BLOB,
    highest INTEGER NOT NULL DEFAULT -1, -- the highest sequence number accepted
    seen BLOB NOT NULL DEFAULT x''       -- bit i: highest - i was accepted
);
INSERT INTO "nodes" VALUES(7,'seven',X'1C650BC91DD7C8525B33F6E6BE766070F6EDDFDB798B7E578143A1D6E6813668',1,X'824ADFB75A17DB5C44E5A128633757C2EC3ED5D93875C21F90E9DC1D1DC38D95DF5520C90C4EEF59C16084A6',0,X'01');
CREATE TABLE openings (                  -- unfinished: one a node at most
    node INTEGER PRIMARY KEY,
    session INTEGER NOT NULL,
    content BLOB NOT NULL,
    filled BLOB NOT NULL                 -- bit i: byte i has come
);
CREATE TABLE readings (                  -- accepted, and not yet handed on
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    name TEXT,
    session INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    data BLOB NOT NULL,
    received TEXT NOT NULL
);
INSERT INTO "readings" VALUES(1,7,'seven',1,0,X'6265666F7265','2026-12-25T10:35:17.087+00:00');
CREATE INDEX early_by_node ON early (node);
COMMIT;
