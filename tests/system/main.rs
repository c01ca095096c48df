//! Harebell from its command line, against a real broker, with plain AMQP and HTTP clients as witnesses.

mod bad_input;
mod command_line;
mod connection_test;
mod deploy;
mod depot;
mod design;
mod desktop;
mod failed;
mod local_node;
mod main_job;
mod protection;
mod routing;
mod serve;
