// The page on which a student reads, solves, checks and hands in.
