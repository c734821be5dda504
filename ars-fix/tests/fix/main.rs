//! Fixes of small sites in temporary folders.

mod effect;
mod head;
mod hosts;
mod index;
mod ownership;
mod site;
mod twin;
