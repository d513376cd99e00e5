//! A library that discovers for other crates' tests. It builds while `domain` still does.

compono::discover!(domain::conditional::*);
