//! Decides which doubles are worth their build time. Most traits that are reached are only supertraits, which no test
//! names.

use crate::discover::reach::Discovery;
use crate::discover::resolve::ItemRef;

impl Discovery {
    /// Notes that generated code needs the double of this trait.
    pub(in crate::discover) fn require_double(&mut self, item: &ItemRef) {
        if self.reach_trait(item).is_ok() && !self.traits.required.contains(item) {
            self.traits.required.push(item.clone());
        }
    }

    /// For each trait that was reached, whether its double is needed. In a test crate, that takes generated code which
    /// uses it, or a mention of it in the crate's source. A library's doubles are for others, so it gets them all.
    pub(super) fn needed_doubles(&mut self, names: &[String]) -> Vec<bool> {
        let traits = &self.traits;
        let is_required = |item: &ItemRef| traits.required.contains(item) || self.named_traits.contains(item);
        let mut needed = Vec::from_iter(traits.reached.iter().map(|(item, _)| is_required(item)));
        let Some(text) = needed.contains(&false).then(|| self.test_source()).flatten() else {
            return vec![true; needed.len()];
        };
        let doubles = Vec::from_iter(text.match_indices("Double").map(|(at, _)| &text[..at]));
        // An object's trait is the first path after `dyn`.
        let is_in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
        let objects = text.split("dyn ").skip(1).filter_map(|after| after.split(|c| !is_in_path(c)).next());
        let objects = Vec::from_iter(objects);
        for (((item, _), name), needed) in self.traits.reached.iter().zip(names).zip(&mut needed) {
            let written = &item.item.name;
            *needed |= doubles.iter().any(|before| before.ends_with(name))
                || objects.iter().any(|path| path.ends_with(written))
                || !objects.is_empty() && text.contains(&format!("{written} as "));
        }
        needed
    }

    /// All text of the calling crate, if it is a test and nothing hides some of it.
    fn test_source(&mut self) -> Option<String> {
        let sources = &mut self.resolver.sources;
        if !sources.locator.is_compiling_tests() {
            return None;
        }
        let (mut text, mut pending) = (String::new(), vec![0]);
        while let Some(module) = pending.pop() {
            let own = std::fs::read_to_string(&sources.modules[module].file).ok()?;
            let is_inline = sources.modules[module]
                .parent
                .is_some_and(|parent| sources.modules[parent].file == sources.modules[module].file);
            let declares_files = |line: &str| line.contains("mod ") && line.trim_end().ends_with([';', '}', ')']);
            if is_inline || own.lines().any(declares_files) {
                let scope = sources.scope(module).ok()?;
                if scope.macro_calls.iter().any(|call| {
                    call.name.contains("mod")
                        || call.name == "dir"
                        || call.body().is_some_and(|body| crate::syntax::mentions(body.stream(), "mod"))
                }) {
                    return None;
                }
                pending.extend(sources.children(module));
            }
            text.push_str(if is_inline { "" } else { &own });
        }
        (text.contains("discover") && !["include!", "paste!"].iter().any(|hider| text.contains(hider))).then_some(text)
    }
}
