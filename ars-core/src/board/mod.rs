//! Static leaderboards, of sites or of command-line tools.
