//! The shape that ARCHITECTURE.md describes, held against the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// The code of each top-level module, less its comments and its tests.
fn modules() -> BTreeMap<String, String> {
    fn code_in(path: &Path) -> String {
        if path.is_dir() {
            return path
                .read_dir()
                .expect("the source")
                .map(|entry| code_in(&entry.expect("the source").path()))
                .collect();
        }
        let text = fs::read_to_string(path).expect("the source");
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        let code = lines.filter(|line| !line.trim_start().starts_with("//"));
        if path.ends_with("tests.rs") { String::new() } else { code.collect::<Vec<_>>().join("\n") }
    }
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").read_dir().expect("the source");
    let paths = entries.map(|entry| entry.expect("the source").path());
    paths
        .map(|path| {
            (
                path.file_stem().expect("the source").to_str().expect("the source").into(),
                code_in(&path),
            )
        })
        .collect()
}

/// The other modules that each one names, directly or through a re-export of the crate's root.
fn uses() -> BTreeMap<String, BTreeSet<String>> {
    let mut modules = modules();
    let root = modules.remove("lib").expect("the source");
    let word = Regex::new(r"\w+").expect("the source");
    let mut homes: BTreeMap<_, _> = modules.keys().map(|it| (it.as_str(), it.as_str())).collect();
    for export in
        Regex::new(r"pub use self::(\w+)::([^;]+);").expect("the source").captures_iter(&root)
    {
        let (_, [module, names]) = export.extract();
        homes.extend(word.find_iter(names).map(|name| (name.as_str(), module)));
    }
    let path = Regex::new(r"crate::(\w+|\{[^}]+\})").expect("the source");
    let used_by = |(module, code): (&String, &String)| {
        let paths = path.captures_iter(code).map(|found| found.extract::<1>().1[0]);
        let names = paths.flat_map(|it| word.find_iter(it)).flat_map(|it| homes.get(it.as_str()));
        (module.clone(), names.filter(|it| *it != module).map(|it| it.to_string()).collect())
    };
    modules.iter().map(used_by).collect()
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    let mut left = uses();
    assert!(left["gather"].contains("client"), "the imports were not read");
    while let Some((lowest, _)) = left.iter().find(|(_, used)| used.is_empty()) {
        let lowest = lowest.clone();
        left.remove(&lowest);
        left.values_mut().for_each(|used| used.retain(|module| *module != lowest));
    }

    assert!(left.is_empty(), "these are in a circle, or use one: {left:?}");
}

#[test]
fn rules_see_only_evidence() {
    let allowed = ["evidence", "finding", "pages", "parse", "probe", "site", "text"];
    for module in &uses()["rules"] {
        assert!(allowed.contains(&module.as_str()), "rules/ uses {module}");
    }
}

#[test]
fn nothing_in_rules_or_evidence_waits_or_sends() {
    let waits = Regex::new(r"\b(async|await|tokio|futures_util|Client|Instant|SystemTime)\b")
        .expect("the source");
    for folder in ["rules", "evidence"] {
        assert_eq!(waits.find(&modules()[folder]).map(|word| word.as_str()), None, "{folder}/");
    }
}
