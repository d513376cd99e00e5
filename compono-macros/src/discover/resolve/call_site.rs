//! Finds the module that holds the call. A macro is told its file at most.

use std::path::{Path, PathBuf};

use super::Resolver;
use crate::discover::source::ModuleId;

fn real(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Tokens as text, however they were spaced.
pub(crate) fn compact(tokens: &dyn ToString) -> String {
    tokens.to_string().split_whitespace().collect()
}

impl Resolver {
    /// Sets `caller` to the module whose items include a `discover!` with these arguments. Returns false unless there is
    /// exactly one.
    pub(crate) fn find_caller(&mut self, arguments: &dyn ToString, file: Option<PathBuf>) -> bool {
        let (arguments, file) = (compact(arguments), file.map(|file| real(&file)));
        // First only along the folders that lead to the file, which is where it is unless a `#[path]` says otherwise.
        for is_direct in [true, false] {
            let (mut found, mut pending) = (Vec::new(), vec![0]);
            while let Some(module) = pending.pop() {
                let (own_file, folder) =
                    (real(&self.sources.modules[module].file), real(&self.sources.modules[module].folder));
                let is_in_file = file.as_ref().is_none_or(|file| *file == own_file);
                if is_in_file && self.holds_call(module, &arguments) {
                    found.push(module);
                }
                if !is_direct || is_in_file || file.as_ref().is_some_and(|file| file.starts_with(folder)) {
                    pending.extend(self.sources.children(module));
                }
            }
            match &*found {
                [] => {}
                [only] => {
                    self.caller = *only;
                    return true;
                }
                _ => return false,
            }
        }
        false
    }

    fn holds_call(&mut self, module: ModuleId, arguments: &str) -> bool {
        let Ok(scope) = self.sources.scope(module) else { return false };
        let mut calls = scope.macro_calls.iter().filter(|call| self.sources.is_compiled(module, call));
        calls.any(|call| call.body().is_some_and(|body| compact(&body.stream()) == arguments))
    }
}
