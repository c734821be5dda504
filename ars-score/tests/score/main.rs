//! Both formulas: on worked cases, on random statuses, and on published scorecards.

mod anc;
mod anc_published;
mod formula;
mod properties;
mod published;
