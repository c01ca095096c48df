//! The engine through its command table, on real SQLite. What needs a broker is in the system tests.

mod typescript;
