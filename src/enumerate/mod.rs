//! Lists, samples and counts games and positions one by one.
