//! The real window on a real broker, worked by pointer and keyboard. Results are checked on the broker.

mod adopting;
mod alerts;
mod canvas;
mod day;
mod deploy;
mod failed;
mod first_start;
mod frame;
mod main_job;
mod screen;
mod steps;
mod team;
mod test_client;
