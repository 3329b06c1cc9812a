//! Files of many positions.
