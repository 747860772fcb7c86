//! Statements, which become a flat list of steps.

mod block;
mod jump;
mod steps;
