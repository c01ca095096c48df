//! Harebell from its command line, against a real broker, with plain AMQP and HTTP clients as witnesses.

mod backup;
mod bad_input;
mod cluster;
mod command_line;
mod connection_test;
mod deploy;
mod deployments;
mod depot;
mod design;
mod desktop;
mod estate;
mod failed;
mod generated;
mod interruptions;
mod local_node;
mod main_job;
mod monitor;
mod odd_messages;
mod parties;
mod protection;
mod removing;
mod replacing;
mod routing;
mod serve;
mod tls;
mod traffic;
