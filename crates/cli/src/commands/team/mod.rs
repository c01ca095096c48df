//! Users, sign-ins and tokens of a team service.

pub mod account;
pub mod tokens;
pub mod users;
