//! In its copy, `end_to_end` replaces this file with the README's example.
