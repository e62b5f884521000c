//! These subcommands ask one thing and print the answer.

pub mod audit;
pub mod browsers;
pub mod call;
pub mod doctor;
pub mod recipes;
pub mod run;
pub mod tools;
