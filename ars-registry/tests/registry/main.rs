//! The tables, and the pages of the manual that are made from them.

mod catalog;
mod docs;
